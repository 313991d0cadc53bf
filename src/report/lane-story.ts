// What happened to a lane, in sentences that every form of the report shares. They are plain text, with `code` in backticks.
import { groupBy, unique } from "../model/collections.ts";
import { counted, few, rangeText } from "../model/plain-text.ts";
import type { Change, LaneDiff, NewPoint, PointGroup, PointSource } from "../model/report.ts";
import { compressed, factorOf } from "./compress.ts";
import { NAMED_KINDS, placeText, pointsText, shownValues } from "./wording.ts";

const STATUS_NAMES = ["status", "held", "frozen", "superseded", "image status"];

/** A lane's changes as they are shown. Those of `status` are never folded. */
export function shownChanges(lane: LaneDiff): Record<"status" | "submitted" | "derived" | "provenance", Change[]> {
  const provenance = compressed(lane.provenanceChanges, lane);
  return {
    status: provenance.filter(({ name }) => STATUS_NAMES.includes(name)),
    submitted: compressed(lane.changes, lane),
    derived: compressed(lane.derivedChanges, lane),
    provenance: provenance.filter(({ name }) => !STATUS_NAMES.includes(name)),
  };
}

/** Such as "PR 2703, verified by run 30000000100". Empty where the report does not know. */
export function causeText({ kind, overlay, departure, sources = [], provenanceChanges }: LaneDiff): string {
  const all = few(unique(sources.map(sourceText)), 2);
  if (kind === "removed") return [departure?.reason, all && `it came from ${all}`].filter(Boolean).join("; ");
  const fresh = sources.filter((source) => source.new);
  const isNamed = (pr: number): boolean => fresh.some((source) => source.pr === pr);
  const former = Number(provenanceChanges.find(({ name }) => name === "overlay")?.before);
  const parts = [
    departure?.reason,
    overlay !== undefined && !isNamed(overlay) && `PR ${overlay}`,
    former > 0 && !isNamed(former) && `PR ${former} is no longer overlaid`,
    fresh.length > 0 ? unique(fresh.map(sourceText)).join("; ") : all && `still from ${all}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function sourceText({ status, pr, run, commit }: PointSource): string {
  const evidence = run ? `${status.startsWith("verified") ? "verified by " : ""}run ${run}` : "";
  const origin = pr ? `PR ${pr}` : commit && `commit \`${commit.slice(0, 8)}\``;
  return [origin, status === "in-progress" ? "not yet measured" : evidence].filter(Boolean).join(", ");
}

/** A clause for each shape whose concurrencies changed, so that none is both added and removed. Unless `brief`, a shape
 * that only gains is left to the notes on its new points. */
export function pointMoves({ pointsAdded, pointsRemoved, newPoints }: LaneDiff, { brief = false } = {}): string[] {
  const concsText = (groups: PointGroup[]): string => {
    const concs = unique(groups.flatMap((group) => group.concs)).sort((a, b) => a - b);
    return brief && concs.length > 5 ? `${concs.length} points in ${rangeText(concs)}` : concs.join(", ");
  };
  const shapes = groupBy([...pointsAdded, ...pointsRemoved], ({ shape, deployment }) => shape ?? deployment);
  return [...shapes].flatMap(([shape, groups]) => {
    const [added = "", removed = ""] = [pointsAdded, pointsRemoved].map((side) =>
      concsText(groups.filter((group) => side.includes(group))),
    );
    if (!brief && !removed && newPoints?.length) return [];
    const name = groups.length === 1 && !brief ? groups[0].deployment : shape;
    if (groups.every(({ whole }) => whole)) {
      if (added && removed) return `${name} moves ${brief ? "" : `from ${removed} `}to ${added}`;
      return added ? `${groups[0].deployment} is new (${added})` : `${groups[0].deployment} is removed (${removed})`;
    }
    return `${name} ${[added && `gains ${added}`, removed && `loses ${removed}`].filter(Boolean).join(" and ")}`;
  });
}

/** New points, described by the point that they are compared with. */
export interface NewPointNote {
  point: PointGroup;
  text: string;
  /** The differences, where they are too many for the text. */
  changes: Change[];
}

const MAX_INLINE = 6;

export function newPointNotes({ newPoints = [] }: LaneDiff): NewPointNote[] {
  const described = newPoints.map((each) => ({ ...each, likeness: likenessText(each) }));
  const groups = groupBy(described, ({ point, relation, likeness, changes }) =>
    JSON.stringify([point.deploymentId, relation === "moved" || likeness, changes.length > MAX_INLINE && point.concs]),
  );
  return [...groups.values()].map((group) => {
    const [{ relation, likeness, changes }] = group;
    const point = { ...group[0].point, concs: group.flatMap((each) => each.point.concs) };
    const olds = group.map(({ like }) => like.concs).join(", ");
    const text = relation === "moved" ? `compared below with the old ${olds}` : likeness;
    return { point, text: `New: ${pointsText([point])}, ${text}`, changes: changes.length > MAX_INLINE ? changes : [] };
  });
}

function likenessText(newPoint: NewPoint): string {
  const { point, like, relation, changes } = newPoint;
  const name = like.deployment === point.deployment ? "" : `${like.deployment} `;
  const lead = `as ${relation === "former" ? "the former " : ""}${name}at ${like.concs}`;
  if (changes.length > MAX_INLINE) return `${lead}, with ${changes.length} differences`;
  const settings = changes.filter(({ kind }) => kind !== "provenance");
  const clauses = Object.entries({
    with: settings.filter(({ after }) => after !== null),
    without: settings.filter(({ after }) => after === null),
  }).map(([word, own]) => own.length > 0 && `${word} ${own.map((each) => settingText(each, newPoint)).join(", ")}`);
  const status = changes.find(({ kind }) => kind === "provenance")?.after;
  return [lead, ...clauses, status && `but ${status}`].filter(Boolean).join(", ");
}

function settingText(change: Change, { point, like }: NewPoint): string {
  const subject = [change.name, change.path].filter(Boolean).join(" ");
  const place = placeText(change) && ` (${placeText(change)})`;
  const [, value] = shownValues(change);
  if (value === null) return `\`${subject}\`${place}`;
  const factor = factorOf(change.after, point.concs[0] ?? 0);
  if (factor && factor === factorOf(change.before, like.concs[0] ?? 0)) return `\`${subject}\` at ${factor}${place}`;
  const setting = change.kind === "variable" && !change.path ? `${subject}=${value}` : `${subject} ${value}`;
  return `\`${setting.trim()}\`${place}`;
}

/** The lane's line of the summary, such as "new image; DEP8 moves to 32, 64, 96; 4 flags change". */
export function gistText(lane: LaneDiff): string {
  const count = (groups: PointGroup[]): string => counted(groups.flatMap(({ concs }) => concs).length, "point");
  if (lane.kind === "removed") {
    const heirs = lane.replacedBy.map((key) => `\`${key}\``);
    return `removed, with ${count(lane.pointsRemoved)}${heirs.length > 0 ? `; replaced by ${few(heirs, 2)}` : ""}`;
  }
  if (lane.kind === "added") return `new lane, with ${count(lane.pointsAdded)}`;
  const formers = (lane.newPoints ?? []).filter(({ relation }) => relation === "former");
  const changes = [...lane.changes, ...formers.flatMap((each) => each.changes)];
  const moves = pointMoves(lane, { brief: true });
  const totals = [
    lane.pointsAdded.length > 0 && `${count(lane.pointsAdded)} added`,
    lane.pointsRemoved.length > 0 && `${count(lane.pointsRemoved)} removed`,
  ];
  const clauses = [
    ...["image", "checkpoint"].map((kind) => changes.some((change) => change.kind === kind) && `new ${kind}`),
    ...lane.provenanceChanges.filter(({ name }) => name === "detail").flatMap(speculationClause),
    ...(moves.join().length > MAX_MOVES_TEXT ? [totals.filter(Boolean).join(" and ")] : moves),
    settingsClause(changes),
    ...lane.provenanceChanges.map(statusClause),
  ];
  return unique(clauses.filter(Boolean)).join("; ");
}

const MAX_MOVES_TEXT = 110;
const OTHER = "other setting";

function speculationClause({ before, after }: Change): string[] {
  const [old, now] = [before, after].map((detail) => detail?.split(" · ")[0]);
  return old === now ? [] : [`${old} becomes ${now}`];
}

function settingsClause(changes: Change[]): string | undefined {
  const settings = changes.filter(({ kind }) => kind !== "image" && kind !== "checkpoint");
  const nouns = groupBy(settings, ({ kind }): string => (NAMED_KINDS.includes(kind) ? kind : OTHER));
  const counts = [...NAMED_KINDS, OTHER]
    .map((noun) => ({ noun, names: unique(nouns.get(noun)?.map(({ name }) => name) ?? []) }))
    .filter(({ names }) => names.length > 0);
  const names = counts.flatMap((each) => each.names);
  if (names.length <= 1) return names[0] && `\`${names[0]}\` changes`;
  return `${counts.map(({ noun, names }) => counted(names.length, noun)).join(", ")} change`;
}

function statusClause({ name, before, after }: Change): string | undefined {
  if (name === "held") return after === null ? "no longer held" : "held at its last good data";
  if (name === "frozen") return after === null ? "its page follows main again" : "its page is frozen";
  if (name === "superseded") return after === null ? "plotted again" : "the dashboard no longer plots some points";
  if (name === "image status") return `its image is ${after}`;
  return name === "status" ? `${before} becomes ${after}` : undefined;
}
