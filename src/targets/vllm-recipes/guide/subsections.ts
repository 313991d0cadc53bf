import { groupBy, unique } from "../../../model/collections.ts";
import { hardwareLabel } from "../../../model/lanes.ts";
import type { Lane, Output, Point } from "../../../model/page.ts";
import { commandText } from "../../../model/shell-quote.ts";
import { blocks, code, escapeText } from "../../../report/markdown-text.ts";
import { evidenceOf } from "../evidence.ts";
import { isDisaggregated } from "../presets/workers.ts";
import { distinguished, tierName } from "../wording.ts";
import { type CommonSettings, splitSettings } from "./settings.ts";
import { settingsTable } from "./table.ts";

export interface Subsection {
  lane: string;
  /** "Aggregate" or "Disaggregated". With the lane, it names the subsection whatever its title. */
  kind: string;
  /** The title of the level-2 section that holds it. */
  parent: string;
  title: string;
  body: string;
}

function opening(lane: Lane, points: Point[], repoUrl: string): string {
  const facts = (["checkpoint", "image"] as const).map(
    (name) => `${name} ${unique(points.map((point) => code(point[name]))).join(" or ")}`,
  );
  const [tier, another] = unique(points.map(tierName));
  const offload = tier && another === undefined ? ` Every point uses ${escapeText(tier)}.` : "";
  return [
    `From the InferenceX AgentX lane ${code(lane.key)}, with ${facts.join(" and ")}.${offload}`,
    ...evidenceOf(points, repoUrl),
    "The lane's presets give the full commands, and list its services and how the benchmark differed.",
  ].join("\n");
}

function commonFlags({ role, args }: CommonSettings): string {
  const whose = role === "agg" ? "" : `${role} `;
  return args.length > 0 ? `Common ${whose}flags: ${args.map((arg) => code(commandText(arg))).join(", ")}.` : "";
}

function bodyOf(lane: Lane, points: Point[], repoUrl: string): string {
  const { common, varying } = splitSettings(points);
  return blocks(opening(lane, points, repoUrl), ...common.map(commonFlags), settingsTable(points, varying));
}

/** One for each lane, or two for a lane with both kinds of deployment. It holds no launch command. */
export function subsectionsOf(lanes: Lane[], { hardware, repoUrl }: Output): Subsection[] {
  const parts = lanes.flatMap((lane) =>
    [...groupBy(lane.points, ({ launch }) => (isDisaggregated(launch) ? "Disaggregated" : "Aggregate"))].map(
      ([kind, points]) => ({ lane, kind, points }),
    ),
  );
  return parts.map(({ lane, kind, points }) => {
    const gpu = hardwareLabel(hardware, lane.hardware);
    const namesakes = parts.flatMap((part) =>
      part.kind === kind && part.lane.hardware === lane.hardware ? part.lane : [],
    );
    return {
      lane: lane.key,
      kind,
      parent: escapeText(`AgentX tuning on ${lane.vendor.toUpperCase()} GPUs`),
      title: escapeText(distinguished(`${kind} serving on ${gpu}`, lane, namesakes)),
      body: bodyOf(lane, points, repoUrl),
    };
  });
}
