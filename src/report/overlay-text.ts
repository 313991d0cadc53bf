import type { OverlayOutcome } from "../model/outcome.ts";

export function isRefused({ applied, ended, refusal }: OverlayOutcome): boolean {
  return !applied && !ended && refusal !== undefined;
}

const ENDINGS: Record<OverlayOutcome["state"], string> = {
  merged: "Merged: its lanes now come from main",
  closed: "Closed without a merge",
  dropped: "Dropped",
  open: "No longer overlaid",
  unknown: "No longer overlaid",
};

/** What became of an overlay, in a few words. */
export function overlayState({ applied, ended, unread, state, lostTo, stale }: OverlayOutcome): string {
  if (ended) return ENDINGS[state];
  if (unread) return "Could not be read";
  if (applied) return state === "merged" ? "Applied, merged since" : "Applied";
  if (lostTo) return `Gives way to PR ${lostTo}`;
  return stale.length > 0 ? "Stale" : "Not applied";
}

/** An overlay's lanes, by what it does to them, or would do. */
export function overlayLanes(overlay: OverlayOutcome): [verb: string, lanes: string[]][] {
  const { added, changed, retired, stale, alreadyOnMain } = overlay;
  const own = Object.entries({ adds: added, changes: changed, retires: retired, "already on main:": alreadyOnMain });
  const lists: [string, string[]][] = [
    ["main has since changed", stale],
    ...own.map(([verb, keys]): [string, string[]] => [verb, keys.filter((key) => !stale.includes(key))]),
  ];
  return lists.filter(([, keys]) => keys.length > 0);
}

/** Discovered pull requests that are not applied are many and change nothing, so they stand apart. */
export function splitOverlays(overlays: OverlayOutcome[]): Record<"shown" | "passedOver", OverlayOutcome[]> {
  const passedOver = overlays.filter((overlay) => overlay.discovered && isRefused(overlay));
  return { shown: overlays.filter((overlay) => !passedOver.includes(overlay)), passedOver };
}
