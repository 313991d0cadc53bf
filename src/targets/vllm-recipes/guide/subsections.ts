import { processText } from "../../../launch/shell-text.ts";
import { workersOf } from "../../../model/args.ts";
import { groupBy, unique } from "../../../model/collections.ts";
import type { Process } from "../../../model/launch.ts";
import type { Lane, Output, Point } from "../../../model/page.ts";
import { blocks, bullets, code, escapeText } from "../../../report/markdown-text.ts";
import { isDisaggregated } from "../presets/workers.ts";
import {
  disclosures,
  evidenceBullets,
  laneWords,
  leftOut,
  placeholders,
  scopedBullets,
  services,
  shellBlock,
  titled,
  workerCounts,
} from "../prose.ts";
import { deploymentsOf, type GuideSetting, settingName, settingsTable, splitSettings } from "./table.ts";

export interface Subsection {
  lane: string;
  /** "Aggregate" or "Disaggregated". With the lane, it names the subsection whatever its title. */
  kind: string;
  /** The title of the level-2 section that holds it. */
  parent: string;
  title: string;
  body: string;
}

function opening(lane: Lane, points: Point[]): string {
  const facts = (["checkpoint", "image"] as const).map(
    (name) => `${name} ${unique(points.map((point) => code(point[name]))).join(" or ")}`,
  );
  return `From the InferenceX AgentX lane ${code(lane.key)}, with ${facts.join(" and ")}.`;
}

function commonCommand(worker: Process): string {
  const whose = worker.role === "agg" ? "" : ` of the ${worker.role} workers`;
  return blocks(`Every point shares these settings${whose}:`, shellBlock(processText(worker)));
}

/** How a worker's nodes and neighbours differ, which its flags do not say. */
function layoutNotes({ role, otherRanks, preamble = [] }: Process): string[] {
  const worker = role === "agg" ? "worker" : `${role} worker`;
  const changes = [
    ...(otherRanks?.add ?? []).map((arg) => `add ${code(arg.join(" "))}`),
    ...(otherRanks?.drop ?? []).map((flag) => `drop ${code(flag)}`),
  ];
  return [
    ...(changes.length > 0 ? [`The other nodes of a ${worker} ${changes.join(", ")}.`] : []),
    ...(preamble.length > 0 ? [`Each ${worker} first runs ${preamble.map(code).join(", ")}.`] : []),
  ];
}

function deploymentNotes(points: Point[]): string[] {
  return unique(
    points.flatMap(({ launch, detail }) => {
      const others = unique(launch.processes.map(({ kind }) => kind)).filter((kind) => kind !== "worker");
      return [
        `${workerCounts(launch)}${detail && `; ${escapeText(detail)}`}.`,
        ...workersOf(launch).flatMap(layoutNotes),
        ...(others.length > 0 ? [`It also needs these services: ${escapeText(others.join(", "))}.`] : []),
      ];
    }),
  );
}

function ownSettings(deployment: Point[], points: Point[], varying: GuideSetting[]): string[] {
  const others = points.flatMap((point, at) => (deployment.includes(point) ? [] : [at]));
  const own = varying.filter(({ values }) => others.length > 0 && others.every((at) => values[at] === undefined));
  return own.length > 0 ? [`Only this deployment sets ${own.map(settingName).join(", ")}.`] : [];
}

function bodyOf(lane: Lane, points: Point[], repoUrl: string): string {
  const shown = points.map((point) => ({ point, launch: point.launch }));
  const { common, varying } = splitSettings(points);
  const hasKeys = varying.some(({ key }) => key !== undefined);
  const lead = `These vary by point.${hasKeys ? " A name after a dot is a key of that flag's JSON." : ""}`;
  const special = [...deploymentsOf(points)].map(([name, group]) =>
    [`**${escapeText(name)}**:`, ...deploymentNotes(group), ...ownSettings(group, points, varying)].join(" "),
  );
  const body = blocks(
    opening(lane, points),
    evidenceBullets(shown, repoUrl),
    ...common.map(commonCommand),
    varying.length > 0 && lead,
    settingsTable(points, varying),
    titled("Deployments", bullets(special)),
    titled("Services", services(shown)),
    titled(
      "Disclosures",
      blocks(
        scopedBullets(shown, ({ launch }) => disclosures(launch)),
        leftOut(shown),
      ),
    ),
  );
  return blocks(body, placeholders(body));
}

/** One for each lane, or two for a lane with both kinds of deployment. The guide shows what was submitted. */
export function subsectionsOf(lanes: Lane[], { hardware, repoUrl }: Output): Subsection[] {
  const parts = lanes.flatMap((lane) =>
    [...groupBy(lane.points, ({ launch }) => (isDisaggregated(launch) ? "Disaggregated" : "Aggregate"))].map(
      ([kind, points]) => ({ lane, kind, points }),
    ),
  );
  return parts.map(({ lane, kind, points }) => {
    const gpu = hardware.find(({ id }) => id === lane.hardware)?.label ?? lane.hardware.toUpperCase();
    const isAlone = parts.filter((part) => part.kind === kind && part.lane.hardware === lane.hardware).length === 1;
    return {
      lane: lane.key,
      kind,
      parent: escapeText(`AgentX tuning on ${lane.vendor.toUpperCase()} GPUs`),
      title: escapeText(`${kind} serving on ${gpu}${isAlone ? "" : ` (${laneWords(lane).join(" ")})`}`),
      body: bodyOf(lane, points, repoUrl),
    };
  });
}
