import type { RememberedOverlay } from "../../model/snapshot.ts";
import type { RenderedOverlay } from "../overlay.ts";

/** Leaves each lane to the first overlay that claims it, and refuses the later ones. */
export function resolveConflicts(overlays: RenderedOverlay[]): RenderedOverlay[] {
  const resolved: RenderedOverlay[] = [];
  for (const overlay of overlays) resolved.push(against(resolved, overlay));
  return resolved;
}

function against(earlier: RenderedOverlay[], later: RenderedOverlay): RenderedOverlay {
  // A merged pull request is main's version of its lanes, so an open one may replace it.
  const rivals = earlier.filter(({ isMerged }) => !isMerged);
  const isClaimed = (rival: RenderedOverlay, key: string): boolean =>
    rival.lanes.has(key) || rival.retires.includes(key);
  if (later.isMerged) {
    return {
      ...later,
      lanes: new Map([...later.lanes].filter(([key]) => !rivals.some((each) => isClaimed(each, key)))),
    };
  }
  for (const rival of rivals) {
    const shared = [
      ...[...later.lanes.keys()].filter((key) => isClaimed(rival, key)),
      ...later.retires.filter((key) => rival.lanes.has(key)),
    ];
    if (shared.length === 0) continue;
    const refusal = `overlay ${rival.outcome.pr} already takes ${shared.join(", ")}; drop one of the two with --drop-overlay`;
    const { use: _, ...outcome } = later.outcome;
    return { ...later, outcome: { ...outcome, applied: false, refusal, hides: [] }, lanes: new Map(), retires: [] };
  }
  return later;
}

export function memoryOf({ outcome, isDiscovered, lanes, retires }: RenderedOverlay): RememberedOverlay {
  const { pr, head, applied } = outcome;
  return { pr, head, applied, ...(isDiscovered && { discovered: true }), lanes: [...lanes.keys()], retired: retires };
}
