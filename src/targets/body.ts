import { isOnlineCheck, offlineChecks } from "../checks/index.ts";
import { rulesCheck } from "../checks/rules.ts";
import { frozenPages, heldLanes, keepLanes } from "../model/lanes.ts";
import { commitUrl } from "../model/links.ts";
import type { CheckResult, OverlayOutcome } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { counted } from "../model/plain-text.ts";
import type { Diff, LaneDiff, Report } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import { buildReport, withCheckResults } from "../report/build-report.ts";
import { diffOutputs, withDeparture } from "../report/diff.ts";
import { reportForLanes } from "../report/for-lanes.ts";
import { causeText } from "../report/lane-cause.ts";
import { reportSections } from "../report/markdown.ts";
import {
  blocks,
  bullets,
  code,
  escapeText,
  foldedIfLong,
  lanesByReason,
  link,
  linkedText,
  section,
} from "../report/markdown-text.ts";
import { newSettingsSection } from "./new-settings.ts";
import type { ExportPlan } from "./target.ts";

interface BodyInput {
  target: string;
  /** The lanes that are exported. */
  output: Output;
  plan: ExportPlan;
  /** The workspace's, unless it was deleted. */
  report: Report | undefined;
  pipeline: Pipeline;
  /** Whether the target's filters take a lane, which may be one that is not in the output. */
  isOwn(key: string): boolean;
  /** The lanes and images of the workspace that are not the target's. */
  foreign: string[];
  /** The text of the target's files at the checkout's `HEAD`. */
  published: string;
}

/** The whole pull request, about the target's lanes alone. The long parts come last, since a long body loses its end. */
export function pullRequestBody(exported: BodyInput): string {
  const { target, plan, foreign } = exported;
  const output = keepLanes(exported.output, ({ key }) => !isLeftOut(key, plan));
  const input = { ...exported, output };
  const report = ownReport(input);
  const sections = reportSections(report);
  const pin = link(escapeText(output.pin.slice(0, 8)), commitUrl(output.repoUrl, output.pin));
  const validators = bullets(plan.validators.map((each) => `[ ] ${code(each)}`));
  const stored = storedResults(input).map(({ name }) => escapeText(name));
  const body = blocks(
    sections.invented,
    `The AgentX launches of InferenceX at ${pin}, written by ${code(`agentx-mirror export ${target}`)}.`,
    plan.diff ? sections.summary : section("Summary", plan.summary || "No lane changes."),
    sections.decisions,
    sections.overlays,
    section("Not exported", bullets(lanesByReason(plan.refused))),
    sections.hiddenPoints,
    sections.notMirrored,
    sections.findings,
    sections.validation,
    foreign.length > 0 && stored.length > 0 && `These counts may include lanes of other docs: ${stored.join(", ")}.`,
    validators && section("Validators", "The export does not run these:", validators),
    newSettingsSection(input, report.newSettings),
    plan.body,
    plan.diff
      ? blocks(sections.performance, sections.lanes, sections.pages, sections.stale, sections.provenance)
      : changedLanesSection(input),
  );
  return `${body}\n`;
}

function isLeftOut(key: string, { refused, omitted = [] }: ExportPlan): boolean {
  return omitted.includes(key) || refused.some(({ lane }) => lane === key);
}

/** The docs' reviewers have seen none of the workspace's reports, so nothing in this one is marked as new or old. */
function ownReport(input: BodyInput): Report {
  const { output, plan, pipeline, isOwn, foreign } = input;
  const synced = reportForLanes(input.report ?? emptyReport(output), isOwn);
  const isWritten = (key: string): boolean => key !== "" && isOwn(key) && !isLeftOut(key, plan);
  const written = reportForLanes(synced, isWritten);
  const isOwnText = (text: string): boolean =>
    !text.split(/[.:;]?(?:[\s,`()]+|$)/).some((word) => foreign.includes(word));
  const stored = storedResults(input);
  // Whether the workspace's rules are in use is nothing to the docs' reviewers.
  const checks = offlineChecks({ output, pipeline, rulesUsed: undefined })
    .filter(({ name }) => name !== rulesCheck.name)
    .map((check) => stored.find(({ name }) => name === check.name) ?? check)
    .map((check) => ({
      ...check,
      findings: check.findings.filter(({ lane }) => isWritten(lane)),
      unchecked: check.unchecked.filter(({ subject }) => isOwnText(subject)),
      remarks: check.remarks?.filter(isOwnText),
    }));
  const report: Report = {
    ...synced,
    base: { ...synced.base, pin: null, known: [] },
    overlays: synced.overlays.filter(concernsDocs).map((overlay) => ({
      ...overlay,
      pages: overlay.pages.filter((id) => output.pages.some((page) => page.id === id)),
      remarks: overlay.remarks.filter(isOwnText),
    })),
    held: heldLanes(output),
    frozen: frozenPages(output),
    newSettings: written.newSettings,
    findings: written.findings.filter(({ lane }) => lane).map((finding) => ({ ...finding, new: true })),
    checks: [],
    // The sync's diff is against the workspace's base, which the docs may never have held.
    diff: plan.diff ? withCauses(plan.diff, synced) : { ...synced.diff, lanes: [] },
  };
  return withCheckResults(report, checks);
}

function emptyReport(output: Output): Report {
  const lists = { overlays: [], skipped: [], unmeasuredPoints: [], held: [], departures: [], newSettings: [] };
  const outcome = { gitOnly: false, ...lists, findings: [], checks: [], remarks: [] };
  return buildReport({ base: { label: "", output }, output, outcome });
}

/** The results that an export cannot make again for its own lanes, because they need a network or Docker. */
function storedResults({ report }: BodyInput): CheckResult[] {
  return (report?.checks ?? []).filter(({ name, notRun }) => notRun === undefined && isOnlineCheck(name));
}

/** An overlay without lanes changes no docs, unless it could not be read and so may have some. */
function concernsDocs({ added, changed, retired, stale, alreadyOnMain, unread }: OverlayOutcome): boolean {
  return unread === true || [added, changed, retired, stale, alreadyOnMain].some((lanes) => lanes.length > 0);
}

/** Docs hold neither why a lane left nor its metrics. The sync's figures apply if it saw the same change of runs. */
function withCauses(diff: Diff, { departures = [], diff: ofSync }: Report): Diff {
  const runsOf = ({ provenanceChanges }: LaneDiff): unknown[] =>
    provenanceChanges.flatMap(({ name, before, after }) => (name === "run" ? [before, after] : []));
  const lanes = diff.lanes.map((lane) => {
    const synced = ofSync.lanes.find((each) => each.lane === lane.lane);
    const isSameChange = runsOf(lane).length > 0 && synced && sameData(runsOf(synced), runsOf(lane));
    return { ...withDeparture(lane, departures), performance: isSameChange ? synced.performance : undefined };
  });
  return { ...diff, lanes };
}

/** For docs that cannot be read back as lanes. The target's own sections say what changed in each. */
function changedLanesSection({ output, plan: { changedLanes }, report }: BodyInput): string {
  const kept = diffOutputs(
    undefined,
    keepLanes(output, ({ key }) => changedLanes.includes(key)),
  ).lanes;
  const items = changedLanes.map((key) => {
    const lane = kept.find((each) => each.lane === key);
    const reason = report?.departures?.find((each) => each.lane === key)?.reason;
    const text = lane ? `is written from ${causeText(lane)}` : ["is removed", reason].filter(Boolean).join(": ");
    return `${code(key)} ${linkedText(text, output.repoUrl)}.`;
  });
  return section("Changed lanes", foldedIfLong(items.length, counted(items.length, "lane"), bullets(items)));
}
