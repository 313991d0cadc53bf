import { groupBy } from "../model/collections.ts";
import { counted, rangeText } from "../model/plain-text.ts";
import type { Change, Diff, LaneDiff, PageDiff, PointGroup } from "../model/report.ts";
import {
  blocks,
  bullets,
  code,
  commitLink,
  escapeText,
  FOLD_ABOVE,
  folded,
  foldedIfLong,
  pullLink,
  runLink,
  section,
  table,
} from "./markdown-text.ts";
import { placeText, pointsText, scopeText, shownValues } from "./wording.ts";

/** The diff as sections of a pull request's body. */
export function diffMarkdown({ pages, commandSets, lanes }: Diff, repoUrl: string): string {
  const tallies = Object.entries({ Submitted: commandSets.submitted, "Derived, not run": commandSets.derived }).map(
    ([title, { identical, changed, added, removed }]) => [title, ...[identical, changed, added, removed].map(String)],
  );
  const isFirst = pages.every(({ before }) => before === null);
  return blocks(
    section(
      "Pages",
      table(
        ["Page", "Lanes", "Deployments", "Points", "Hardware"],
        pages.map((page) => pageRow(page, isFirst)),
      ),
      table(["Command sets", "Identical", "Changed", "Added", "Removed"], tallies),
    ),
    ...[changedLanes, replacedLanes, addedLanes, removedLanes, quietLanes].map((part) => part(lanes, repoUrl)),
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
    const titles = group.map((lane) => laneTitle(lane, repoUrl));
    if (group.length === 1) return blocks(`#### ${titles.join()}`, body);
    return blocks(
      `#### The same in ${group.length} lanes`,
      foldedIfLong(titles.length, "The lanes", titles.join(", ")),
      body,
    );
  });
  return section("Changed lanes", ...entries);
}

function changedBody(lane: LaneDiff, repoUrl: string): string {
  const notes = [...pointNotes("added", lane.pointsAdded), ...pointNotes("removed", lane.pointsRemoved)];
  return blocks(
    bullets(notes),
    foldedChangeTable([...statusChanges(lane), ...lane.changes], repoUrl),
    folded(
      `${counted(lane.derivedChanges.length, "more change")} in derived command sets`,
      changeTable(lane.derivedChanges, repoUrl),
    ),
  );
}

/** New commands always come with a new run, so of their provenance only a change of status gets a row. */
function statusChanges({ provenanceChanges }: LaneDiff): Change[] {
  return provenanceChanges.filter(({ name }) => name === "status");
}

function pointNotes(verb: string, groups: PointGroup[]): string[] {
  return groups.map((group) => `${group.whole ? "Deployment" : "Points"} ${verb}: ${escapeText(pointsText([group]))}`);
}

/** Each retired key beside the keys that stand in for it, with what differs at the points that they share. */
function replacedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const retired = lanes.filter(({ replacedBy }) => replacedBy.length > 0);
  const entries = [...groupBy(retired, ({ replacedBy }) => replacedBy.join("\n")).values()].map((group) => {
    const heirs = lanes.filter(({ lane }) => group[0].replacedBy.includes(lane));
    const rows = [
      ...group.map((lane) => ["Retired", ...laneCells(lane, lane.pointsRemoved, repoUrl)]),
      ...heirs.map((lane) => [lane.kind === "added" ? "New" : "Gains", ...laneCells(lane, lane.pointsAdded, repoUrl)]),
    ];
    const differences = heirs
      .filter(({ kind, changes }) => kind === "added" && changes.length > 0)
      .map((lane) =>
        blocks(`${code(lane.lane)}, at the points that it takes over:`, foldedChangeTable(lane.changes, repoUrl)),
      );
    return blocks(table(["", "Lane", "Points", "Image"], rows), ...differences);
  });
  return section("Replaced lanes", ...entries);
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

function laneTitle({ lane, kind, overlay }: LaneDiff, repoUrl: string): string {
  return overlay && kind !== "removed" ? `${code(lane)} (${pullLink(repoUrl, overlay)})` : code(lane);
}

/** Lanes whose submitted launches are as they were. Folded, so that they never drown the others. */
function quietLanes(lanes: LaneDiff[], repoUrl: string): string {
  const derived = lanes.filter(({ kind }) => kind === "derived-only");
  const provenance = lanes.filter(({ kind }) => kind === "provenance-only");
  return blocks(
    section(
      "Derived command sets only",
      folded(
        `${counted(derived.length, "lane")} with the same submitted launches`,
        grouped(derived, (lane) => [...statusChanges(lane), ...lane.derivedChanges], repoUrl),
      ),
    ),
    section(
      "Provenance only",
      folded(
        `${counted(provenance.length, "lane")} with the same commands`,
        grouped(provenance, (lane) => lane.provenanceChanges, repoUrl),
      ),
    ),
  );
}

function grouped(lanes: LaneDiff[], changesOf: (lane: LaneDiff) => Change[], repoUrl: string): string {
  const groups = groupBy(lanes, (lane) => changeTable(changesOf(lane), repoUrl));
  return blocks(
    ...[...groups].map(([changes, group]) => blocks(group.map(({ lane }) => code(lane)).join(", "), changes)),
  );
}

const MAX_OPEN_ROWS = 20;
const MAJOR = ["provenance", "image", "checkpoint", "deployment", "variant"];
const NAMED_BY_UPSTREAM = ["flag", "variable", "file"];

/** One row a change. A setting that changes differently by point is named once. */
function changeTable(changes: Change[], repoUrl: string): string {
  const rows = changes.map((change, index) => {
    const [subject, previous] = [subjectOf(change), changes[index - 1]];
    const name = previous && subjectOf(previous) === subject ? "" : subject;
    return [name, escapeText(placeText(change)), ...valueCells(change, repoUrl), escapeText(scopeText(change))];
  });
  return table(["Setting", "In", "Before", "After", "Points"], rows);
}

/** A long table shows what changed about the launch as a whole, and folds its settings. */
function foldedChangeTable(changes: Change[], repoUrl: string): string {
  if (changes.length <= MAX_OPEN_ROWS) return changeTable(changes, repoUrl);
  const major = changes.filter(({ kind }) => MAJOR.includes(kind)).slice(0, MAX_OPEN_ROWS);
  const rest = changes.filter((change) => !major.includes(change));
  const summary = counted(rest.length, major.length > 0 ? "more change" : "change");
  return blocks(changeTable(major, repoUrl), folded(summary, changeTable(rest, repoUrl)));
}

function subjectOf({ kind, name, path }: Change): string {
  const setting = NAMED_BY_UPSTREAM.includes(kind) ? code(name) : escapeText(name);
  return path ? `${setting} › ${code(path)}` : setting;
}

function valueCells(change: Change, repoUrl: string): string[] {
  const whole = [change.before, change.after];
  return shownValues(change).map((value, side) => {
    if (value === null) return "—";
    if (value === "") return change.kind === "flag" ? "set" : "empty";
    return (change.kind === "provenance" && provenanceLink(change.name, whole[side] ?? "", repoUrl)) || code(value);
  });
}

function provenanceLink(name: string, value: string, repoUrl: string): string | undefined {
  if (name === "commit") return commitLink(repoUrl, value);
  if (name === "run") return runLink(repoUrl, value);
  return name === "pr" || name === "overlay" ? pullLink(repoUrl, Number(value)) : undefined;
}
