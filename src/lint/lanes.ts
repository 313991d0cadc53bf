import { hasSameInputs, isSameLane } from "../lanes/compare.ts";
import type { Upstream } from "../lanes/pin.ts";
import { laneInputs } from "../lanes/reader.ts";
import { ascending, canonicalJson, groupBy, unique, uniqueBy } from "../model/collections.ts";
import { atMost } from "../model/plain-text.ts";
import { attempt, type Result, valueIfOk } from "../model/result.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import { recipeReference, usesRecipe } from "../upstream/recipe/files.ts";
import { readVariants } from "../upstream/recipe.ts";
import {
  findingAt,
  isInForce,
  joinResults,
  type LintFinding,
  type LintRemark,
  type LintResults,
  type ReviewedChange,
} from "./change.ts";
import { masterLine, placeText } from "./lines.ts";
import { doubt, type Observation, type ReviewedLane, type ReviewedPoint, type RowRecipe } from "./rule.ts";
import { LANE_RULES } from "./rules/index.ts";

type CodedObservation = Observation & { code: string };
type CodedFault = Extract<CodedObservation, { verdict: "failed" }>;

/** The lanes of the reader's scenario whose key or own files the change edits, and those that it names. */
export async function lintedKeys({ base, head, entries }: ReviewedChange, upstream: Upstream): Promise<string[]> {
  const named = entries.flatMap((entry) => entry.patterns);
  const { keys } = await upstream.reader.masterAt(head.commit);
  const isLinted = await Promise.all(
    keys.map(
      async (key) => named.includes(key) || !(await hasSameInputs(upstream, key, base.commit, head.commit, "own")),
    ),
  );
  return keys.filter((_, index) => isLinted[index]);
}

export async function lintLane(change: ReviewedChange, upstream: Upstream, key: string): Promise<LintResults> {
  const { base, head, entries } = change;
  const read = await readLane(change, upstream, head, key);
  if (!read.ok) {
    if (!read.submittersFault) return joinResults([{ unchecked: [{ subject: key, reason: read.reason }] }]);
    const fix = "Correct the key in the master config.";
    return joinResults([{ findings: [{ code: "lane-invalid", lane: key, message: `${read.reason}.`, fix }] }]);
  }
  const lane = read.value;
  const seen = await observe(lane);
  const faults = faultsAmong(seen);
  const atBase = faults.length > 0 ? valueIfOk(await readLane(change, upstream, base, key)) : undefined;
  const old = new Set(faultsAmong(atBase ? await observe(atBase) : []).map(identityOf));
  const isNamed = entries.some(({ patterns }) => patterns.some((pattern) => matchesWildcard(pattern, key)));
  const isUnnamed = !isNamed && !(await isSameLane(upstream, key, base.commit, head.commit));
  const remarks = (wanted: Observation["verdict"]): LintRemark[] =>
    uniqueBy(seen, ({ text }) => text)
      .filter(({ verdict }) => verdict === wanted)
      .map(({ code, text }) => ({ code, subject: key, reason: text }));
  const introduced = faults.filter((fault) => !old.has(identityOf(fault)));
  return {
    findings: [...(isUnnamed ? [await unnamedFinding(lane)] : []), ...findingsOf(key, introduced)],
    existing: findingsOf(
      key,
      faults.filter((fault) => !introduced.includes(fault)),
    ),
    unchecked: [...(lane.rendered.ok ? [] : [{ subject: key, reason: lane.rendered.reason }]), ...remarks("unchecked")],
    passed: remarks("passed"),
  };
}

function readLane(
  { pr, day, facts }: ReviewedChange,
  { reader }: Upstream,
  tree: Tree,
  key: string,
): Promise<Result<ReviewedLane>> {
  return attempt(async () => {
    const config = (await reader.masterAt(tree.commit)).lane(key);
    const rendered = await attempt(() => reader.renderLane(tree.commit, key));
    const points = config.rows.flatMap((row): ReviewedPoint[] => {
      if (!rendered.ok) return [];
      const { engine, points } = rendered.value;
      return points.filter((point) => point.row === row.index).map((point) => ({ ...point, row, engine }));
    });
    const [recipes, { own }] = await Promise.all([recipesOf(tree, config, points), laneInputs(tree, config)]);
    return { pr, day, facts, tree, config, rendered, points, recipes, ownFiles: own };
  });
}

/** A row that selects one variant needs no render, so these rules also reach engines that are not modelled. */
async function recipesOf(tree: Tree, lane: LaneConfig, points: ReviewedPoint[]): Promise<RowRecipe[]> {
  const perRow = lane.rows
    .filter((row) => usesRecipe(lane, row))
    .map((row) =>
      attempt(async () => {
        const reference = recipeReference(tree, lane, row);
        const variants = await readVariants(tree, lane, row, reference);
        const run = points.filter((point) => point.row === row).map(({ source }) => source.override);
        return variants
          .filter(({ name }) => variants.length === 1 || run.includes(name))
          .map((variant) => ({ ...variant, path: reference.path, row }));
      }),
    );
  return (await Promise.all(perRow)).flatMap((result) => valueIfOk(result) ?? []);
}

async function observe(lane: ReviewedLane): Promise<CodedObservation[]> {
  const perRule = LANE_RULES.filter(({ code }) => isInForce(code, lane)).map(async (rule) => {
    const seen = await attempt(() => rule.observe(lane));
    return (seen.ok ? seen.value : [doubt(`${seen.reason}.`)]).map((each) => ({ ...each, code: rule.code }));
  });
  return (await Promise.all(perRule)).flat();
}

function faultsAmong(seen: CodedObservation[]): CodedFault[] {
  return seen.filter((each) => each.verdict === "failed");
}

/** A fault is main's if main has it on a row of the same shape, whatever its line and its concurrencies. */
function identityOf({ code, text, row }: CodedFault): string {
  return canonicalJson([code, text, row?.declared]);
}

/** One finding for each thing that is wrong, with every concurrency and line that has it. */
function findingsOf(lane: string, faults: CodedFault[]): LintFinding[] {
  return [...groupBy(faults, ({ code, text }) => `${code} ${text}`).values()].map((same) => {
    const [{ code, text, fix, at }] = same;
    const concs = ascending(unique(same.flatMap((fault) => fault.concs ?? [])));
    const others = uniqueBy(same, (fault) => placeText(fault.at))
      .slice(1)
      .map((fault) => (fault.at.file === at.file ? `line ${fault.at.line}` : placeText(fault.at)));
    const said =
      concs.length > 0
        ? `At concurrency ${concs.join(", ")}, ${text.replace(/^(The|A) /, (word) => word.toLowerCase())}`
        : text;
    return findingAt(at, {
      code,
      lane,
      fix,
      message: others.length > 0 ? `${said} Also at ${atMost(others, 8)}.` : said,
    });
  });
}

async function unnamedFinding(lane: ReviewedLane): Promise<LintFinding> {
  return findingAt(await masterLine(lane), {
    code: "changelog-missing",
    lane: lane.config.key,
    message: "The pull request changes this lane, and no new changelog entry names it, so it will not be measured.",
    fix: "Add the key to the config-keys of a new entry in perf-changelog.yaml.",
  });
}
