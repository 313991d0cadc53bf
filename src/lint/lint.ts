import { requirePullHead, type Upstream } from "../lanes/pin.ts";
import { requireWithinBudget } from "../lanes/pull-budget.ts";
import { createLaneReader } from "../lanes/reader.ts";
import { branchPointOf } from "../lanes/three-way.ts";
import { unique, uniqueBy } from "../model/collections.ts";
import { UsageError } from "../model/errors.ts";
import { pullUrl } from "../model/links.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { counted } from "../model/plain-text.ts";
import { attempt } from "../model/result.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import type { WorkingCopy } from "../sources/working-copy.ts";
import { layoutOf, masterConfigsIn } from "../upstream/layout.ts";
import {
  EVERY_LANE,
  findingAt,
  joinResults,
  type LintFinding,
  type LintRemark,
  type LintResults,
  type NewEntry,
  type ReviewedChange,
} from "./change.ts";
import { lintChangelog } from "./changelog.ts";
import { type ChecklistItem, checklistOf } from "./checklist.ts";
import { type DocsCheckout, lintDocs } from "./docs.ts";
import { lintedKeys, lintLane } from "./lanes.ts";
import { syntaxErrorLine } from "./lines.ts";
import { CHANGE_RULES } from "./rules/index.ts";

export interface Lint extends Omit<LintResults, "passed"> {
  /** Absent for a working copy, unless it was given. */
  pr?: number;
  /** For a working copy, the commit that its edits are on. */
  head: string;
  base: string;
  local?: string;
  lanes: string[];
  checklist: ChecklistItem[];
}

interface LintOptions {
  docs?: DocsCheckout[];
}

interface LintRequest extends LintOptions {
  pr?: number;
  base: string;
  head: string;
  day: string;
}

/** What InferenceX's reviewers would send a pull request back for. It needs git alone. */
export async function lintPull(
  upstream: Upstream,
  pipeline: Pipeline,
  pr: number,
  options: LintOptions = {},
): Promise<Lint> {
  const { repository, pin } = upstream;
  const head = await requirePullHead(repository, pr);
  const base = await branchPointOf(upstream, head);
  if (!base || base === head) {
    const cause = base ? "is already part of" : "shares no history with";
    throw new UsageError(
      `Pull request ${pr} ${cause} ${pin.slice(0, 12)}. Give --ref a commit of main from before its merge.`,
    );
  }
  // No review can be earlier than either commit.
  const [, day = ""] = (await Promise.all([pin, head].map(repository.commitDay))).sort();
  return { pr, head, base, ...(await review(upstream, pipeline, { ...options, pr, base, head, day })) };
}

/** A working copy gets the same review, by today's rules. */
export async function lintWorkingCopy(
  { folder, repository, pin, base, head, edited }: WorkingCopy,
  pipeline: Pipeline,
  options: LintOptions & { pr?: number } = {},
): Promise<Lint> {
  const upstream = { repository, pin, reader: createLaneReader(repository, pipeline) };
  const request = { ...options, base, head: edited, day: new Date().toISOString().slice(0, 10) };
  return { pr: options.pr, head, base, local: folder, ...(await review(upstream, pipeline, request)) };
}

async function review(
  upstream: Upstream,
  pipeline: Pipeline,
  request: LintRequest,
): Promise<Omit<Lint, "pr" | "head" | "base">> {
  const lint = await attempt(() => runRules(upstream, pipeline, request));
  const { lanes, results } = lint.ok ? lint.value : { lanes: [], results: joinResults([]) };
  if (!lint.ok) {
    if (lint.submittersFault) results.findings.push(await unreadableFile(upstream, request.head, lint.reason));
    results.unchecked.push({ subject: EVERY_LANE, reason: lint.reason });
  }
  const once = <T>(items: T[]): T[] => uniqueBy(items, JSON.stringify);
  const { passed, ...shown } = {
    findings: once(results.findings),
    existing: once(results.existing),
    unchecked: once(results.unchecked),
    passed: once(results.passed),
  };
  const terms = { day: request.day, facts: pipeline.review, hasDocs: Boolean(request.docs?.length) };
  return { lanes, ...shown, checklist: checklistOf({ ...shown, passed }, terms) };
}

async function runRules(
  upstream: Upstream,
  pipeline: Pipeline,
  { pr, day, docs = [], ...commits }: LintRequest,
): Promise<{ lanes: string[]; results: LintResults }> {
  const { repository, reader } = upstream;
  const [base, head] = await Promise.all([repository.tree(commits.base), repository.tree(commits.head)]);
  const [atBase, atHead] = await Promise.all([reader.masterAt(base.commit), reader.masterAt(head.commit)]);
  const { entries, findings } = await lintChangelog(base, head, {
    link: { own: pr === undefined ? undefined : pullUrl(repoUrlOf(pipeline.upstream), pr) },
    keys: atHead.allKeys,
    deletedKeys: atBase.allKeys.filter((key) => !atHead.allKeys.includes(key)),
  });
  const scenarios = {
    "agentic-coding": upstream,
    "fixed-seq-len": { ...upstream, reader: createLaneReader(repository, pipeline, "fixed-seq-len") },
  };
  const change: ReviewedChange = { pr, day, facts: pipeline.review, scenarios, base, head, entries };
  const linted = await Promise.all(
    Object.values(scenarios).map(async (scenario) => ({ scenario, keys: await lintedKeys(change, scenario) })),
  );
  const affordable = await attempt(() =>
    Promise.all(linted.map(({ scenario, keys }) => requireWithinBudget(scenario, base.commit, head.commit, keys))),
  );
  if (!affordable.ok) return { lanes: [], results: joinResults([{ findings }, overBudget(affordable.reason)]) };
  const lanes = await Promise.all(
    linted.flatMap(({ scenario, keys }) => keys.map((key) => lintLane(change, scenario, key))),
  );
  const keys = unique(linted.flatMap((each) => each.keys));
  const whole = await Promise.all(CHANGE_RULES.map((rule) => rule(change)));
  const documented = docs.length > 0 ? await lintDocs(change, keys, docs, pipeline) : {};
  const unchecked = onlyByWildcard(entries, atHead.allKeys, keys);
  return { lanes: keys, results: joinResults([{ findings }, ...whole, ...lanes, { unchecked }, documented]) };
}

/** A change to a shared file can name hundreds of lanes with one `*`. */
function onlyByWildcard(entries: NewEntry[], keys: string[], linted: string[]): LintRemark[] {
  const wildcards = entries.flatMap(({ patterns }) => patterns).filter((pattern) => pattern.includes("*"));
  return wildcards.flatMap((subject) => {
    const { length } = keys.filter((key) => matchesWildcard(subject, key) && !linted.includes(key));
    const reason = `It names ${counted(length, "key")} whose own files are unchanged. Name a key in full to have it checked.`;
    return length > 0 ? [{ subject, reason }] : [];
  });
}

async function unreadableFile({ repository }: Upstream, head: string, reason: string): Promise<LintFinding> {
  const finding = { code: "file-unreadable", lane: "", message: `${reason}.`, fix: "Correct the file." };
  const tree = await repository.tree(head);
  const lines = await Promise.all(masterConfigsIn(tree, layoutOf(tree)).map(({ path }) => syntaxErrorLine(tree, path)));
  const at = lines.find(Boolean);
  return at ? findingAt(at, finding) : finding;
}

function overBudget(reason: string): Partial<LintResults> {
  const fix = "Split the pull request, or shrink what its lanes launch.";
  const finding = { code: "over-budget", lane: "", message: `No lane was checked: ${reason}.`, fix };
  return { findings: [finding], unchecked: [{ subject: EVERY_LANE, reason }] };
}
