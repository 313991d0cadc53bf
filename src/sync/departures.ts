import type { Upstream } from "../lanes/pin.ts";
import { compareText } from "../model/collections.ts";
import { pointCount } from "../model/lanes.ts";
import type { Departure, OverlayOutcome } from "../model/outcome.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import type { LaneRecord } from "../model/snapshot.ts";
import type { Decisions } from "./decide.ts";
import type { Gathered, LaneVersions } from "./gather.ts";
import type { RenderedOverlay } from "./overlay.ts";
import { isOnPage } from "./previous.ts";

/** The commit of main that deleted a key. */
export interface Deletion {
  commit: string;
  pr: number | null;
}

/** Searches main's history since the last pin. Undefined where the key was not there either, or the pin went back. */
export async function deletionOf(
  { repository, reader, pin }: Upstream,
  key: string,
  lastPin: string,
): Promise<Deletion | undefined> {
  const has = async (commit: string): Promise<boolean> =>
    valueIfOk(await attempt(() => reader.masterAt(commit)))?.keys.includes(key) ?? true;
  const commits = await repository.mainlineSince(lastPin, pin);
  if (commits.length === 0 || !(await has(lastPin))) return undefined;
  let [low, high] = [0, commits.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await has(commits[middle]?.commit ?? pin)) low = middle + 1;
    else high = middle;
  }
  const { commit = pin, subject = "" } = commits[low] ?? {};
  const [, squashed, merged] = /\(#(\d+)\)\s*$|^Merge pull request #(\d+)/.exec(subject) ?? [];
  return { commit, pr: Number(squashed ?? merged) || null };
}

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
