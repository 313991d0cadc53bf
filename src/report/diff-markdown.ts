import { groupBy } from "../model/collections.ts";
import { counted, rangeText } from "../model/plain-text.ts";
import type { Change, Diff, LaneDiff, PageDiff, PointGroup } from "../model/report.ts";
import { changeTable, foldedChangeTable, subjectOf, valueCells } from "./change-table.ts";
import { shownChanges } from "./compress.ts";
import { causeText } from "./lane-cause.ts";
import {
  blocks,
  bullets,
  code,
  escapeText,
  FOLD_ABOVE,
  folded,
  foldedIfLong,
  linkedText,
  section,
  table,
} from "./markdown-text.ts";
import { PERFORMANCE_HEADINGS, PERFORMANCE_METHOD, performanceCells } from "./performance-text.ts";
import { pointNotes } from "./point-moves.ts";
import { storyText, summaryOf } from "./summary.ts";
import { placeText, pointsText } from "./wording.ts";

/** The diff as sections of a pull request's body. */
export function diffMarkdown(diff: Diff, repoUrl: string): string {
  return blocks(
    summarySection(diff, repoUrl),
    performanceSection(diff),
    laneSections(diff, repoUrl),
    pagesSection(diff),
    provenanceSection(diff, repoUrl),
  );
}

const MAX_SUMMARY_LINES = 30;

export function summarySection(diff: Diff, repoUrl: string): string {
  const lines = summaryOf(diff).map((line) => {
    const story = linkedText(storyText(line), repoUrl);
    return `**${escapeText(line.subject)}**${line.cause && " "}${story}`;
  });
  const rest = lines.splice(MAX_SUMMARY_LINES);
  return section("Summary", bullets(lines), folded(`${rest.length} more`, bullets(rest)));
}

export function performanceSection({ lanes }: Diff): string {
  const rows = lanes.flatMap(({ lane, replacedBy, performance }) => {
    if (!performance) return [];
    const name = `${code(lane)}${replacedBy.length > 0 ? " and its replacement" : ""}`;
    return [[name, ...performanceCells(performance).map((lines) => lines.join("<br>"))]];
  });
  if (rows.length === 0) return "";
  return section("Performance", table(["Lane", ...PERFORMANCE_HEADINGS], rows), PERFORMANCE_METHOD);
}

/** What changed in each lane, with its pull request and run. */
export function laneSections({ lanes }: Diff, repoUrl: string): string {
  return blocks(
    ...[changedLanes, replacedLanes, addedLanes, removedLanes, quietLanes].map((part) => part(lanes, repoUrl)),
  );
}

export function pagesSection({ pages, commandSets }: Diff): string {
  const tallies = Object.entries({ Submitted: commandSets.submitted, "Derived, not run": commandSets.derived }).map(
    ([title, { identical, changed, added, removed }]) => [title, ...[identical, changed, added, removed].map(String)],
  );
  const isFirst = pages.every(({ before }) => before === null);
  const rows = pages.map((page) => pageRow(page, isFirst));
  return section(
    "Pages",
    table(["Page", "Lanes", "Deployments", "Points", "Hardware"], rows),
    table(["Command sets", "Identical", "Changed", "Added", "Removed"], tallies),
  );
}

function pageRow({ title, before, after }: PageDiff, isFirst: boolean): string[] {
  const counts = (["lanes", "deployments", "points"] as const).map((name) => {
    const count = after?.[name] ?? 0;
    return before && before[name] !== count ? `**${count}** (was ${before[name]})` : String(count);
  });
  const mark = [!after && " (removed)", !before && !isFirst && " (new)"].filter(Boolean).join("");
  return [`${escapeText(title)}${mark}`, ...counts, hardwareCell(before?.hardware, after?.hardware ?? [])];
}

function hardwareCell(before: string[] | undefined, after: string[]): string {
  const now = after.map((label) =>
    before && !before.includes(label) ? `**${escapeText(label)}** (new)` : escapeText(label),
  );
  const gone = (before ?? [])
    .filter((label) => !after.includes(label))
    .map((label) => `~~${escapeText(label)}~~ (gone)`);
  return [...now, ...gone].join(", ");
}

/** Lanes whose submitted launches or points differ. Those that changed in just the same way share an entry. */
function changedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const changed = lanes.filter(({ kind }) => kind === "changed");
  const entries = [...groupBy(changed, (lane) => changedBody(lane, repoUrl))].map(([body, group]) => {
    const [first] = group;
    if (group.length === 1) return blocks(`#### ${code(first.lane)}`, linkedText(causeText(first), repoUrl), body);
    const titles = bullets(group.map((lane) => laneTitle(lane, repoUrl)));
    return blocks(`#### The same in ${group.length} lanes`, foldedIfLong(group.length, "The lanes", titles), body);
  });
  return section("Changed lanes", ...entries);
}

function changedBody(lane: LaneDiff, repoUrl: string): string {
  const { derived } = shownChanges(lane);
  return blocks(
    launchChanges(lane, repoUrl),
    folded(`${counted(derived.length, "more change")} in derived command sets`, changeTable(derived, repoUrl)),
  );
}

function launchChanges(lane: LaneDiff, repoUrl: string): string {
  const { status, submitted } = shownChanges(lane);
  const notes = pointNotes(lane);
  const details = notes.map(({ point, changes }) => {
    const rows = changes.map((change) => [
      subjectOf(change),
      escapeText(placeText(change)),
      ...valueCells(change, repoUrl),
    ]);
    const differences = table(["Setting", "In", "There", "Here"], rows);
    return point && differences && blocks(escapeText(pointsText([point])), differences);
  });
  return blocks(
    bullets(notes.map(({ text }) => escapeText(text))),
    foldedChangeTable([...status, ...submitted], repoUrl),
    folded("The differences of the new points", blocks(...details)),
  );
}

/** Each removed lane beside those that stand in for it, with what differs. */
function replacedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const replaced = lanes.filter(({ replacedBy }) => replacedBy.length > 0);
  const entries = [...groupBy(replaced, ({ replacedBy }) => replacedBy.join("\n")).values()].map((group) => {
    const replacements = lanes.filter(({ lane }) => group[0].replacedBy.includes(lane));
    const rows = [
      ...group.map((lane) => [
        isRetired(lane) ? "Retired" : "Removed",
        ...laneCells(lane, lane.pointsRemoved, repoUrl),
      ]),
      ...replacements.map((lane) => [
        lane.kind === "added" ? "New" : "Gains",
        ...laneCells(lane, lane.pointsAdded, repoUrl),
      ]),
    ];
    const differences = replacements.map((lane) => {
      const body = lane.kind === "added" && launchChanges(lane, repoUrl);
      return body && blocks(`${code(lane.lane)}, against what it replaces:`, body);
    });
    return blocks(table(["", "Lane", "Points", "Image"], rows), ...differences);
  });
  return section("Replaced lanes", ...entries);
}

function isRetired({ departure }: LaneDiff): boolean {
  return departure?.cause === "deleted" || departure?.cause === "retired";
}

function addedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const added = lanes.filter(({ kind, replaces }) => kind === "added" && replaces.length === 0);
  return section("Added lanes", laneTable(added, repoUrl));
}

function removedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const removed = lanes.filter(({ kind, replacedBy }) => kind === "removed" && replacedBy.length === 0);
  return section("Removed lanes", laneTable(removed, repoUrl));
}

/** A long list, as in a first sync, is folded and only counts each lane's deployments. */
function laneTable(lanes: LaneDiff[], repoUrl: string): string {
  const groupsOf = (lane: LaneDiff): PointGroup[] => [...lane.pointsAdded, ...lane.pointsRemoved];
  if (lanes.length <= FOLD_ABOVE) {
    return table(
      ["Lane", "Points", "Image"],
      lanes.map((lane) => laneCells(lane, groupsOf(lane), repoUrl)),
    );
  }
  const rows = lanes.map((lane) => {
    const groups = groupsOf(lane);
    const concs = rangeText(groups.flatMap((group) => group.concs));
    return [laneTitle(lane, repoUrl), String(groups.length), concs, lane.images.map(code).join("<br>")];
  });
  return folded(counted(rows.length, "lane"), table(["Lane", "Deployments", "Concurrency", "Image"], rows));
}

function laneCells(lane: LaneDiff, groups: PointGroup[], repoUrl: string): string[] {
  const points = groups.map((group) => escapeText(pointsText([group])));
  return [laneTitle(lane, repoUrl), points.join("<br>"), lane.images.map(code).join("<br>")];
}

function laneTitle(lane: LaneDiff, repoUrl: string): string {
  const cause = causeText(lane);
  return cause ? `${code(lane.lane)} (${linkedText(cause, repoUrl)})` : code(lane.lane);
}

/** Lanes whose submitted launches are as they were. All but a change of status is folded, so as not to drown the rest. */
function quietLanes(lanes: LaneDiff[], repoUrl: string): string {
  const derived = lanes.filter(({ kind }) => kind === "derived-only");
  const quiet = lanes.filter(({ kind }) => kind === "derived-only" || kind === "provenance-only");
  return blocks(
    section("Changes of status", sharedTables(quiet, "status", repoUrl)),
    section(
      "Derived command sets only",
      folded(
        `${counted(derived.length, "lane")} with the same submitted launches`,
        sharedTables(derived, "derived", repoUrl),
      ),
    ),
  );
}

/** What a run brings with it. Where the run changes too, these are most of the text and tell a reviewer nothing. */
const OF_A_RUN = ["attempt", "date", "comment", "job", "measurements"];

/** Long and seldom read, so it comes last, where a body that is cut to fit loses it first. */
export function provenanceSection({ lanes }: Diff, repoUrl: string): string {
  const tables = sharedTables(lanes.map(withoutRunDetails), "provenance", repoUrl);
  const note = "The attempts, dates, comments, jobs and dashboard rows of a changed run are only in `report.json`.";
  return section("Provenance", folded("Runs, commits, recipes and removed settings", tables && blocks(tables, note)));
}

function withoutRunDetails(lane: LaneDiff): LaneDiff {
  const placesOf = ({ points }: Change): string[] =>
    points.flatMap(({ deployment, concs }) => concs.map((conc) => `${deployment} ${conc}`));
  const rerun = lane.provenanceChanges.filter(({ name }) => name === "run").flatMap(placesOf);
  const follows = (change: Change): boolean =>
    OF_A_RUN.includes(change.name) && placesOf(change).every((place) => rerun.includes(place));
  return { ...lane, provenanceChanges: lane.provenanceChanges.filter((change) => !follows(change)) };
}

/** One part of each lane's changes. Lanes with the same table share it. */
function sharedTables(lanes: LaneDiff[], part: "status" | "derived" | "provenance", repoUrl: string): string {
  const groups = groupBy(lanes, (lane) => changeTable(shownChanges(lane)[part], repoUrl));
  const namesOf = (group: LaneDiff[]): string =>
    part === "status"
      ? bullets(group.map((lane) => laneTitle(lane, repoUrl)))
      : group.map(({ lane }) => code(lane)).join(", ");
  return blocks(...[...groups].map(([changes, group]) => changes && blocks(namesOf(group), changes)));
}
