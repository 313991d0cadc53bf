import { type DeployOptions, deployScript } from "../../launch/deploy.ts";
import { nodePlan } from "../../launch/placement/plan.ts";
import type { ServiceTarget } from "../../model/best-point.ts";
import { groupBy, unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { UsageError } from "../../model/errors.ts";
import { concsOf } from "../../model/lanes.ts";
import type { Output, Point } from "../../model/page.ts";
import { alignColumns, counted, printable, rangeText } from "../../model/plain-text.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { nearestWord } from "../../model/suggest.ts";
import type { Workspace } from "../../model/workspace.ts";
import { outputFiles } from "../../workspace/output-files.ts";
import { noOutput, readPages } from "../../workspace/read-pages.ts";
import { bestMatch } from "./best.ts";
import {
  deploymentNumber,
  deploymentTitle,
  type Filters,
  type MatchedPoint,
  matchingPoints,
  narrowed,
  noMatch,
  optionsOf,
  usage,
} from "./select.ts";

const SUGGESTIONS = 8;

/** A line of JSON starts with the fields that identify its command set. */
const FIRST_FIELDS = "page lane engine hardware checkpoint image deployment gpus concs kv router derived status";

type ShowOptions = Filters & ServiceTarget & Pick<DeployOptions, "format" | "hosts"> & { json?: boolean };

/** What `show` prints: JSON lines, one launch, the points of one lane, or every lane. */
export async function show(workspace: Workspace, filters: ShowOptions): Promise<string> {
  const output = narrowed(await readLanes(workspace, filters.lane), filters);
  const matches = matchingPoints(output, filters);
  if (filters.minInteractivity !== undefined || filters.maxGpus !== undefined) {
    if (matches.length === 0) throw noMatch(output, filters);
    const { match, conc } = bestMatch(matches, filters);
    return filters.json
      ? match.sets.map((set) => jsonLine({ ...set, bestConc: conc })).join("")
      : oneLaunchText([match], { ...filters, conc }, output.repoUrl);
  }
  if (filters.json) return matches.flatMap(({ sets }) => sets.map(jsonLine)).join("");
  if (output.pages.length === 0) return "No lane is mirrored. The report, report.md, says why.\n";
  if (matches.length === 0) throw noMatch(output, filters);
  const isNarrowed = filters.lane !== undefined && filters.conc !== undefined;
  const isFiltered = [filters.lane, filters.conc, filters.deployment].some((filter) => filter !== undefined);
  if (isNarrowed || (isFiltered && matches.length === 1)) return oneLaunchText(matches, filters, output.repoUrl);
  if (filters.format || filters.hosts)
    throw usage("--format and --hosts are for one launch. Name it with --lane and --conc.");
  const command = `agentx-mirror show${workspace.example ? " --example" : ""}`;
  const lines = filters.lane === undefined ? overview(output, matches, command) : laneListing(matches, command);
  return lines.map((line) => `${printable(line)}\n`).join("");
}

/** Schemas are slow to load, so they are imported only for a file that was edited, or for an error. */
export async function readLanes(workspace: Workspace, lane: string | undefined): Promise<Output> {
  const stored = readPages(outputFiles(workspace), lane === undefined ? undefined : [lane]);
  if (!stored) throw noOutput(workspace);
  if (lane !== undefined && !stored.laneKeys.includes(lane)) throw await unknownLane(workspace, lane, stored.laneKeys);
  if (stored.edited.length > 0) {
    const { validateEditedPage } = await import("../../workspace/format/validate.ts");
    stored.edited.forEach(validateEditedPage);
  }
  return stored.decode();
}

async function unknownLane(workspace: Workspace, lane: string, keys: string[]): Promise<UsageError> {
  const { readReport } = await import("../../workspace/read-output.ts");
  const skipped = readReport(workspace)?.skipped.find((entry) => entry.lane === lane);
  if (skipped) return new UsageError(`The lane ${lane} is not mirrored: ${printable(skipped.reason)}`);
  const words = lane.toLowerCase().split(/[\s-]+/);
  const partial = keys.filter((key) => words.every((word) => key.toLowerCase().includes(word)));
  const similar = partial.length > 0 ? partial.slice(0, SUGGESTIONS) : [nearestWord(lane, keys) ?? []].flat();
  const hint = similar.length > 0 ? ` Did you mean:${similar.map((key) => `\n  ${printable(key)}`).join("")}\n` : " ";
  return new UsageError(`There is no lane ${lane}.${hint}\`agentx-mirror show\` lists the lanes.`);
}

function jsonLine(set: CommandSet & { bestConc?: number }): string {
  const order = Object.fromEntries(FIRST_FIELDS.split(" ").map((field) => [field, undefined]));
  return `${JSON.stringify({ ...order, ...set, nodes: nodePlan(set) })}\n`;
}

/** One line for each lane, under the title of its page. */
function overview({ pin }: Output, matches: MatchedPoint[], command: string): string[] {
  const lanes = [...groupBy(matches, ({ lane }) => lane).values()];
  const rows = alignColumns(lanes.map(laneRow));
  const lines = lanes.flatMap(([{ page }], index) => {
    const heading = `${page.title}${page.frozen ? " (frozen)" : ""}`;
    return [...(lanes[index - 1]?.[0].page === page ? [] : ["", heading]), `  ${rows[index]}`];
  });
  return [
    `${counted(lanes.length, "lane")} and ${counted(matches.length, "point")}, pinned to ${pin.slice(0, 8)}`,
    ...lines,
    "",
    `The points of a lane: ${command} --lane KEY`,
  ];
}

function laneRow(matches: [MatchedPoint, ...MatchedPoint[]]): string[] {
  const [{ lane }] = matches;
  const concs = concsOf(matches.map(({ point }) => point));
  const marks = [
    ...unique(matches.map(({ point }) => point.status)),
    lane.overlay && `PR ${lane.overlay}`,
    lane.held && "held",
  ];
  return [lane.key, counted(matches.length, "point"), `conc ${rangeText(concs)}`, marks.filter(Boolean).join(", ")];
}

/** The deployments of one lane. */
function laneListing(matches: MatchedPoint[], command: string): string[] {
  const [first] = matches;
  if (!first) return [];
  const { page, lane, point } = first;
  const points = matches.map((match) => match.point);
  const deployments = [...groupBy(points, ({ deploymentId }) => deploymentId).values()];
  const conc = point.concs[0] ?? 1;
  const isShared = points.filter(({ concs }) => concs.includes(conc)).length > 1;
  const example = `--lane ${quoteLiteral(lane.key)} --conc ${conc}${isShared ? ` --deployment ${deploymentNumber(point)}` : ""}`;
  return [
    lane.key,
    [page.title, lane.engine, lane.hardware.toUpperCase(), ...unique(points.map(({ checkpoint }) => checkpoint))].join(
      " · ",
    ),
    ...(lane.overlay ? [`From pull request ${lane.overlay}.`] : []),
    ...(lane.held ? [`Held at its last good data: ${lane.held}`] : []),
    ...(page.frozen ? [`The page is frozen: ${page.frozen}`] : []),
    ...deployments.flatMap(deploymentLines),
    "",
    `One launch: ${command} ${example}`,
  ];
}

function deploymentLines(points: [Point, ...Point[]]): string[] {
  const [first] = points;
  const runs = [...groupBy(points, ({ launch, status }) => `router ${launch.router}, kv ${launch.kv}, ${status}`)];
  const variants = points.flatMap((point) => point.variants.map(({ router, kv }) => `${router}/${kv}`));
  const rows = [
    ...runs.map(([what, group]) => ["conc", `${concsOf(group).join(", ")} (${what})`]),
    ["image", unique(points.map(({ image }) => image)).join(", ")],
    ["derived", unique(variants).join(", ")],
  ].filter(([, text]) => text);
  const title = `Deployment ${deploymentNumber(first)}: ${deploymentTitle(first)} · ${counted(first.gpus, "GPU")}`;
  return ["", title, ...alignColumns(rows).map((row) => `  ${row}`)];
}

/** The script of the one launch that the filters mean. The router and KV tier default to the submitted ones. */
function oneLaunchText(matches: MatchedPoint[], filters: ShowOptions, repoUrl: string): string {
  const match = onlyMatch(matches, filters);
  const { point, sets } = match;
  const set = sets.find(({ router, kv }) => router === point.launch.router || kv === point.launch.kv) ?? sets[0];
  if (!set) throw new Error("A match has at least one command set.");
  const twins = matches.filter((other) => other !== match).map((other) => choiceOf(other.point).join(": "));
  const script = deployScript(set, { ...filters, repoUrl, related: [...otherSets(point, set), ...twins] });
  if (!script.ok) throw usage(script.reason);
  return script.value;
}

/** Where matching points differ in their measured KV tier, picks the one that measured the requested tier. */
function onlyMatch(matches: MatchedPoint[], { lane, conc }: Filters): MatchedPoint {
  const areTwins = unique(matches.map(({ point }) => point.deployment)).length === 1;
  const ran = matches.filter(({ sets }) => sets.some(({ derived }) => !derived));
  const [match, ...others] = areTwins && ran.length > 0 ? ran : matches;
  if (match && others.length === 0) return match;
  throw usage(
    `${lane} serves concurrency ${conc} in ${counted(matches.length, "deployment")}. Choose one:`,
    alignColumns(matches.map(({ point }) => choiceOf(point))),
  );
}

function choiceOf(point: Point): string[] {
  return [`--deployment ${deploymentNumber(point)}`, deploymentTitle(point)];
}

function otherSets({ launch, variants, unavailable }: Point, shown: CommandSet): string[] {
  const others = [
    `${optionsOf(launch)} (submitted)`,
    ...variants.map((variant) => `${optionsOf(variant)} (derived, not run)`),
  ].filter((line) => !line.startsWith(`${optionsOf(shown)} (`));
  const missing = unavailable.map(({ router, kv, reason }) => {
    const options = [router && `--router ${router}`, kv && `--kv ${kv}`].filter(Boolean).join(" ");
    return `${options} is unavailable: ${reason}`;
  });
  return [...others, ...missing];
}
