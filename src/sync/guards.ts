import { StoppedError, UsageError } from "../model/errors.ts";
import { pointCount } from "../model/lanes.ts";
import { atMost, counted } from "../model/plain-text.ts";
import { valueIfOk } from "../model/result.ts";
import type { Decisions } from "./decide.ts";
import type { Gathered } from "./gather.ts";
import { isOnPage, type Previous } from "./previous.ts";
import type { SyncScope } from "./scope.ts";

const LANES_NAMED = 5;

export function refuseToLoseAttribution(previous: Previous, scope: SyncScope): void {
  // Either the snapshot or the output may have been deleted.
  const recorded = previous.records.filter(
    ({ use, points }) => use === "shown" && points.some(({ origin }) => origin.run),
  );
  const written = (previous.snapshot ? [] : (previous.output?.pages ?? []))
    .flatMap((page) => (page.frozen ? [] : page.lanes))
    .filter(({ points }) => points.some(({ provenance }) => provenance.run));
  const attributed = [...recorded, ...written].filter(({ key }) => scope.has(key));
  if (attributed.length === 0) return;
  throw new UsageError(
    `--git-only would replace ${counted(attributed.length, "verified lane")} with unattributed data. ` +
      "Sync without it, use another workspace (-C), or add --force.",
  );
}

/** Stops a sync that loses many of main's verified points although upstream still lists them. */
export function refuseMassDrop({ previous, lanes, scope }: Gathered, decisions: Decisions, share: number): void {
  const overlaid = decisions.overlays.flatMap(({ lanes, retired }) => [...lanes, ...retired]);
  const verified = previous.records.filter(
    ({ use, overlay, points }) => use === "shown" && !overlay && points[0]?.status === "verified",
  );
  const losses = verified.map(({ key, points }) => {
    const config = lanes.find((lane) => lane.key === key)?.config;
    if (!config?.ok || overlaid.includes(key)) return { key, lost: 0 };
    const now = decisions.lanes.find(({ record }) => record.key === key && isOnPage(record))?.record.points ?? [];
    return { key, lost: Math.max(0, Math.min(pointCount(points), pointCount(config.value.rows)) - pointCount(now)) };
  });
  const lost = losses.reduce((sum, each) => sum + each.lost, 0);
  const total = pointCount(verified.flatMap(({ points }) => points));
  // A workspace of a few lanes, made with --lane, would otherwise take the loss of any one for a mass drop.
  const leftAlone = lanes.filter(({ key, inScope }) => !inScope && scope.isReported(key) && !previous.shown.has(key));
  const listed = pointCount(leftAlone.flatMap(({ config }) => valueIfOk(config)?.rows ?? []));
  if (lost <= (total + listed) * share) return;
  const keys = losses.filter((each) => each.lost > 0).map(({ key }) => key);
  throw new StoppedError(
    `This sync would drop ${lost} of ${total} verified points that upstream still lists, in ` +
      `${atMost(keys, LANES_NAMED)}. Nothing was written. ` +
      "Check the dashboard and try again later; if the points are really gone, add --force.",
  );
}
