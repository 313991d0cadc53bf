import { workersOf } from "../../../model/args.ts";
import { groupBy, unique } from "../../../model/collections.ts";
import { STATUS_LABELS } from "../../../model/command-set.ts";
import type { Lane, Point } from "../../../model/page.ts";
import { printable, rangeText } from "../../../model/plain-text.ts";
import { attemptSync, valueIfOk } from "../../../model/result.ts";
import { sameData } from "../../../model/same-data.ts";
import { blocks, escapeText } from "../../../report/markdown-text.ts";
import { atPoint } from "../builder/build.ts";
import type { Delta, Preset, PresetPoint } from "../builder/preset.ts";
import type { VllmRecipe } from "../builder/recipe.ts";
import type { Gpu } from "../builder/scope.ts";
import {
  claim,
  configUrl,
  disclosures,
  evidenceBullets,
  isDerived,
  isMeasured,
  laneWords,
  latestSource,
  leftOut,
  placeholders,
  scopedBullets,
  services,
  slug,
  titled,
  topologyOf,
  workerCounts,
} from "../prose.ts";
import { deltaOf, factored } from "./draft.ts";
import { type Fit, fitPoint } from "./fit.ts";
import { verify } from "./verify.ts";
import { isDisaggregated } from "./workers.ts";

export interface LanePresets {
  lane: Lane;
  /** One for each strategy and variant that the lane needs. Its `name` may be another lane's too. */
  presets: { name: string; preset: Preset; differences: string[] }[];
  omitted: { point: Point; reason: string }[];
}

type Fits = [Fit, ...Fit[]];

/** "TP4", or "1P1D". */
function shortName(point: Point): string {
  return topologyOf(point).replace(/ (·|\().*/, "");
}

/** What tells a point from the others of its preset. */
function traitsOf(fit: Fit, fits: Fit[]): string[] {
  const traits = [
    ({ point }: Fit) => shortName(point),
    ({ launch }: Fit) => (launch.kv === "none" ? "" : `${launch.kv} offload`),
  ];
  return traits.flatMap((trait) => (unique(fits.map(trait)).length > 1 && trait(fit)) || []);
}

function warningOf(fit: Fit): { tag: string; text: string } | undefined {
  if (!isMeasured(fit.point)) return { tag: "not measured", text: STATUS_LABELS[fit.point.status] };
  return isDerived(fit) ? { tag: "derived", text: STATUS_LABELS.derived } : undefined;
}

function pointsOf(fits: Fit[], deltas: Delta[]): Record<string, PresetPoint> {
  const entries = fits
    .flatMap((fit, at) => fit.point.concs.map((concurrency) => ({ fit, concurrency, delta: deltas[at] })))
    .sort((a, b) => a.concurrency - b.concurrency);
  const taken = new Set<string>();
  return Object.fromEntries(
    entries.map(({ fit, concurrency, delta }) => {
      const [traits, warning] = [traitsOf(fit, fits), warningOf(fit)];
      const isRepeated = entries.filter((entry) => entry.concurrency === concurrency).length > 1;
      const extras = [...traits, ...(warning ? [warning.tag] : [])].join(", ");
      const label = printable(extras ? `${concurrency} (${extras})` : `${concurrency}`);
      const id = claim(slug([`c${concurrency}`, ...(isRepeated ? traits : [])]), taken);
      const description = printable(
        [isDisaggregated(fit.launch) && topologyOf(fit.point), warning?.text].filter(Boolean).join(". "),
      );
      return [id, { label, concurrency, ...(description && { description }), ...delta }];
    }),
  );
}

function descriptionOf(fits: Fit[]): string {
  const parts = [...groupBy(fits, ({ point }) => shortName(point))].map(
    ([name, group]) => `${name} at concurrency ${rangeText(group.flatMap(({ point }) => point.concs))}`,
  );
  const warnings = [...groupBy(fits, (fit) => warningOf(fit)?.text)].flatMap(([text, group]) =>
    text ? [`${text}${group.length < fits.length ? ", where a point says so" : ""}.`] : [],
  );
  return printable([`${parts.join("; ")}.`, ...warnings].join(" "));
}

function presetOf(lane: Lane, fits: Fits, repoUrl: string): Preset {
  const [first, ...others] = fits;
  const { shared, own } = factored(fits.map(({ draft }) => draft));
  const [base, deltas] = [deltaOf(shared), own.map(deltaOf)];
  for (const [at, { scope, workers, caveats }] of fits.entries()) {
    const found = attemptSync(() => verify(scope, atPoint(base, deltas[at] ?? {}), workers));
    if (!sameData(valueIfOk(found), caveats))
      throw new Error(`The preset of ${lane.key} does not give its commands back.`);
  }
  const source = latestSource([first.point, ...others.map(({ point }) => point)]);
  const label = source.pr ? `InferenceX #${source.pr}` : "InferenceX";
  return {
    label: printable(`AgentX ${unique(fits.map(({ point }) => shortName(point))).join(" / ")}`),
    hardware: lane.hardware,
    strategy: first.scope.strategy,
    variants: [first.scope.variant],
    workload: "Agentic (InferenceX AgentX)",
    description: descriptionOf(fits),
    source: { label, href: configUrl(repoUrl, source), key: lane.key, revision: source.commit },
    ...base,
    points: pointsOf(fits, deltas),
    runbook: runbookOf(fits, repoUrl),
  };
}

/** "b300_agentx_fp4_mtp_dep". It depends on the lane alone, so that links to it keep working. */
function nameOf(lane: Lane, strategy: string): string {
  const suffix = strategy.replace(/^single_node_|_node|_cluster$/, "");
  return slug([lane.hardware, "agentx", ...laneWords(lane), suffix]);
}

export function presetsOfLane(lane: Lane, recipe: VllmRecipe, gpu: Gpu, repoUrl: string): LanePresets {
  const results = lane.points.map((point) => ({ point, fit: attemptSync(() => fitPoint(point, recipe, gpu)) }));
  const fits = results.flatMap(({ fit }) => valueIfOk(fit) ?? []);
  const groups = groupBy(fits, ({ scope }) => `${scope.strategy} ${scope.variant}`);
  return {
    lane,
    presets: [...groups.values()].map((group) => ({
      name: nameOf(lane, group[0].scope.strategy),
      preset: presetOf(lane, group, repoUrl),
      differences: unique(group.flatMap(differencesOf)),
    })),
    omitted: results.flatMap(({ point, fit }) => (fit.ok ? [] : [{ point, reason: fit.reason }])),
  };
}

/** The presets by key. Where two lanes' presets would have one label, each label gains words from its lane's key. */
export function keyedPresets(lanes: LanePresets[]): Map<string, LanePresets["presets"][number]> {
  const all = lanes.flatMap(({ lane, presets }) => presets.map((each) => ({ lane, ...each })));
  const taken = new Set<string>();
  return new Map(
    all.map(({ lane, name, preset, differences }) => {
      const twins = all.filter(
        (each) => each.preset.hardware === preset.hardware && each.preset.label === preset.label,
      );
      const label = twins.length > 1 ? printable(`${preset.label} (${laneWords(lane).join(" ")})`) : preset.label;
      return [claim(name, taken), { name, preset: { ...preset, label }, differences }];
    }),
  );
}

const DERIVED =
  "The lane's worker is `dynamo.vllm`, which the builder offers only for disaggregated serving. " +
  "The preset starts the same engine with `vllm serve`, which was not run.";
const ONE_OF_EACH = "The builder shows one worker of each kind. The lane runs more, as listed under Workers.";
const OWN_ROUTER = "The builder shows its own router and addresses. The lane's are under Services.";
const BEHIND_ROUTER = "The worker listens behind the router under Services, which the builder does not show.";

function hasReplicas({ launch }: Fit): boolean {
  return workersOf(launch).some(({ count }) => count > 1);
}

/** Every way in which the builder's page differs from the lane's launch, as plain text. */
function differencesOf(fit: Fit): string[] {
  const { launch, caveats } = fit;

  const hasRouter = launch.processes.some(({ kind }) => kind === "router");
  return [
    isDerived(fit) && DERIVED,
    hasReplicas(fit) && ONE_OF_EACH,
    isDisaggregated(launch) ? OWN_ROUTER : hasRouter && BEHIND_ROUTER,
    ...caveats,
  ].filter((text) => text !== false);
}

function runbookOf(fits: Fit[], repoUrl: string): string {
  const others = services(fits);
  const text = blocks(
    titled("Evidence", evidenceBullets(fits, repoUrl)),
    titled(
      "Differences from the lane",
      scopedBullets(fits, (fit) => differencesOf(fit).map(escapeText)),
    ),
    titled(
      "Disclosures",
      blocks(
        scopedBullets(fits, ({ launch }) => disclosures(launch)),
        leftOut(fits),
      ),
    ),
    fits.some(hasReplicas) &&
      titled(
        "Workers",
        scopedBullets(fits, ({ launch }) => [`${workerCounts(launch)}.`]),
      ),
    titled("Services", others),
    placeholders(`${others} ${JSON.stringify(fits.map(({ draft }) => deltaOf(draft)))}`),
  );
  return `${text}\n`;
}
