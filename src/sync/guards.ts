import { orLaneError } from "../lanes/reader.ts";
import type { Upstream } from "../lanes/upstream.ts";
import { LaneError, StoppedError, UsageError } from "../model/errors.ts";
import { atMost } from "../model/plain-text.ts";
import type { LanePlan } from "../model/snapshot.ts";
import type { Overlays } from "./overlay.ts";
import { isOnPage, type Previous } from "./previous.ts";

const LANES_NAMED = 5;

function pointCount(rows: { concs: number[] }[]): number {
  return rows.reduce((sum, { concs }) => sum + concs.length, 0);
}

export function refuseToLoseAttribution(previous: Previous, lanes: string[]): void {
  // Either the snapshot or the output may have been deleted.
  const planned = previous.plans.filter(
    ({ use, points }) => use === "shown" && points.some(({ origin }) => origin.run),
  );
  const written = (previous.snapshot ? [] : (previous.output?.pages ?? []))
    .flatMap((page) => (page.frozen ? [] : page.lanes))
    .filter(({ points }) => points.some(({ provenance }) => provenance.run));
  const attributed = [...planned, ...written].filter(({ key }) => lanes.length === 0 || lanes.includes(key));
  if (attributed.length === 0) return;
  throw new UsageError(
    `--git-only would replace ${attributed.length} verified lanes with unattributed ones. ` +
      "Sync without it, use another workspace (-C), or add --force.",
  );
}

/** Stops a sync that loses many of main's verified points although upstream still lists them. */
export async function refuseMassDrop(
  { reader, pin }: Upstream,
  { previous, plans, overlays, share }: { previous: Previous; plans: LanePlan[]; overlays: Overlays; share: number },
): Promise<void> {
  const master = await reader.masterAt(pin);
  const verified = previous.plans.filter(({ use, points }) => use === "shown" && points[0]?.status === "verified");
  const losses = await Promise.all(
    verified.map(async ({ key, points }) => {
      const config = await orLaneError(() => master.lane(key));
      if (config instanceof LaneError || overlays.taken.has(key) || overlays.retired.has(key)) return { key, lost: 0 };
      const now = plans.find((plan) => plan.key === key && isOnPage(plan))?.points ?? [];
      return { key, lost: Math.max(0, Math.min(pointCount(points), pointCount(config.rows)) - pointCount(now)) };
    }),
  );
  const lost = losses.reduce((sum, each) => sum + each.lost, 0);
  const total = pointCount(verified.flatMap(({ points }) => points));
  if (lost <= total * share) return;
  const keys = losses.filter((each) => each.lost > 0).map(({ key }) => key);
  throw new StoppedError(
    `This sync would drop ${lost} of ${total} verified points that upstream still lists, in ` +
      `${atMost(keys, LANES_NAMED)}. Nothing was written. ` +
      "Check the dashboard and try again later; if the points are really gone, add --force.",
  );
}
