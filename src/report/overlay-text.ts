import type { OverlayOutcome } from "../model/outcome.ts";
import { counted } from "../model/plain-text.ts";
import type { Report } from "../model/report.ts";

export function isRefused({ applied, ended, refusal }: OverlayOutcome): boolean {
  return !applied && !ended && refusal !== undefined;
}

/** Verified points of main, with the overlay that hides them. */
export type HiddenPoints = OverlayOutcome["hides"][number] & { overlay: number };

export function hiddenPointsOf(overlays: OverlayOutcome[]): HiddenPoints[] {
  return overlays.flatMap(({ pr, applied, hides }) => (applied ? hides.map((each) => ({ ...each, overlay: pr })) : []));
}

const ENDED_STATES: Record<OverlayOutcome["state"], string> = {
  merged: "Merged: its lanes now come from main",
  closed: "Closed without a merge",
  dropped: "Dropped",
  open: "No longer overlaid",
  unknown: "No longer overlaid",
};

/** What became of an overlay, in a few words. */
export function overlayState({ applied, ended, unread, state, lostTo, stale }: OverlayOutcome): string {
  if (ended) return ENDED_STATES[state];
  if (unread) return "Could not be read";
  if (applied) return state === "merged" ? "Applied, merged since" : "Applied";
  if (lostTo) return `Gives way to PR ${lostTo}`;
  return stale.length > 0 ? "Stale" : "Not applied";
}

/** An overlay's lanes, by what it does to them, or would do. */
export function overlayLanes(overlay: OverlayOutcome, { skipped, held }: Report): [verb: string, lanes: string[]][] {
  const { applied, ended, added, changed, retired, stale, alreadyOnMain } = overlay;
  const among = (entries: { lane: string }[]): string[] =>
    [...added, ...changed].filter((key) => applied && !ended && entries.some(({ lane }) => lane === key));
  const stopped = { "main has since changed": stale, "not mirrored:": among(skipped), "held:": among(held) };
  const own = { adds: added, changes: changed, retires: retired, "already on main:": alreadyOnMain };
  const isStopped = (key: string): boolean => Object.values(stopped).some((keys) => keys.includes(key));
  return [
    ...Object.entries(stopped),
    ...Object.entries(own).map(([verb, keys]): [string, string[]] => [verb, keys.filter((key) => !isStopped(key))]),
  ].filter(([, keys]) => keys.length > 0);
}

/** Discovered pull requests are many, so those that change nothing in this report are folded, under a title. */
export function splitOverlays({ overlays, diff }: Report): {
  shown: OverlayOutcome[];
  folds: [title: string, overlays: OverlayOutcome[]][];
} {
  const discovered = overlays.filter((overlay) => overlay.discovered && !overlay.ended);
  const differs = (key: string): boolean => diff.lanes.some(({ lane }) => lane === key);
  const folds = Object.entries({
    "with no change to the pages since the base": discovered.filter(
      ({ applied, added, changed, retired }) => applied && ![...added, ...changed, ...retired].some(differs),
    ),
    "not applied": discovered.filter(isRefused),
  }).filter(([, group]) => group.length > 0);
  return {
    shown: overlays.filter((overlay) => !folds.some(([, group]) => group.includes(overlay))),
    folds: folds.map(([words, group]) => [`${counted(group.length, "discovered pull request")} ${words}`, group]),
  };
}
