import { groupBy, unique } from "../model/collections.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { counted, few } from "../model/plain-text.ts";
import type { LaneDiff, Report } from "../model/report.ts";
import { heldDigest, losesPoints, outcomeDigest, refusalDigest, skipDigest } from "./concerns.ts";
import { isRefused } from "./overlay-text.ts";
import { regressionsOf } from "./performance-text.ts";
import { sentence } from "./wording.ts";

/** Something that a reviewer must act on. Its text is plain, with `code` in backticks, and untrusted. */
export interface Decision {
  text: string;
  lanes: string[];
  /** The base's report did not have it. */
  isNew: boolean;
}

export function decisionsOf(report: Report): Decision[] {
  const kinds = [losses, regressions, refusals, conflicts, heldLanes, skipCauses, findings, hiddenPoints, newSettings];
  return kinds.flatMap((kind) => kind(report)).sort((a, b) => Number(b.isNew) - Number(a.isNew));
}

function decision({ base }: Report, text: string, lanes: string[] = [], digests: string[] = []): Decision {
  return { text: sentence(text), lanes, isNew: digests.some((digest) => !base.known.includes(digest)) };
}

function aboutLanes(report: Report, text: string, lanes: LaneDiff[]): Decision {
  const keys = lanes.map(({ lane }) => lane);
  return decision(report, text, keys, lanes.map(outcomeDigest));
}

/** The pull request that made a lane what it is now. */
function pullOf({ kind, departure, overlay, sources = [] }: LaneDiff): number | undefined {
  if (kind === "removed") return departure?.pr ?? undefined;
  return overlay ?? sources.find((source) => source.new)?.pr ?? undefined;
}

function endedOverlayOf({ overlay, provenanceChanges }: LaneDiff): string | undefined {
  return (overlay === undefined && provenanceChanges.find(({ name }) => name === "overlay")?.before) || undefined;
}

/** One decision for each cause. A replacement's gains count against what the lanes that it replaces lose. */
function losses(report: Report): Decision[] {
  const { lanes } = report.diff;
  return [...groupBy(lanes.filter(losesPoints), lossCause)].flatMap(([cause, group]) => {
    const heirs = lanes.filter(({ lane }) => group.some(({ replacedBy }) => replacedBy.includes(lane)));
    const total = (side: "before" | "after", what: "points" | "verified"): number =>
      unique([...group, ...heirs]).reduce((sum, { counts }) => sum + (counts?.[side][what] ?? 0), 0);
    const [had, has, verified] = [total("before", "points"), total("after", "points"), total("before", "verified")];
    const lost = verified - total("after", "verified");
    const gone = group.filter(({ kind, replacedBy }) => kind === "removed" && replacedBy.length === 0).length;
    const effects = [
      gone > 0 && `${counted(gone, "lane leaves its page", "lanes leave their pages")} with no replacement`,
      lost > 0 && `${lost} of ${counted(verified, "verified point")} ${lost === 1 ? "is" : "are"} lost`,
      has > 0 &&
        has < had &&
        `${counted(has, "point is", "points are")} left${had - has === lost ? "" : ` of ${had}, ${had - has} fewer`}`,
    ].filter(Boolean);
    const isWithdrawn = group.some(({ departure }) => departure?.cause === "withdrawn");
    if (gone === 0 && lost <= 0 && !isWithdrawn) return [];
    const waits = group.some(({ kind, sources }) => kind !== "removed" && sources?.some(isUnmeasured));
    const advice = waits ? " Publish its unmeasured points, or wait for its `/use` run." : "";
    return aboutLanes(
      report,
      `${cause}${cause.includes(":") ? ". So" : ":"} ${effects.join("; ") || "the points fall back to an older run"}.${advice}`,
      group,
    );
  });
}

function isUnmeasured({ status }: { status: string }): boolean {
  return status === "in-progress";
}

function lossCause(lane: LaneDiff): string {
  if (lane.departure) return capitalized(lane.departure.reason).replace(/^Overlay (?=\d)/, "PR ");
  const [pr, ended] = [pullOf(lane), endedOverlayOf(lane)];
  if (ended && Number(ended) !== pr) return `PR ${ended} is no longer overlaid`;
  return pr ? `PR ${pr}` : "In this sync";
}

function regressions(report: Report): Decision[] {
  const { regressionPercent: percent, diff } = report;
  return diff.lanes.flatMap((lane) => {
    const fallen = lane.performance && percent !== undefined ? regressionsOf(lane.performance, percent) : [];
    const pr = pullOf(lane);
    const text = `${pr ? `With PR ${pr}, a lane` : "A lane"} falls by more than ${percent}%: ${fallen.join(", ")}`;
    return fallen.length > 0 ? aboutLanes(report, text, [lane]) : [];
  });
}

/** Nobody asked for a discovered pull request, so one that is stale is only a row of the overlay table. */
function refusals(report: Report): Decision[] {
  return report.overlays
    .filter((overlay) => isRefused(overlay) && !(overlay.discovered && (overlay.lostTo || overlay.stale.length > 0)))
    .map((overlay) => decision(report, refusalText(overlay), overlay.stale, [refusalDigest(overlay)]));
}

function refusalText({ pr, unread, stale, refusal = "" }: OverlayOutcome): string {
  if (stale.length > 0)
    return `PR ${pr} is refused as stale: main has since changed its lanes. Ask its author to merge main.`;
  return `PR ${pr} ${unread ? "could not be read" : "is refused"}. ${capitalized(refusal)}`;
}

/** The discovered pull requests that lost their lanes to another. */
function conflicts(report: Report): Decision[] {
  const losers = report.overlays.filter((overlay) => isRefused(overlay) && overlay.discovered && overlay.lostTo);
  if (losers.length === 0) return [];
  const contests = Array.from(
    groupBy(losers, ({ lostTo }) => lostTo),
    ([winner, group]) => `PR ${winner} is shown in place of ${group.map(({ pr }) => `PR ${pr}`).join(", ")}`,
  );
  const text = `Pull requests change the same lanes: ${contests.join("; ")}. To prefer another, name it with \`--overlay\`.`;
  return [decision(report, text, [], losers.map(refusalDigest))];
}

function heldLanes(report: Report): Decision[] {
  const { held } = report;
  if (held.length === 0) return [];
  const text = `${counted(held.length, "lane is held at its", "lanes are held at their")} last good data, which may be out of date`;
  const lanes = held.map(({ lane }) => lane);
  return [decision(report, text, lanes, held.map(heldDigest))];
}

/** Without those that are told already, as a loss or as a finding. */
function skipCauses(report: Report): Decision[] {
  if (report.base.pin === null) return [];
  const told = report.skipped
    .filter(
      ({ lane, reason }) =>
        report.findings.some((each) => each.lane === lane && each.message === reason) ||
        report.diff.lanes.some((each) => each.lane === lane && each.departure?.reason.includes(reason)),
    )
    .map(({ lane }) => lane);
  return (report.skipCauses ?? [])
    .filter(({ lanes }) => !lanes.every((lane) => told.includes(lane)))
    .map((cause) => {
      const text = report.skipped.find(({ lane }) => lane === cause.lanes[0])?.reason ?? cause.cause;
      const cost = counted(cause.lanes.length, "lane");
      return decision(report, `A new cause keeps ${cost} off the pages. ${capitalized(text)}`, cause.lanes, [
        skipDigest(cause),
      ]);
    })
    .filter(({ isNew }) => isNew);
}

function findings(report: Report): Decision[] {
  const [fresh = [], old = []] = [true, false].map((isNew) => report.findings.filter((each) => each.new === isNew));
  const lanesOf = (group: { lane: string }[]): string[] => unique(group.flatMap(({ lane }) => lane || []));
  const decisions = Array.from(
    groupBy(fresh, ({ code }) => code),
    ([code, group]): Decision => {
      const [message = "", ...others] = unique(group.map((finding) => finding.message));
      const isShort = others.length === 0 && message.length <= MAX_MESSAGE;
      const text = isShort
        ? `\`${code}\`: ${message}`
        : `${counted(group.length, `\`${code}\` finding`)}, listed below`;
      return { text: sentence(text), lanes: lanesOf(group), isNew: true };
    },
  );
  const open = Array.from(
    groupBy(old, ({ code }) => code),
    ([code, group]) => counted(group.length, `\`${code}\` finding`),
  );
  return open.length > 0 ? [...decisions, decision(report, `Still open: ${open.join(", ")}`, lanesOf(old))] : decisions;
}

const MAX_MESSAGE = 300;

/** What overlays hid already at the base, or hide in a first sync. The rest is among the losses. */
function hiddenPoints(report: Report): Decision[] {
  const told = report.diff.lanes.filter(losesPoints).map(({ lane }) => lane);
  const hidden = report.overlays
    .filter(({ applied }) => applied)
    .flatMap(({ pr, hides }) => hides.filter(({ lane }) => !told.includes(lane)).map((each) => ({ ...each, by: pr })));
  const pulls = unique(hidden.map(({ by }) => `PR ${by}`));
  if (pulls.length === 0) return [];
  const points = counted(hidden.flatMap(({ concs }) => concs).length, "verified point");
  const text = `${few(pulls, 8)} ${pulls.length === 1 ? "hides" : "hide"} ${points} of main behind points that are not yet measured. Publish now, or wait for a \`/use\` run.`;
  return [decision(report, text, unique(hidden.map(({ lane }) => lane)))];
}

function newSettings(report: Report): Decision[] {
  const names = report.newSettings.map(({ name }) => `\`${name}\``);
  if (names.length === 0) return [];
  const count = counted(names.length, "setting that no rule knows is", "settings that no rule knows are");
  const text = `${count} kept in the commands: ${few(names, 3)}. Keep or remove each with a rule in \`pipeline/settings.yaml\`.`;
  return [decision(report, text)];
}

function capitalized(text: string): string {
  return text.replace(/^[a-z]+[ :]/, (word) => `${word.charAt(0).toUpperCase()}${word.slice(1)}`);
}
