import { compareText } from "../model/collections.ts";
import { pointCount } from "../model/lanes.ts";
import type { Departure, OverlayOutcome } from "../model/outcome.ts";
import type { LaneRecord } from "../model/snapshot.ts";
import type { Decisions } from "./decide.ts";
import type { Gathered, LaneVersions } from "./gather.ts";
import type { RenderedOverlay } from "./overlay.ts";
import { isOnPage } from "./previous.ts";

/** Why each lane that the last sync showed is gone, and which runs the dashboard has withdrawn. */
export function departuresOf(
  { lanes, previous, withdrawals, scope, wentBack }: Gathered,
  decided: Pick<Decisions, "lanes" | "skipped">,
  overlays: RenderedOverlay[],
): Departure[] {
  const shown = new Set(decided.lanes.filter(({ record }) => isOnPage(record)).map(({ record }) => record.key));

  function causeOf(
    { key, config, deletion }: LaneVersions,
    last: LaneRecord,
  ): Pick<Departure, "cause" | "reason" | "pr"> {
    const retiring = overlays.find(({ retires }) => retires.includes(key))?.outcome.pr;
    if (retiring) return { cause: "retired", reason: `overlay ${retiring} retires it`, pr: retiring };
    if (deletion) {
      const where = deletion.pr ? `PR ${deletion.pr}` : `commit ${deletion.commit.slice(0, 9)}`;
      return { cause: "deleted", reason: `main deleted the key in ${where}`, pr: deletion.pr };
    }
    const skipped = decided.skipped.find(({ lane }) => lane === key)?.reason;
    if (last.overlay !== undefined) {
      const outcome = overlays.find((each) => each.outcome.pr === last.overlay)?.outcome;
      const onMain = skipped ? `main's version is not mirrored: ${skipped}` : "main has no such key";
      return {
        cause: "overlay-ended",
        reason: `overlay ${last.overlay} ${endOf(outcome)}, and ${onMain}`,
        pr: last.overlay,
      };
    }
    if (skipped) return { cause: "skipped", reason: skipped, pr: null };
    const reason = wentBack && !config ? "the pin went back to before the key" : "main no longer has the key";
    return { cause: "other", reason, pr: null };
  }

  const withdrawn = withdrawals.filter(({ lane }) => scope.has(lane));
  const gone = lanes.flatMap((lane) => {
    const last = previous.shown.get(lane.key);
    if (!last || shown.has(lane.key) || withdrawn.some((each) => each.lane === lane.key)) return [];
    return { lane: lane.key, ...causeOf(lane, last), run: null, points: pointCount(last.points) };
  });
  return [...gone, ...withdrawn].sort((a, b) => compareText(a.lane, b.lane));
}

function endOf(outcome: OverlayOutcome | undefined): string {
  if (outcome?.ended) return `was ${outcome.state}`;
  if (outcome?.lostTo) return `gave way to overlay ${outcome.lostTo}`;
  return outcome?.refusal ? "is refused as stale" : "no longer changes it";
}
