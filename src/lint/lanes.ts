import { hasSameInputs, isSameLane } from "../lanes/compare.ts";
import type { Upstream } from "../lanes/pin.ts";
import { laneInputs } from "../lanes/reader.ts";
import { ascending, canonicalJson, groupBy, unique, uniqueBy } from "../model/collections.ts";
import { atMost } from "../model/plain-text.ts";
import { attempt, type Result, valueIfOk } from "../model/result.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { changelogPath } from "../upstream/changelog.ts";
import { layoutOf, masterConfigsIn } from "../upstream/layout.ts";
import { recipeReference, usesRecipe } from "../upstream/recipe/files.ts";
import { readVariants } from "../upstream/recipe.ts";
import {
  findingAt,
  isInForce,
  joinResults,
  type LintFinding,
  type LintRemark,
  type LintResults,
  namesKey,
  type ReviewedChange,
  scenarioOf,
} from "./change.ts";
import { type FileLine, keySlice, masterLine, placeText, syntaxErrorLine } from "./lines.ts";
import { doubt, type Fault, type Observation, type ReviewedLane, type ReviewedPoint, type RowRecipe } from "./rule.ts";
import { LANE_RULES } from "./rules/index.ts";

type CodedObservation = Observation & { code: string };
type CodedFault = Fault & { code: string };

const CANNOT_START = "It cannot start, so its launches were not checked.";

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
    const finding = { code: "lane-invalid", lane: key, message: `${read.reason}.`, fix: "Correct the key." };
    const unchecked = [{ subject: key, reason: CANNOT_START }];
    return joinResults([{ findings: [findingAt(await invalidKeyLine(head, key), finding)], unchecked }]);
  }
  const lane = read.value;
  const seen = await observe(lane);
  const faults = faultsAmong(seen);
  const atBase = faults.length > 0 ? valueIfOk(await readLane(change, upstream, base, key)) : undefined;
  const old = new Set(faultsAmong(atBase ? await observe(atBase) : []).map(identityOf));
  const isNamed = entries.some((entry) => namesKey(entry, key, scenarioOf(lane.config)));
  const isUnnamed =
    !isNamed && changelogPath(head) !== undefined && !(await isSameLane(upstream, key, base.commit, head.commit));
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
    unchecked: [...unrendered(lane, faults), ...remarks("unchecked")],
    passed: remarks("passed"),
  };
}

function unrendered({ config, rendered }: ReviewedLane, faults: CodedFault[]): LintRemark[] {
  if (rendered.ok) return [];
  const isReported = faults.some(({ code }) => code.endsWith("-unresolved"));
  return [{ subject: config.key, reason: isReported ? CANNOT_START : rendered.reason }];
}

async function invalidKeyLine(tree: Tree, key: string): Promise<FileLine> {
  const files = masterConfigsIn(tree, layoutOf(tree)).map(({ path }) => path);
  const texts = await Promise.all(files.map((file) => tree.read(file)));
  const masterConfig = files.findLast((_, index) => keySlice(texts[index] ?? "", key)) ?? files[0] ?? "";
  return (await syntaxErrorLine(tree, masterConfig, key)) ?? masterLine({ tree, config: { key, masterConfig } });
}

function readLane(
  { pr, day, facts, base }: ReviewedChange,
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
    return { pr, day, facts, base, tree, config, rendered, points, recipes, ownFiles: own };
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
function identityOf({ code, text, row, identity }: CodedFault): string {
  return canonicalJson([code, text, row?.declared, identity]);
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
    message: `This lane is new or changed, and no new changelog entry names it for ${scenarioOf(lane.config)}, so it will not be measured.`,
    fix: "Add the key to the config-keys of a new entry in perf-changelog.yaml.",
  });
}
