import { sortedByCosts } from "../../model/collections.ts";
import type { RememberedOverlay } from "../../model/snapshot.ts";
import type { RenderedOverlay } from "../overlay.ts";

/** Leaves each lane to the best overlay that claims it, and refuses the others whole. The order stays as given. */
export function resolveConflicts(overlays: RenderedOverlay[]): RenderedOverlay[] {
  const resolved = new Map<RenderedOverlay, RenderedOverlay>();
  for (const overlay of byPrecedence(overlays)) resolved.set(overlay, against([...resolved.values()], overlay));
  return overlays.map((overlay) => resolved.get(overlay) ?? overlay);
}

/**
 * One that can be rendered beats one that cannot, and a named one beats a discovered one. Among named ones the earlier
 * wins; among discovered ones, that with a `/use` run, then the newer. A merged one is main's version, and comes last.
 */
function byPrecedence(overlays: RenderedOverlay[]): RenderedOverlay[] {
  const isBroken = (overlay: RenderedOverlay): boolean =>
    [...overlay.lanes].some(
      ([key, version]) =>
        !version.ok &&
        // An outage says nothing about the pull request.
        version.kind !== "unavailable" &&
        overlays.some((other) => other !== overlay && claims(other, key)),
    );
  return sortedByCosts(overlays, (overlay) => {
    const { discovered = false, pr } = overlay.outcome;
    return [overlay.isMerged, isBroken(overlay), discovered, discovered && !overlay.hasRun, discovered ? -pr : 0];
  });
}

function claims({ lanes, retires }: RenderedOverlay, key: string): boolean {
  return lanes.has(key) || retires.includes(key);
}

function against(better: RenderedOverlay[], overlay: RenderedOverlay): RenderedOverlay {
  const rivals = better.filter(({ isMerged }) => !isMerged);
  if (overlay.isMerged) {
    const lanes = [...overlay.lanes].filter(([key]) => !rivals.some((rival) => claims(rival, key)));
    return { ...overlay, lanes: new Map(lanes) };
  }
  for (const rival of rivals) {
    const shared = [
      ...[...overlay.lanes.keys()].filter((key) => claims(rival, key)),
      ...overlay.retires.filter((key) => rival.lanes.has(key)),
    ];
    if (shared.length === 0) continue;
    const { use: _, ...outcome } = overlay.outcome;
    const lostTo = rival.outcome.pr;
    const refusal = `overlay ${lostTo} already takes ${shared.join(", ")}; ${adviceFor(overlay, rival, shared)}`;
    return {
      ...overlay,
      outcome: { ...outcome, applied: false, refusal, lostTo, hides: [] },
      lanes: new Map(),
      retires: [],
    };
  }
  return overlay;
}

function adviceFor({ outcome, lanes }: RenderedOverlay, rival: RenderedOverlay, shared: string[]): string {
  const broken = shared.map((key) => lanes.get(key)).find((version) => version?.ok === false);
  if (broken?.ok === false && broken.kind !== "unavailable")
    return `its own version cannot be mirrored: ${broken.reason}`;
  if (rival.outcome.discovered) return `to prefer it, run sync --overlay ${outcome.pr}`;
  return `to prefer it, run sync --drop-overlay ${rival.outcome.pr}`;
}

export function memoryOf({ outcome, lanes, retires }: RenderedOverlay): RememberedOverlay {
  const { pr, head, applied, discovered, pinned } = outcome;
  const marks = { ...(discovered && { discovered }), ...(pinned && { pinned }) };
  return { pr, head, applied, ...marks, lanes: [...lanes.keys()], retired: retires };
}
