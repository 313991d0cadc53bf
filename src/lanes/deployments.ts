import type { Engine, Topology } from "../launch/engine.ts";
import { tierLabel } from "../launch/variants/tiers.ts";
import { processTitle, workersOf } from "../model/args.ts";
import { groupBy, sortedByCosts, unique, uniqueBy } from "../model/collections.ts";
import { lowestConc } from "../model/lanes.ts";
import type { Launch, Process } from "../model/launch.ts";
import type { Point } from "../model/page.ts";

export type UnlabelledPoint = Omit<Point, "deploymentId" | "deployment" | "detail" | "gpus">;

/** A deployment: its points, and the marks that tell it from others with the same label. */
interface Group {
  points: UnlabelledPoint[];
  marks: string[];
}

/** Labels a lane's points from their commands and gathers them into deployments, low concurrency first. */
export function intoDeployments(key: string, points: UnlabelledPoint[], engine: Engine): Point[] {
  const byConc = points.toSorted((a, b) => lowestConc(a) - lowestConc(b) || a.provenance.row - b.provenance.row);
  const ids: string[] = [];
  return [...groupBy(byConc, ({ launch }) => deploymentLabel(launch, engine))].flatMap(([deployment, same]) =>
    withoutRepeats({ points: same, marks: [] }).flatMap((group) => {
      const id = `${key}#${Math.min(...group.points.map((point) => point.provenance.row))}`;
      // A script can give one row several shapes.
      const twins = ids.filter((each) => each === id).length;
      ids.push(id);
      return group.points.map((point) => ({
        deploymentId: twins === 0 ? id : `${id}.${twins + 1}`,
        deployment,
        detail: [speculationLabel(point.launch, engine), ...dcpMarks(point.launch, engine), ...group.marks].join(" · "),
        gpus: gpusOfLaunch(point.launch, engine),
        ...point,
      }));
    }),
  );
}

export function gpusOfLaunch(launch: Launch, engine: Engine): number {
  const gpusOf = (worker: Process): number => worker.gpus ?? engine.topology(worker, launch.files).gpus;
  return workersOf(launch).reduce((sum, worker) => sum + worker.count * gpusOf(worker), 0);
}

function deploymentLabel(launch: Launch, engine: Engine): string {
  const workers = workersOf(launch);
  const shape = (worker: Process): string =>
    shapeLabel(engine.topology(worker, launch.files), engine) +
    ((worker.nodes ?? 1) > 1 ? ` (${worker.nodes} nodes)` : "");
  const prefill = workers.find(({ role }) => role === "prefill");
  const decode = workers.find(({ role }) => role === "decode");
  if (prefill && decode) {
    return `Disagg ${prefill.count}P${decode.count}D · prefill ${shape(prefill)} · decode ${shape(decode)}`;
  }
  return `Agg ${workers.map((worker) => `${worker.count > 1 ? `${worker.count}×` : ""}${shape(worker)}`).join(" + ")}`;
}

function shapeLabel({ tp, rankTp, ep, dp, pp, dcp }: Topology, { labelOmitsDcp }: Engine): string {
  const isDep = dp > 1 && tp === dp && ep === dp;
  const attention = rankTp === undefined ? { TP: tp, DPA: dp } : { TP: rankTp, DP: dp };
  const sizes = { ...(isDep ? { DEP: dp } : { ...attention, EP: ep }), DCP: labelOmitsDcp ? 1 : dcp, PP: pp };
  const parts = Object.entries(sizes).filter(([, size]) => size > 1);
  return parts.map(([name, size]) => `${name}${size}`).join("·") || "TP1";
}

/** Decode context parallelism, for an engine whose labels leave it out. */
function dcpMarks(launch: Launch, engine: Engine): string[] {
  if (!engine.labelOmitsDcp) return [];
  const sizes = workersOf(launch).map((worker) => ({ role: worker.role, ...engine.topology(worker, launch.files) }));
  const areAlike = unique(sizes.map(({ dcp }) => dcp)).length === 1;
  return unique(sizes.filter(({ dcp }) => dcp > 1).map(({ role, dcp }) => `${areAlike ? "" : `${role} `}DCP${dcp}`));
}

/** A point's detail as published links spell it, which is without the marks of `dcpMarks`. */
export function linkedDetail({ detail }: Point): string {
  return detail.replace(/ · (prefill |decode )?DCP\d+/g, "");
}

/** The decode worker decides: a prefill worker often does not speculate. */
function speculationLabel(launch: Launch, engine: Engine): string {
  const prefill = workersOf(launch).find(({ role }) => role === "prefill");
  const found = workersOf(launch).map((worker) => engine.speculation(worker, launch.files, prefill));
  return found.findLast((each) => each !== undefined)?.label ?? "no spec";
}

function repeatsIn(points: UnlabelledPoint[]): number {
  const concs = points.flatMap((point) => point.concs);
  return concs.length - unique(concs).length;
}

/** Splits a deployment until each concurrency occurs once: by measured tier, then by a setting, then by row. */
function withoutRepeats(group: Group): Group[] {
  const repeats = repeatsIn(group.points);
  if (repeats === 0) return [group];
  const splitBy = (markOf: (point: UnlabelledPoint) => string): Group[] =>
    [...groupBy(group.points, markOf)].map(([mark, points]) => ({ points, marks: [...group.marks, mark] }));
  const repeatsLeft = (groups: Group[]): number => groups.reduce((sum, { points }) => sum + repeatsIn(points), 0);

  const byTier = splitBy(({ launch }) => `measured with ${tierLabel(launch.kv)}`);
  if (repeatsLeft(byTier) < repeats) return byTier.flatMap(withoutRepeats);

  const settings = new Map(group.points.map((point) => [point, settingMarks(point.launch)]));
  const settingAt = (point: UnlabelledPoint, { id, name }: SettingMark): string =>
    settings.get(point)?.findLast((each) => each.id === id)?.text ?? `${name} unset`;
  const splits = uniqueBy([...settings.values()].flat(), ({ id }) => id)
    .map((setting) => ({ name: setting.name, groups: splitBy((point) => settingAt(point, setting)) }))
    .filter(({ groups }) => repeatsLeft(groups) === 0);
  // The fewest groups, then a flag before a variable, then the shortest marks.
  const [bySetting] = sortedByCosts(splits, ({ name, groups }) => [
    groups.length,
    !name.startsWith("-"),
    groups.flatMap(({ marks }) => marks).join().length,
  ]);
  return bySetting?.groups ?? splitBy(({ provenance }) => `row ${provenance.row}`);
}

/** A flag or variable of one process, and how it would read in a label. */
interface SettingMark {
  id: string;
  name: string;
  text: string;
}

const LONGEST_MARK = 80;

function settingMarks({ processes }: Launch): SettingMark[] {
  return processes.flatMap((process) =>
    [...process.args, ...Object.entries(process.env)].map((words) => {
      const [name, text] = [words[0], words.join(" ")];
      return { id: `${processTitle(process)} ${name}`, name, text: text.length > LONGEST_MARK ? `${name} set` : text };
    }),
  );
}
