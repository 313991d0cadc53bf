import { posix } from "node:path";
import { topologyFindings } from "../checks/topology.ts";
import { hasSameInputs, isSameLane } from "../lanes/compare.ts";
import type { Upstream } from "../lanes/pin.ts";
import { requireWithinBudget } from "../lanes/pull-budget.ts";
import { laneInputs } from "../lanes/reader.ts";
import { unique, uniqueBy } from "../model/collections.ts";
import type { CheckResult, Finding } from "../model/outcome.ts";
import { attempt } from "../model/result.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import { recipeReference, usesRecipe } from "../upstream/recipe/files.ts";

export interface LaneLint extends Pick<CheckResult, "findings" | "unchecked"> {
  lanes: string[];
}

interface LintedChange {
  base: string;
  head: string;
  /** The key patterns of its new changelog entries. */
  patterns: string[];
}

/** A render fails for upstream's fault or for a limit of this tool, and only the first is the submitter's to fix. */
const OWN_LIMIT = /not (?:modelled|supported)|internal error|over the budget/;

/** Lints the lanes of the reader's scenario whose key or own files the pull request edits, and those that it names. */
export async function lintLanes(upstream: Upstream, change: LintedChange): Promise<LaneLint> {
  const { keys } = await upstream.reader.masterAt(change.head);
  const isEdited = async (key: string) => !(await hasSameInputs(upstream, key, change.base, change.head, "own"));
  const isLinted = await Promise.all(keys.map((key) => change.patterns.includes(key) || isEdited(key)));
  const linted = keys.filter((_, index) => isLinted[index]);
  const affordable = await attempt(() => requireWithinBudget(upstream, change.base, change.head, linted));
  if (!affordable.ok) {
    const { reason } = affordable;
    const fix = "Split the pull request, or shrink what its lanes launch.";
    const finding = { code: "over-budget", lane: "", message: `No lane was checked: ${reason}.`, fix };
    return { lanes: [], findings: [finding], unchecked: [{ subject: "every lane", reason }] };
  }
  const results = await Promise.all(linted.map((key) => lintLane(upstream, key, change)));
  return joinLints(results);
}

export function joinLints(lints: LaneLint[]): LaneLint {
  const findings = lints.flatMap((lint) => lint.findings);
  return {
    lanes: unique(lints.flatMap(({ lanes }) => lanes)),
    findings: uniqueBy(findings, JSON.stringify),
    unchecked: lints.flatMap(({ unchecked }) => unchecked),
  };
}

async function lintLane(upstream: Upstream, key: string, { base, head, patterns }: LintedChange): Promise<LaneLint> {
  const launches = await lintLaunches(upstream, key, head);
  const isNamed = patterns.some((pattern) => matchesWildcard(pattern, key));
  if (isNamed || (await isSameLane(upstream, key, base, head))) return launches;
  const unnamed = {
    code: "changelog-missing",
    lane: key,
    message: "The pull request changes this lane, and no new changelog entry names it, so it will not be measured.",
    fix: "Add the key to the config-keys of a new entry in perf-changelog.yaml.",
  };
  return { ...launches, findings: [unnamed, ...launches.findings] };
}

async function lintLaunches({ repository, reader }: Upstream, key: string, head: string): Promise<LaneLint> {
  const result = (findings: Finding[], unchecked: LaneLint["unchecked"] = []): LaneLint => ({
    lanes: [key],
    findings,
    unchecked,
  });
  const config = await attempt(async () => (await reader.masterAt(head)).lane(key));
  if (!config.ok) {
    return result([
      { code: "lane-invalid", lane: key, message: `${config.reason}.`, fix: "Correct the key in the master config." },
    ]);
  }
  const rendered = await attempt(() => reader.renderLane(head, key));
  if (rendered.ok) {
    const declaredAt = (row: number) => config.value.rows.find(({ index }) => index === row)?.declared ?? {};
    const points = rendered.value.points.map((point) => ({ ...point, declared: declaredAt(point.row) }));
    return result(topologyFindings(key, points, rendered.value.engine));
  }
  const fault = OWN_LIMIT.test(rendered.reason) ? undefined : await faultOf(await repository.tree(head), config.value);
  if (!fault) return result([], [{ subject: key, reason: rendered.reason }]);
  return result([{ ...fault, lane: key, message: `${rendered.reason}.` }]);
}

async function faultOf(tree: Tree, lane: LaneConfig): Promise<Pick<Finding, "code" | "fix"> | undefined> {
  const rows = lane.rows.filter((row) => usesRecipe(lane, row));
  if (rows.length === 0) {
    const hasScript = lane.multinode || (await laneInputs(tree, lane)).own.length > 0;
    return hasScript
      ? undefined
      : { code: "script-unresolved", fix: "Add the launch script that the key's fields name." };
  }
  // A CONFIG_FILE of a fixed-sequence lane often names a recipe in srt-slurm's own repository.
  const folders = await attempt(() => rows.map((row) => posix.dirname(recipeReference(tree, lane, row).path)));
  const isElsewhere =
    folders.ok &&
    rows.some((row, index) => row.sequence && !row.recipe && tree.list(folders.value[index] ?? "").length === 0);
  return isElsewhere
    ? undefined
    : { code: "recipe-unresolved", fix: "Correct the recipe, or the row that selects it." };
}
