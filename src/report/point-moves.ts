// The points that a lane gains and loses, in sentences. They are plain text, with `code` in backticks.
import { groupBy } from "../model/collections.ts";
import { concsOf } from "../model/lanes.ts";
import { rangeText } from "../model/plain-text.ts";
import type { Change, LaneDiff, NewPoint, PointGroup } from "../model/report.ts";
import { factorOf } from "./compress.ts";
import { NAMED_KINDS, placeText, pointsText, shownValues } from "./wording.ts";

interface PointNote {
  text: string;
  /** The new points that it is about. */
  point?: PointGroup;
  /** How they differ from the point that they are compared with, where that is too much for the text. */
  changes: Change[];
}

const MAX_INLINE_CHANGES = 6;
const MAX_BRIEF_CONCS = 5;

/** What each shape loses or moves to, and then each new point by the one that it is compared with. */
export function pointNotes(lane: LaneDiff): PointNote[] {
  const { kind, newPoints = [], pointsRemoved } = lane;
  const isPlainMove = ({ relation, point, like }: NewPoint): boolean =>
    relation === "moved" && point.whole && like.whole && shapeOf(point) === shapeOf(like);
  const plainMoves = newPoints.filter(isPlainMove);
  const isUntold = (group: PointGroup, side: "point" | "like"): boolean =>
    !plainMoves.some((move) => move[side].deploymentId === group.deploymentId);
  const untold = {
    ...lane,
    pointsAdded: lane.pointsAdded.filter((group) => isUntold(group, "point")),
    pointsRemoved: pointsRemoved.filter((group) => isUntold(group, "like")),
  };
  return [
    ...plainMoves.map(({ point, like }) => ({
      text: `${point.deployment} moves from ${like.concs} to ${point.concs}`,
      point,
      changes: [],
    })),
    ...(kind === "changed" ? pointMoves(untold) : []).map((text) => ({ text, changes: [] })),
    ...newPointNotes(newPoints.filter((each) => !isPlainMove(each))),
  ];
}

function shapeOf({ shape, deployment }: PointGroup): string {
  return shape ?? deployment;
}

/**
 * A clause for each shape whose concurrencies changed, so that none is both added and removed. Unless `brief`, a shape
 * that only gains is left to the notes on its new points.
 */
export function pointMoves({ pointsAdded, pointsRemoved, newPoints }: LaneDiff, { brief = false } = {}): string[] {
  const concsText = (groups: PointGroup[]): string => {
    const concs = concsOf(groups);
    return brief && concs.length > MAX_BRIEF_CONCS ? `${concs.length} points in ${rangeText(concs)}` : concs.join(", ");
  };
  return [...groupBy([...pointsAdded, ...pointsRemoved], shapeOf)].flatMap(([shape, groups]) => {
    const [added = "", removed = ""] = [pointsAdded, pointsRemoved].map((side) =>
      concsText(groups.filter((group) => side.includes(group))),
    );
    if (!brief && !removed && newPoints?.length) return [];
    const name = groups.length === 1 ? groups[0].deployment : shape;
    if (groups.every(({ whole }) => whole)) {
      if (added && removed) return `${name} moves ${brief ? "" : `from ${removed} `}to ${added}`;
      return added ? `${name} is new (${added})` : `${name} is removed (${removed})`;
    }
    // A lone number would read as a count of points.
    const clauses = Object.entries({ gains: added, loses: removed }).flatMap(([verb, concs]) =>
      concs ? `${verb} ${Number(concs) ? "concurrency " : ""}${concs}` : [],
    );
    return `${brief ? shape : name} ${clauses.join(" and ")}`;
  });
}

/** The new points of one deployment share a note if they differ from one point in the same way. */
function newPointNotes(newPoints: NewPoint[]): PointNote[] {
  const groups = groupBy(newPoints, (each) => {
    const differences = changesWithFactors(each).map(({ points: _, ...difference }) => difference);
    return JSON.stringify([each.point.deploymentId, each.relation === "moved" || [each.like, differences]]);
  });
  return [...groups.values()].map((group) => {
    const [first] = group;
    const point = { ...first.point, concs: group.flatMap((each) => each.point.concs) };
    const olds = group.map(({ like }) => like.concs).join(", ");
    const likeness = first.relation === "moved" ? `compared below with the old ${olds}` : likenessText(first);
    const changes = first.changes.length > MAX_INLINE_CHANGES ? changesWithFactors(first) : [];
    return {
      text: `New: ${pointsText([point])}, ${likeness}`,
      point,
      changes: changes.map((change) => ({ ...change, points: [point] })),
    };
  });
}

/** Such as "2× concurrency", if the setting is that at both points. */
function sharedFactor({ kind, before, after }: Change, { point, like }: NewPoint): string | undefined {
  const [old, now] = [factorOf(before, like.concs[0] ?? 0), factorOf(after, point.concs[0] ?? 0)];
  return NAMED_KINDS.includes(kind) && old === now ? now : undefined;
}

function changesWithFactors(newPoint: NewPoint): Change[] {
  return newPoint.changes.map((change) => ({ ...change, after: sharedFactor(change, newPoint) ?? change.after }));
}

function likenessText(newPoint: NewPoint): string {
  const { point, like, relation, changes } = newPoint;
  const name = like.deployment === point.deployment ? "" : `${like.deployment} `;
  const lead = `as ${relation === "former" ? "the former " : ""}${name}at ${like.concs}`;
  const settings = changes.filter(({ kind }) => kind !== "provenance");
  const named = Object.entries({
    with: settings.filter(({ after }) => after !== null),
    without: settings.filter(({ after }) => after === null),
  }).map(([word, own]) => own.length > 0 && `${word} ${own.map((each) => settingText(each, newPoint)).join(", ")}`);
  const clauses = changes.length > MAX_INLINE_CHANGES ? [`with ${settings.length} differences`] : named;
  const status = changes.find(({ kind }) => kind === "provenance")?.after;
  return [lead, ...clauses, status && `but ${status}`].filter(Boolean).join(", ");
}

function settingText(change: Change, newPoint: NewPoint): string {
  const subject = [change.name, change.path].filter(Boolean).join(" ");
  const place = placeText(change) && ` (${placeText(change)})`;
  const factor = sharedFactor(change, newPoint);
  const [, value] = shownValues(change);
  if (factor) return `\`${subject}\` at ${factor}${place}`;
  if (!value) return `\`${subject}\`${place}`;
  return `\`${subject}${change.kind === "variable" && !change.path ? "=" : " "}${value}\`${place}`;
}
