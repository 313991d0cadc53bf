import { groupBy, unique } from "../model/collections.ts";
import { pointCount } from "../model/lanes.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { counted, few } from "../model/plain-text.ts";
import type { LaneDiff, Report, ReportedFinding } from "../model/report.ts";
import { heldDigest, hiddenDigest, outcomeDigest, refusalDigest, settingDigest, skipDigest } from "./concerns.ts";
import { pullOf } from "./lane-cause.ts";
import { lossesOf } from "./losses.ts";
import { hiddenPointsOf, isRefused } from "./overlay-text.ts";
import { regressionsOf } from "./performance-text.ts";
import { groupByCause } from "./skip-causes.ts";
import { capitalized, sentence } from "./wording.ts";

/** Something that a reviewer must act on. Its text is plain, with `code` in backticks, and untrusted. */
export interface Decision {
  text: string;
  lanes: string[];
  /** The base's report did not have it. */
  isNew: boolean;
}

/** A longer message of a finding or of a held lane is left to its section. */
const MAX_MESSAGE = 300;

/** The new ones come first. */
export function decisionsOf(report: Report): Decision[] {
  const kinds = [losses, hiddenPoints, regressions, refusals, conflicts, heldLanes, skipCauses, findings, newSettings];
  return kinds
    .flatMap((kind) => kind(report))
    .map((decision) => ({ ...decision, text: sentence(decision.text) }))
    .sort((a, b) => Number(b.isNew) - Number(a.isNew));
}

function isUnknown({ base }: Report, digest: string): boolean {
  return !base.known.includes(digest);
}

/** The items in two groups, so that one new item does not bring the known ones back. */
function byNewness<Item>(report: Report, items: Item[], digestOf: (item: Item) => string): [boolean, Item[]][] {
  return [...groupBy(items, (item) => isUnknown(report, digestOf(item)))];
}

function keysOf(items: { lane: string }[]): string[] {
  return unique(items.flatMap(({ lane }) => lane || []));
}

function aboutLanes(report: Report, text: string, lanes: LaneDiff[]): Decision {
  return { text, lanes: keysOf(lanes), isNew: lanes.some((lane) => isUnknown(report, outcomeDigest(lane))) };
}

function losses(report: Report): Decision[] {
  return lossesOf(report.diff.lanes).map(({ text, lanes }) => aboutLanes(report, text, lanes));
}

/** Without the lanes that are told as a loss already. */
function hiddenPoints(report: Report): Decision[] {
  const told = keysOf(lossesOf(report.diff.lanes).flatMap(({ lanes }) => lanes));
  const untold = hiddenPointsOf(report.overlays).filter(({ lane }) => !told.includes(lane));
  return byNewness(report, untold, hiddenDigest).map(([isNew, hidden]) => {
    const pulls = unique(hidden.map(({ overlay }) => `PR ${overlay}`));
    const count = counted(pointCount(hidden), "concurrency", "concurrencies");
    const text = `${few(pulls, 8)} ${pulls.length === 1 ? "hides" : "hide"} main's verified points at ${count} behind points that are not yet measured. Publish now, or wait for a \`/use\` run.`;
    return { text, lanes: keysOf(hidden), isNew };
  });
}

function regressions(report: Report): Decision[] {
  const { regressionPercent: percent, diff } = report;
  return diff.lanes.flatMap((lane) => {
    const fallen = lane.performance && percent !== undefined ? regressionsOf(lane.performance, percent) : [];
    const pr = pullOf(lane);
    const text = `${pr ? `With PR ${pr}, performance` : "Performance"} falls by more than ${percent}%: ${fallen.join(", ")}`;
    return fallen.length > 0 ? aboutLanes(report, text, [lane]) : [];
  });
}

/** Nobody asked for a discovered pull request, so one that is stale is only a row of the overlay table. */
function refusals(report: Report): Decision[] {
  return report.overlays
    .filter((overlay) => isRefused(overlay) && !(overlay.discovered && (overlay.lostTo || overlay.stale.length > 0)))
    .map((overlay) => ({
      text: refusalText(overlay),
      lanes: overlay.stale,
      isNew: isUnknown(report, refusalDigest(overlay)),
    }));
}

function refusalText({ pr, unread, stale, refusal = "" }: OverlayOutcome): string {
  if (stale.length > 0)
    return `PR ${pr} is refused as stale: main has since changed its lanes. Ask its author to merge main.`;
  return `PR ${pr} ${unread ? "could not be read" : "is refused"}. ${capitalized(refusal)}`;
}

/** The discovered pull requests that lost their lanes to another. */
function conflicts(report: Report): Decision[] {
  const all = report.overlays.filter((overlay) => isRefused(overlay) && overlay.discovered && overlay.lostTo);
  return byNewness(report, all, refusalDigest).map(([isNew, losers]) => {
    const contests = Array.from(
      groupBy(losers, ({ lostTo }) => lostTo),
      ([winner, group]) => `PR ${winner} is preferred to ${group.map(({ pr }) => `PR ${pr}`).join(", ")}`,
    );
    const text = `Pull requests change the same lanes: ${contests.join("; ")}. To prefer another, name it with \`--overlay\`.`;
    return { text, lanes: [], isNew };
  });
}

function heldLanes(report: Report): Decision[] {
  return byNewness(report, report.held, heldDigest).map(([isNew, held]) => {
    const reasons = groupByCause(held).map(({ text }) => capitalized(text));
    const reason = onlyShortOne(reasons) ?? 'See "Held at their last good data"';
    const text = `${counted(held.length, "lane is held at its", "lanes are held at their")} last good data, which may be out of date. ${reason}`;
    return { text, lanes: keysOf(held), isNew };
  });
}

/** Without those that are told already, as a loss or as a finding. */
function skipCauses(report: Report): Decision[] {
  if (report.base.pin === null) return [];
  const told = keysOf(
    report.skipped.filter(
      ({ lane, reason }) =>
        report.findings.some((each) => each.lane === lane && each.message === reason) ||
        report.diff.lanes.some((each) => each.lane === lane && each.departure?.reason.includes(reason)),
    ),
  );
  return groupByCause(report.skipped)
    .filter(({ first, cause, lanes }) => isUnknown(report, skipDigest({ kind: first.kind, cause, lanes })))
    .filter(({ lanes }) => !lanes.every((lane) => told.includes(lane)))
    .map(({ first, lanes }) => ({
      text: `A new cause keeps ${counted(lanes.length, "lane")} off the pages. ${capitalized(first.reason)}`,
      lanes,
      isNew: true,
    }));
}

function findings(report: Report): Decision[] {
  return Array.from(
    groupBy(report.findings, (finding) => finding.new),
    ([isNew, group]) => ({ text: findingsText(group), lanes: keysOf(group), isNew }),
  );
}

function findingsText(findings: ReportedFinding[]): string {
  const counts = Array.from(
    groupBy(findings, ({ code }) => code),
    ([code, group]) => `${group.length} \`${code}\``,
  );
  const messages = unique(findings.map(({ code, message }) => `\`${code}\`: ${message}`));
  return onlyShortOne(messages) ?? `Findings, listed below: ${counts.join(", ")}`;
}

function onlyShortOne([text = "", ...others]: string[]): string | undefined {
  return others.length === 0 && text.length <= MAX_MESSAGE ? text : undefined;
}

function newSettings(report: Report): Decision[] {
  return byNewness(report, report.newSettings, settingDigest).map(([isNew, settings]) => {
    const names = settings.map(({ name }) => `\`${name}\``);
    const count = counted(names.length, "setting that no rule knows is", "settings that no rule knows are");
    const text = `${count} kept in the commands: ${few(names, 3)}. Keep or remove each with a rule in \`pipeline/settings.yaml\`.`;
    return { text, lanes: [], isNew };
  });
}
