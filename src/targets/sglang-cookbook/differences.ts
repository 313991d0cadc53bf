// Sets apart the differences from the previous generator's files that are meant, or that a maintainer has accepted.
import { groupBy, unique } from "../../model/collections.ts";
import type { DifferenceRule } from "../../model/pipeline/targets.ts";
import { counted, printable } from "../../model/plain-text.ts";
import type { Change, Diff, LaneDiff } from "../../model/report.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { bullets, code, escapeText, section } from "../../report/markdown-text.ts";

export interface AcceptedDifference extends Pick<DifferenceRule, "id" | "reason"> {
  lane: string;
  /** Absent where the whole lane is accepted. */
  change?: Change;
}

/** Which differences between an output and the published files are accepted. */
export interface DifferencePolicy {
  rules: DifferenceRule[];
  /** The pages whose files this tool wrote. Every difference from them counts. */
  adopted?: string[];
  /** The published pages that the output does not have. */
  unexported?: string[];
  /** The published files are the diff's second side. */
  isReversed?: boolean;
}

const LEFT_ALONE = { id: "left-alone", reason: "The output has no such page, so the export leaves its file alone." };
const TITLE = "Set apart as intended or accepted";

/** No patterns set no condition. Otherwise there must be values, and each must match. */
function allMatch(patterns: string[] | undefined, values: (string | null)[]): boolean {
  const matches = (value: string | null): boolean =>
    value !== null && !!patterns?.some((pattern) => matchesWildcard(pattern, value));
  return !patterns || (values.length > 0 && values.every(matches));
}

function covers(rule: DifferenceRule, change: Change, { isReversed }: DifferencePolicy): boolean {
  const [published, ours] = isReversed ? [change.after, change.before] : [change.before, change.after];
  const way = (published === null && "added") || (ours === null && "removed") || "changed";
  return (
    (rule.kind ?? change.kind) === change.kind &&
    allMatch(rule.name, [change.name]) &&
    allMatch(rule.process, change.processes) &&
    allMatch(rule.variant, change.variants) &&
    allMatch(rule.change, [way]) &&
    allMatch(rule.published, [published]) &&
    allMatch(rule.ours, [ours])
  );
}

function isAboutWholeLanes({ id: _id, reason: _reason, lane: _lane, ...conditions }: DifferenceRule): boolean {
  return Object.keys(conditions).length === 0;
}

/** The lane under the kind that its remaining changes give it, if any remain. */
function reclassified(lane: LaneDiff): LaneDiff | undefined {
  if (lane.changes.length + lane.pointsAdded.length + lane.pointsRemoved.length > 0) return lane;
  if (lane.derivedChanges.length > 0) return { ...lane, kind: "derived-only" };
  return lane.provenanceChanges.length > 0 ? { ...lane, kind: "provenance-only" } : undefined;
}

function splitLane(lane: LaneDiff, policy: DifferencePolicy): { rest?: LaneDiff; accepted: AcceptedDifference[] } {
  if (policy.adopted?.includes(lane.page)) return { rest: lane, accepted: [] };
  const rules = policy.rules.filter((rule) => allMatch(rule.lane, [lane.lane]));
  const whole = policy.unexported?.includes(lane.page) ? LEFT_ALONE : rules.find(isAboutWholeLanes);
  if (whole) return { accepted: [{ id: whole.id, reason: whole.reason, lane: lane.lane }] };
  const accepted: AcceptedDifference[] = [];
  const remaining = (changes: Change[]): Change[] =>
    changes.filter((change) => {
      const rule = rules.find((each) => covers(each, change, policy));
      if (rule) accepted.push({ id: rule.id, reason: rule.reason, lane: lane.lane, change });
      return !rule;
    });
  const rest = reclassified({
    ...lane,
    changes: remaining(lane.changes),
    derivedChanges: remaining(lane.derivedChanges),
    provenanceChanges: remaining(lane.provenanceChanges),
  });
  return { rest, accepted };
}

/** The diff's counts of command sets stay as they are, since those commands do differ. */
export function setApart(diff: Diff, policy: DifferencePolicy): { diff: Diff; accepted: AcceptedDifference[] } {
  const parts = diff.lanes.map((lane) => splitLane(lane, policy));
  return {
    diff: { ...diff, lanes: parts.flatMap(({ rest }) => rest ?? []) },
    accepted: parts.flatMap(({ accepted }) => accepted),
  };
}

function summaryOf(accepted: AcceptedDifference[]): { id: string; text: string }[] {
  return Array.from(
    groupBy(accepted, ({ id }) => id),
    ([id, group]) => {
      const lanes = counted(unique(group.map(({ lane }) => lane)).length, "lane");
      return {
        id,
        text: `${group[0].reason} (${group[0].change ? `${counted(group.length, "change")} in ${lanes}` : lanes})`,
      };
    },
  );
}

export function acceptedText(accepted: AcceptedDifference[]): string {
  if (accepted.length === 0) return "";
  const lines = summaryOf(accepted).map(({ id, text }) => `  ${id}: ${printable(text)}\n`);
  return `\n${TITLE}, though the counts above include them:\n${lines.join("")}`;
}

export function acceptedMarkdown(accepted: AcceptedDifference[]): string {
  const items = summaryOf(accepted).map(({ id, text }) => `${code(id)}: ${escapeText(text)}`);
  return items.length > 0 ? `\n${section(TITLE, bullets(items))}\n` : "";
}
