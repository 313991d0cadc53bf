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
import { keyFilter, settingsOf } from "../targets/select.ts";
import type { Scenario } from "../upstream/lane-config.ts";
import { findingAt, joinResults, type LintResults, lanesAt, type ReviewedChange, scenarioOf } from "./change.ts";
import { cookbookReader } from "./docs/cookbook.ts";
import type { DocsComparison, DocsReader, DocumentedCommand } from "./docs/reader.ts";
import { recipesReader } from "./docs/recipes.ts";
import { masterLine } from "./lines.ts";
import { settingDifferences } from "./settings.ts";

const code = "docs-missing";
const READERS = [cookbookReader, recipesReader];
const MAX_DIFFERENCES = 12;
const MAX_SENTENCES = 6;
const NO_COMMAND = "the docs have no AgentX command or preset with these roles, for this checkpoint on this GPU";

interface Gap {
  concs: number[];
  /** The differences, as text. */
  settings: string[];
  otherImage?: string;
}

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
  const lanesOf = async (scenario: Scenario): Promise<Lane[]> => {
    const versions = configs
      .filter((config) => scenarioOf(config) === scenario)
      .map(({ key }) => renderWholeLane(scenarios[scenario], key, "in-progress", originAt(head.commit)));
    return (await Promise.all(versions)).flatMap((version) => valueIfOk(version)?.lane ?? []);
  };
  const [agentic, fixed] = await Promise.all([lanesOf("agentic-coding"), lanesOf("fixed-seq-len")]);
  const perReader = READERS.map(async (reader) => {
    const isOwn = ({ engine }: Lane): boolean => engine === reader.engine;
    const checkout = checkouts.find((each) => each.reader === reader);
    const lanes = agentic.filter(isOwn);
    return [
      ...fixed.filter(isOwn).map((lane) => unchecked(lane, "Only AgentX commands are compared with the docs.")),
      ...(checkout && lanes.length > 0
        ? await compareWith(checkout, lanes, change, pipeline)
        : lanes.map((lane) => unchecked(lane, `No --docs is a checkout for ${reader.target}.`))),
    ];
  });
  return joinResults((await Promise.all(perReader)).flat());
}

/** Someone else may have documented a lane that the target's filters leave out, so it is compared too. */
async function compareWith(
  checkout: DocsCheckout,
  lanes: Lane[],
  change: ReviewedChange,
  pipeline: Pipeline,
): Promise<Partial<LintResults>[]> {
  const { folder, reader } = checkout;
  const output = outputOf(lanes, change.head.commit, pipeline);
  const unfiltered = { [reader.target]: { ...settingsOf(pipeline, reader.target), include: {}, exclude: {} } };
  const comparison = await reader.compare(folder, output, { ...pipeline, targets: unfiltered });
  const isExported = keyFilter(output, pipeline, reader.target);
  const reason = `pipeline/targets.yaml leaves it out of \`export ${reader.target}\`, so it may be documented in prose.`;
  comparison.doubts.push(...lanes.filter(({ key }) => !isExported(key)).map(({ key }) => ({ lane: key, reason })));
  return Promise.all(lanes.map((lane) => judge(change, lane, comparison, checkout)));
}

/** A target may show a point under another router, so the variants that need no donor are derived. */
function outputOf(submitted: Lane[], pin: string, pipeline: Pipeline): Output {
  const lanes = derive({ lanes: submitted, donors: [], lastResort: [], missingDonors: [], images: [], pipeline });
  return {
    repoUrl: repoUrlOf(pipeline.upstream),
    pin,
    images: [],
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
  { wanted, shown, doubts }: DocsComparison,
  { folder, reader: { target, exportFlags = [] } }: DocsCheckout,
): Promise<Partial<LintResults>> {
  const { key, points } = lane;
  const doubt = doubts.find((each) => each.lane === key)?.reason;
  const gaps = wanted.filter((command) => command.lane === key).map((command) => gapOf(command, shown));
  if (gaps.length === 0) return unchecked(lane, `Compare it by eye. ${doubt ?? "The format cannot hold it."}`);
  if (gaps.some(({ settings }) => settings.length > 0)) {
    const message = `${folder} does not show these commands. ${gapsText(gaps)}`;
    if (doubt) return unchecked(lane, `Compare it by eye. ${doubt} ${message}`);
    const destination = ["--to", quoteLiteral(folder), ...exportFlags].join(" ");
    const commands = `agentx-mirror sync --overlay ${pr ?? "N"} && agentx-mirror export ${target} ${destination}`;
    const fix = `${pr ? "Run" : "Open the pull request, and run"} \`${commands}\`. The docs must merge first.`;
    const config = { key, masterConfig: points[0]?.provenance.masterConfig ?? "" };
    return { findings: [findingAt(await masterLine({ tree: head, config }), { code, lane: key, message, fix })] };
  }
  const missed = points.flatMap(({ concs }) => concs).length - gaps.flatMap(({ concs }) => concs).length;
  if (missed > 0) return unchecked(lane, `The format cannot hold ${missed} of its points. ${folder} shows the others.`);
  const image = gaps.find((gap) => gap.otherImage)?.otherImage;
  // Reviewers ask that the docs apply to the engine's version, not that they name its image.
  if (image)
    return unchecked(lane, `${folder} shows its commands, but with the image ${image}. Confirm that they apply.`);
  return { passed: [{ code, subject: key, reason: `${folder} shows its commands.` }] };
}

/** How the nearest command of the docs differs. Any point of any lane may show it. */
function gapOf(wanted: DocumentedCommand, shown: DocumentedCommand[]): Gap {
  const { concs } = wanted;
  const isSamePoint = (each: DocumentedCommand): boolean =>
    each.lane === wanted.lane && each.concs.some((conc) => concs.includes(conc));
  const size = ({ settings, otherImage }: Gap): number => 2 * settings.length + (otherImage ? 1 : 0);
  const [nearest] = shown
    .filter(({ scope }) => scope === wanted.scope)
    .sort((a, b) => Number(isSamePoint(b)) - Number(isSamePoint(a)))
    .map(({ settings, image }) => ({
      concs,
      settings: settingDifferences(wanted.settings, settings, "docs"),
      otherImage: image === wanted.image ? undefined : image,
    }))
    .sort((a, b) => size(a) - size(b));
  return nearest ?? { concs, settings: [NO_COMMAND] };
}

function gapsText(gaps: Gap[]): string {
  const all = gaps.flatMap(({ concs, settings }) => settings.map((text) => ({ text, concs })));
  const byText = [...groupBy(all, ({ text }) => text)].map(([text, same]) => ({
    text,
    concs: ascending(unique(same.flatMap(({ concs }) => concs))).join(", "),
  }));
  const sentences = [...groupBy(byText, ({ concs }) => concs)].map(([concs, same]) => {
    const texts = same.map(({ text }) => text);
    return `At concurrency ${concs}: ${atMost(texts, MAX_DIFFERENCES)}.`;
  });
  const more = sentences.splice(MAX_SENTENCES).length;
  return [...sentences, ...(more > 0 ? ["More settings differ at some concurrencies."] : [])].join(" ");
}
