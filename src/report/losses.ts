import { groupBy } from "../model/collections.ts";
import { counted } from "../model/plain-text.ts";
import type { LaneDiff } from "../model/report.ts";
import { formerOverlayOf, hasUnmeasured, pullOf } from "./lane-cause.ts";
import { capitalized } from "./wording.ts";

/** Lanes that lose verified points, a run or their place on a page, with a sentence that says so. */
interface Loss {
  text: string;
  lanes: LaneDiff[];
}

interface Fall {
  from: number;
  by: number;
}

export function losesPoints({ kind, counts, departure }: LaneDiff): boolean {
  const losesVerified = counts !== undefined && counts.after.verified < counts.before.verified;
  return kind === "removed" || departure !== undefined || losesVerified;
}

/** One for each cause. Main's new runs with fewer points share one, since they all ask the same. */
export function lossesOf(lanes: LaneDiff[]): Loss[] {
  const losing = lanes.filter(losesPoints);
  const remeasured = losing.filter(isRemeasuredOnMain);
  const others = groupBy(
    losing.filter((lane) => !remeasured.includes(lane)),
    causeOf,
  );
  return [...[...others].flatMap(([cause, group]) => lossOf(cause, group, lanes)), ...lossOnMain(remeasured)];
}

function isRemeasuredOnMain(lane: LaneDiff): boolean {
  const hasOwnCause = lane.kind === "removed" || lane.departure || lane.overlay || formerOverlayOf(lane);
  return !hasOwnCause && pullOf(lane) !== undefined && lane.counts?.after.verified === lane.counts?.after.points;
}

function causeOf(lane: LaneDiff): string {
  if (lane.departure) return capitalized(lane.departure.reason).replace(/^Overlay (?=\d)/, "PR ");
  const [pr, former] = [pullOf(lane), formerOverlayOf(lane)];
  if (former && former !== pr) return pr ? `PR ${pr}, in place of PR ${former}` : `PR ${former} no longer applies`;
  return pr ? `PR ${pr}` : "In this sync";
}

function lossOnMain(lanes: LaneDiff[]): Loss[] {
  const falls = Array.from(
    groupBy(lanes, causeOf),
    ([cause, group]) => `${fallText(fallOf(group, [], "verified"))}, with ${cause}`,
  );
  return lanes.length > 0 ? [{ text: `On main, verified points fall ${falls.join("; ")}`, lanes }] : [];
}

function lossOf(cause: string, group: LaneDiff[], all: LaneDiff[]): Loss[] {
  const replacements = all.filter(({ lane }) => group.some(({ replacedBy }) => replacedBy.includes(lane)));
  const [verified, points] = [fallOf(group, replacements, "verified"), fallOf(group, replacements, "points")];
  const gone = group.filter(({ kind, replacedBy }) => kind === "removed" && replacedBy.length === 0).length;
  const isWithdrawn = group.some(({ departure }) => departure?.cause === "withdrawn");
  if (gone === 0 && verified.by <= 0 && !isWithdrawn) return [];
  const effects = [
    gone > 0 && `${counted(gone, "lane leaves its page", "lanes leave their pages")} with no replacement`,
    verified.by > 0 && `verified points fall ${fallText(verified)}`,
    points.by > 0 && points.by < points.from && points.by !== verified.by && `all points fall ${fallText(points)}`,
  ];
  const effect = effects.filter(Boolean).join("; ") || "the points fall back to an older run";
  const advice = group.some(hasUnmeasured) ? " Publish its unmeasured points, or wait for its `/use` run." : "";
  return [{ text: `${cause}${cause.includes(":") ? ". So" : ":"} ${effect}.${advice}`, lanes: group }];
}

/** What the replacements gain makes up for it. What they lose is a loss of their own. */
function fallOf(lanes: LaneDiff[], replacements: LaneDiff[], what: "points" | "verified"): Fall {
  const gainOf = ({ counts }: LaneDiff): number => (counts ? counts.after[what] - counts.before[what] : 0);
  const gains = [...lanes.map(gainOf), ...replacements.map((lane) => Math.max(0, gainOf(lane)))];
  return {
    from: lanes.reduce((sum, { counts }) => sum + (counts?.before[what] ?? 0), 0),
    by: gains.reduce((fall, gain) => fall - gain, 0),
  };
}

function fallText({ from, by }: Fall): string {
  return `by ${by}, from ${from} to ${from - by}`;
}
