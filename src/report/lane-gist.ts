import { groupBy, unique } from "../model/collections.ts";
import { pointCount } from "../model/lanes.ts";
import { counted, few } from "../model/plain-text.ts";
import type { Change, LaneDiff, PointGroup } from "../model/report.ts";
import { performanceClause } from "./performance-text.ts";
import { pointMoves } from "./point-moves.ts";
import { NAMED_KINDS } from "./wording.ts";

/** Moves that take more characters than this are only counted. */
const MAX_MOVES_TEXT = 110;
const MAX_NAMED_SETTINGS = 2;
const OTHER = "other setting";

/** What happened to lanes that share a story, such as "new image; DEP8 moves to 32, 64, 96; 4 flags change". */
export function gistText(lanes: [LaneDiff, ...LaneDiff[]]): string {
  const [lane] = lanes;
  if (lane.kind === "added") return `new, with ${countedPoints(lanes.flatMap(({ pointsAdded }) => pointsAdded))}`;
  const clauses = lane.kind === "removed" ? removalClauses(lanes) : changeClauses(lane);
  const gist = unique([...clauses, lane.performance && performanceClause(lane.performance)].filter(Boolean)).join("; ");
  return gist || (lane.kind === "derived-only" ? "only derived command sets change" : "only the provenance changes");
}

function countedPoints(groups: PointGroup[]): string {
  return counted(pointCount(groups), "point");
}

function removalClauses(lanes: [LaneDiff, ...LaneDiff[]]): (string | false | undefined)[] {
  const [{ departure, replacedBy }] = lanes;
  const replacements = replacedBy.map((key) => `\`${key}\``);
  return [
    `removed, with ${countedPoints(lanes.flatMap(({ pointsRemoved }) => pointsRemoved))}`,
    departure?.reason,
    replacements.length > 0 && `replaced by ${few(replacements, 2)}`,
  ];
}

function changeClauses(lane: LaneDiff): (string | false | undefined)[] {
  const formers = (lane.newPoints ?? []).filter(({ relation }) => relation === "former");
  const changes = [...lane.changes, ...formers.flatMap((each) => each.changes)];
  const moves = pointMoves(lane, { brief: true });
  const totals = [
    lane.pointsAdded.length > 0 && `${countedPoints(lane.pointsAdded)} added`,
    lane.pointsRemoved.length > 0 && `${countedPoints(lane.pointsRemoved)} removed`,
  ];
  return [
    ...["image", "checkpoint"].map((kind) => changes.some((change) => change.kind === kind) && `new ${kind}`),
    ...lane.provenanceChanges.filter(({ name }) => name === "detail").map(speculationClause),
    ...(moves.join().length > MAX_MOVES_TEXT ? [totals.filter(Boolean).join(" and ")] : moves),
    settingsClause(changes),
    ...[...lane.provenanceChanges, ...changes].filter(({ kind }) => kind === "provenance").map(statusClause),
  ];
}

function speculationClause({ before, after }: Change): string | false {
  const [old, now] = [before, after].map((detail) => detail?.split(" · ")[0]);
  return old !== now && `${old} becomes ${now}`;
}

function settingsClause(changes: Change[]): string | false {
  const settings = changes.filter(({ kind }) => !["image", "checkpoint", "provenance"].includes(kind));
  const nouns = groupBy(settings, ({ kind }): string => (NAMED_KINDS.includes(kind) ? kind : OTHER));
  const counts = [...NAMED_KINDS, OTHER]
    .map((noun) => ({ noun, names: unique(nouns.get(noun)?.map(({ name }) => name) ?? []) }))
    .filter(({ names }) => names.length > 0);
  const names = counts.flatMap((each) => each.names.map((name) => `\`${name}\``));
  if (names.length > MAX_NAMED_SETTINGS)
    return `${counts.map(({ noun, names }) => counted(names.length, noun)).join(", ")} change`;
  return names.length > 0 && `${names.join(" and ")} ${names.length === 1 ? "changes" : "change"}`;
}

function statusClause({ name, before, after }: Change): string | undefined {
  if (name === "held") return after === null ? "no longer held" : "held at the last good data";
  if (name === "frozen") return after === null ? "its page follows main again" : "its page is frozen";
  if (name === "superseded")
    return after === null ? "plotted again" : "a sibling lane's later run replaces points on the dashboard";
  if (name === "image status") return `its image is ${after}`;
  return name === "status" ? `${before} becomes ${after}` : undefined;
}
