import { originAt, renderWholeLane } from "../lanes/version.ts";
import { ascending, groupBy, unique } from "../model/collections.ts";
import { UsageError } from "../model/errors.ts";
import type { Lane, Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { atMost } from "../model/plain-text.ts";
import { valueIfOk } from "../model/result.ts";
import { quoteLiteral } from "../model/shell-quote.ts";
import { derive } from "../sync/derive.ts";
import { findingAt, joinResults, type LintResults, lanesAt, type ReviewedChange } from "./change.ts";
import { cookbookReader } from "./docs/cookbook.ts";
import type { DocsComparison, DocsReader, DocumentedCommand } from "./docs/reader.ts";
import { recipesReader } from "./docs/recipes.ts";
import { masterLine } from "./lines.ts";

const code = "docs-missing";
const READERS = [cookbookReader, recipesReader];
const MAX_DIFFERENCES = 12;
const LONGEST_VALUE = 200;

export interface DocsCheckout {
  folder: string;
  reader: DocsReader;
}

export function openDocs(folder: string): DocsCheckout {
  const reader = READERS.find((each) => each.recognizes(folder));
  if (reader) return { folder, reader };
  throw new UsageError(
    `${folder} holds neither the SGLang cookbook nor the vLLM recipes. Give --docs the root of sgl-project/sglang, vllm-project/vllm or vllm-project/recipes.`,
  );
}

/** Whether the engines' docs show the commands of these keys. The requirement covers SGLang and vLLM alone. */
export async function lintDocs(
  change: ReviewedChange,
  keys: string[],
  checkouts: DocsCheckout[],
  pipeline: Pipeline,
): Promise<LintResults> {
  const { head, scenarios } = change;
  const configs = await lanesAt(change, head, (key) => keys.includes(key));
  const versions = configs.map(({ key, rows }) =>
    renderWholeLane(
      scenarios[rows[0]?.sequence ? "fixed-seq-len" : "agentic-coding"],
      key,
      "in-progress",
      originAt(head.commit),
    ),
  );
  const rendered = (await Promise.all(versions)).map((version) => valueIfOk(version)?.lane);
  const perReader = READERS.map(async (reader) => {
    const own = (isFixed: boolean): Lane[] =>
      configs.flatMap(({ rows }, index) => {
        const lane = rendered[index];
        return lane?.engine === reader.engine && Boolean(rows[0]?.sequence) === isFixed ? [lane] : [];
      });
    const checkout = checkouts.find((each) => each.reader === reader);
    const fixed = own(true).map((lane) => unchecked(lane, "Only AgentX commands are compared with the docs."));
    const lanes = own(false);
    if (!checkout || lanes.length === 0) {
      return [...fixed, ...lanes.map((lane) => unchecked(lane, `No --docs is a checkout for ${reader.target}.`))];
    }
    const comparison = await reader.compare(checkout.folder, outputOf(lanes, head.commit, pipeline), pipeline);
    return [...fixed, ...(await Promise.all(lanes.map((lane) => judge(change, lane, comparison, checkout))))];
  });
  return joinResults((await Promise.all(perReader)).flat());
}

/** A target may show a point under another router, so the variants that need no donor are derived. */
function outputOf(submitted: Lane[], pin: string, pipeline: Pipeline): Output {
  const lanes = derive({ lanes: submitted, donors: [], lastResort: [], missingDonors: [], images: [], pipeline });
  return {
    ...{ repoUrl: repoUrlOf(pipeline.upstream), pin, images: [] },
    hardware: unique(lanes.map(({ hardware }) => hardware)).map((id) => ({ id, label: id })),
    pages: [...groupBy(lanes, ({ modelPrefix }) => modelPrefix)].map(([id, own]) => ({ id, title: id, lanes: own })),
  };
}

function unchecked({ key }: Lane, reason: string): Partial<LintResults> {
  return { unchecked: [{ code, subject: key, reason }] };
}

async function judge(
  { head, pr }: ReviewedChange,
  lane: Lane,
  { wanted, shown, refused }: DocsComparison,
  { folder, reader: { target, exportFlags = [] } }: DocsCheckout,
): Promise<Partial<LintResults>> {
  const { key, points } = lane;
  const own = wanted.filter((command) => command.lane === key);
  const refusal = refused.find((each) => each.lane === key)?.reason;
  if (refusal || own.length === 0) {
    const cause = refusal ?? "pipeline/targets.yaml leaves it out, or the format cannot hold it.";
    return unchecked(lane, `\`export ${target}\` does not write this lane, so compare it by eye: ${cause}`);
  }
  const gaps = own.flatMap((command) => gapsOf(command, shown).map((text) => ({ text, concs: command.concs })));
  if (gaps.length === 0) {
    const missed = points.flatMap(({ concs }) => concs).length - own.flatMap(({ concs }) => concs).length;
    if (missed > 0)
      return unchecked(lane, `The format cannot hold ${missed} of its points. ${folder} shows the others.`);
    return { passed: [{ code, subject: key, reason: `${folder} shows its commands.` }] };
  }
  const byText = [...groupBy(gaps, ({ text }) => text)].map(([text, same]) => ({
    text,
    concs: ascending(unique(same.flatMap(({ concs }) => concs))).join(", "),
  }));
  const sentences = [...groupBy(byText, ({ concs }) => concs)].map(([concs, same]) => {
    const texts = same.map(({ text }) => text);
    return `At concurrency ${concs}: ${atMost(texts, MAX_DIFFERENCES)}.`;
  });
  const destination = ["--to", quoteLiteral(folder), ...exportFlags].join(" ");
  const commands = `agentx-mirror sync --overlay ${pr ?? "N"} && agentx-mirror export ${target} ${destination}`;
  const config = { key, masterConfig: points[0]?.provenance.masterConfig ?? "" };
  const finding = {
    ...{ code, lane: key, message: `${folder} does not show these commands. ${sentences.join(" ")}` },
    fix: `${pr ? "Run" : "Open the pull request, and run"} \`${commands}\`. The docs must merge first.`,
  };
  return { findings: [findingAt(await masterLine({ tree: head, config }), finding)] };
}

/** How the nearest command of the docs differs. Any point of any lane may show it. */
function gapsOf(wanted: DocumentedCommand, shown: DocumentedCommand[]): string[] {
  const isSamePoint = ({ lane, concs }: DocumentedCommand): boolean =>
    lane === wanted.lane && concs.some((conc) => wanted.concs.includes(conc));
  const [nearest] = shown
    .filter(({ scope }) => scope === wanted.scope)
    .sort((a, b) => Number(isSamePoint(b)) - Number(isSamePoint(a)))
    .map((each) => differences(wanted.settings, each.settings))
    .sort((a, b) => a.length - b.length);
  return nearest ?? ["the docs have no AgentX command or preset for this checkpoint on this GPU"];
}

function differences(wanted: Map<string, string>, shown: Map<string, string>): string[] {
  const said = (value: string | undefined): string =>
    value === undefined ? "unset" : value.length > LONGEST_VALUE ? "a long value" : value || "set";
  return unique([...wanted.keys(), ...shown.keys()])
    .filter((name) => wanted.get(name) !== shown.get(name))
    .map((name) => `${name} is ${said(wanted.get(name))} (docs: ${said(shown.get(name))})`);
}
