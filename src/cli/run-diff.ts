import { UsageError } from "../model/errors.ts";
import type { Departure } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Diff } from "../model/report.ts";
import type { Workspace } from "../model/workspace.ts";
import { diffOutputs, isEmptyDiff } from "../report/diff.ts";
import { diffMarkdown } from "../report/diff-markdown.ts";
import { diffText } from "../report/diff-text.ts";
import { headline } from "../report/wording.ts";
import { settingsOf } from "../targets/select.ts";
import {
  type AcceptedDifference,
  acceptedMarkdown,
  acceptedText,
  type DifferencePolicy,
  setApart,
} from "../targets/sglang-cookbook/differences.ts";
import { sglangCookbook } from "../targets/sglang-cookbook/index.ts";
import { asCookbook, isCookbook, type PublishedFile, readPublished } from "../targets/sglang-cookbook/read.ts";
import { outputOf, pageIdOf } from "../targets/sglang-cookbook/to-output.ts";
import { readableReport, readOutputAt } from "../workspace/base.ts";
import { outputFiles } from "../workspace/output-files.ts";
import { loadPipeline } from "../workspace/pipeline.ts";
import { requireOutput } from "../workspace/read-output.ts";

interface DiffOptions {
  markdown?: boolean;
  json?: boolean;
  submitted?: boolean;
}

interface DiffSide {
  output: Output;
  /** From its report, where it has one. */
  departures?: Departure[];
  /** `page`: one data file of a cookbook. */
  kind: "output" | "cookbook" | "page";
  files?: PublishedFile[];
}

export async function runDiff(
  workspace: Workspace,
  names: { before: string; after?: string },
  options: DiffOptions,
): Promise<{ text: string; differs: boolean }> {
  const [before, after] = [await readSide(workspace, names.before), await readSide(workspace, names.after)];
  const whole = diffOutputs(
    comparable(workspace, before, after),
    comparable(workspace, after, before),
    after.departures,
  );
  const asked = options.submitted ? submittedOnly(whole) : whole;
  const { diff, accepted } = setApart(asked, policyOf(workspace, before, after, whole));
  const text = textOf(diff, accepted, after.output.repoUrl || before.output.repoUrl, options);
  return { text, differs: !isEmptyDiff(diff) };
}

/** Only between an output and a cookbook is any difference accepted. */
function policyOf(workspace: Workspace, before: DiffSide, after: DiffSide, { pages }: Diff): DifferencePolicy {
  const files = before.files ?? after.files;
  if (!files || (before.files && after.files)) return { rules: [] };
  const isReversed = !before.files;
  return {
    rules: settingsOf(loadPipeline(workspace), sglangCookbook.id).differences ?? [],
    adopted: files
      .filter(({ owner }) => owner === "ours" || owner === "edited")
      .map(({ cookbook }) => pageIdOf(cookbook)),
    unexported: pages.filter((page) => (isReversed ? page.before : page.after) === null).map(({ page }) => page),
    isReversed,
  };
}

async function readSide(workspace: Workspace, name: string | undefined): Promise<DiffSide> {
  if (name === undefined) {
    const departures = readableReport(outputFiles(workspace))?.departures;
    return { output: requireOutput(workspace), departures, kind: "output" };
  }
  if (isCookbook(name)) {
    const files = await readPublished(name);
    const output = outputOf(files.map(({ cookbook }) => cookbook));
    return { output, files, kind: name.endsWith(".jsx") ? "page" : "cookbook" };
  }
  const { output, report } = readOutputAt(workspace, name);
  if (!output) throw new UsageError(`The revision ${name} holds no output. Give one at which the output is committed.`);
  return { output, departures: report?.departures, kind: "output" };
}

/** Drops from one side whatever the other side's format cannot store, so that it does not show as a change. */
function comparable(workspace: Workspace, side: DiffSide, other: DiffSide): Output {
  const isConverted = side.kind === "output" && other.kind !== "output";
  const output = isConverted ? asCookbook(side.output, loadPipeline(workspace), other.files) : side.output;
  if (other.kind !== "page" || side.kind === "page") return output;
  return { ...output, pages: output.pages.filter(({ id }) => other.output.pages.some((page) => page.id === id)) };
}

function submittedOnly(diff: Diff): Diff {
  const lanes = diff.lanes.filter(({ kind }) => kind !== "derived-only" && kind !== "provenance-only");
  return { ...diff, lanes: lanes.map((lane) => ({ ...lane, derivedChanges: [], provenanceChanges: [] })) };
}

function textOf(diff: Diff, accepted: AcceptedDifference[], repoUrl: string, { json, markdown }: DiffOptions): string {
  if (json) return `${JSON.stringify({ ...diff, ...(accepted.length > 0 && { accepted }) }, null, 1)}\n`;
  if (markdown) return `## ${headline(diff)}\n\n${diffMarkdown(diff, repoUrl)}\n${acceptedMarkdown(accepted)}`;
  return `${diffText(diff)}${acceptedText(accepted)}`;
}
