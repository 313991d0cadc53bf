import { groupBy } from "../../model/collections.ts";
import { counted, rangeText } from "../../model/plain-text.ts";
import type { Change, LaneDiff, PointGroup } from "../../model/report.ts";
import {
  blocks,
  bullets,
  code,
  escapeText,
  FOLD_ABOVE,
  folded,
  foldedIfLong,
  section,
  table,
} from "../markdown-text.ts";
import { pointsText } from "../wording.ts";
import { changeTable, foldedChangeTable } from "./change-table.ts";
import { pullLink } from "./links.ts";

/** Lanes whose submitted launches or points differ. Those that changed in just the same way share an entry. */
export function changedLanes(lanes: LaneDiff[], repoUrl: string): string {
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

/** New commands come with a new run as a matter of course. Only a change of status is worth a row beside them. */
function statusChanges({ provenanceChanges }: LaneDiff): Change[] {
  return provenanceChanges.filter(({ name }) => name === "status");
}

function pointNotes(verb: string, groups: PointGroup[]): string[] {
  return groups.map((group) => `${group.whole ? "Deployment" : "Points"} ${verb}: ${escapeText(pointsText([group]))}`);
}

/** Each retired key beside the keys that stand in for it, with what differs at the points that they share. */
export function replacedLanes(lanes: LaneDiff[], repoUrl: string): string {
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

export function addedLanes(lanes: LaneDiff[], repoUrl: string): string {
  const added = lanes.filter(({ kind, replaces }) => kind === "added" && replaces.length === 0);
  return section("Added lanes", laneTable(added, repoUrl));
}

export function removedLanes(lanes: LaneDiff[], repoUrl: string): string {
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
export function quietLanes(lanes: LaneDiff[], repoUrl: string): string {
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
