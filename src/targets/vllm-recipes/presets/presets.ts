import { groupBy, unique } from "../../../model/collections.ts";
import { isMeasured, STATUS_LABELS } from "../../../model/command-set.ts";
import type { Lane, Point } from "../../../model/page.ts";
import type { NoteChoices } from "../../../model/pipeline/targets.ts";
import { printable, rangeText } from "../../../model/plain-text.ts";
import { attemptSync, failure, type Result, valueIfOk } from "../../../model/result.ts";
import { sameData } from "../../../model/same-data.ts";
import { atPoint } from "../builder/build.ts";
import type { Delta, Preset, PresetPoint } from "../builder/preset.ts";
import type { VllmRecipe } from "../builder/recipe.ts";
import type { Gpu } from "../builder/scope.ts";
import { configUrl, latestSource } from "../evidence.ts";
import { laneWords, shortName, tierName, topologyOf } from "../wording.ts";
import { deltaOf, factored } from "./draft.ts";
import { type Fit, fitPoint, isDerived } from "./fit.ts";
import { differencesOf, runbookOf } from "./runbook.ts";
import { verify } from "./verify.ts";
import { isDisaggregated, needsStandIn } from "./workers.ts";

export interface LanePresets {
  lane: Lane;
  /** One for each strategy and variant that the lane needs. Its `name` may be another lane's too. */
  presets: { name: string; preset: Preset; differences: string[] }[];
  /** `isUnmeasured` tells a point that was not asked for from one that no preset can hold. */
  omitted: { point: Point; reason: string; isUnmeasured: boolean }[];
}

interface PresetOptions {
  repoUrl: string;
  /** Also write points that are in progress or derived. */
  unmeasured?: boolean;
  notes?: NoteChoices;
}

type Fits = [Fit, ...Fit[]];

export const NOT_MEASURED = "not measured";

/** Returns the name, numbered if it is taken already, and adds the result to `taken`. */
export function claim(name: string, taken: Set<string>): string {
  let claimed = name;
  for (let number = 2; taken.has(claimed); number++) claimed = `${name}_${number}`;
  taken.add(claimed);
  return claimed;
}

function slug(words: string[]): string {
  return (
    words
      .join(" ")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join("_");
}

/** The traits of a point in which the others of its preset differ. */
function traitsOf({ point }: Fit, fits: Fit[], traits: ((point: Point) => string)[]): string[] {
  return traits.flatMap((trait) => (unique(fits.map((fit) => trait(fit.point))).length > 1 && trait(point)) || []);
}

/** Links contain a point's id, so it must not follow changes in the label's wording. */
function pointId(fit: Fit, concurrency: number, fits: Fit[]): string {
  const isRepeated = fits.filter(({ point }) => point.concs.includes(concurrency)).length > 1;
  const tier = ({ launch }: Point): string => (launch.kv === "none" ? "" : `${launch.kv} offload`);
  return slug([`c${concurrency}`, ...(isRepeated ? traitsOf(fit, fits, [shortName, tier]) : [])]);
}

/** "8", or "8 (TP4, CPU offload)". Points that would read the same also get their pools or their speculation. */
function pointLabel(fit: Fit, concurrency: number, fits: Fit[]): string {
  const traits = (each: Fit): string[] => traitsOf(each, fits, [shortName, tierName]);
  const twins = fits.filter((each) => each.point.concs.includes(concurrency) && sameData(traits(each), traits(fit)));
  const pools = (point: Point): string => topologyOf(point).replace(/^[^,]*(, )?| \(\d+ nodes\)/g, "");
  const extras = [
    ...traitsOf(fit, fits, [shortName]),
    ...traitsOf(fit, twins, [pools]),
    ...traitsOf(fit, fits, [tierName]),
    ...traitsOf(fit, twins, [({ detail }) => detail]),
    warningOf(fit)?.tag,
  ];
  return printable(extras.some(Boolean) ? `${concurrency} (${extras.filter(Boolean).join(", ")})` : `${concurrency}`);
}

function warningOf(fit: Fit): { tag: string; text: string } | undefined {
  if (!isMeasured(fit.point)) return { tag: NOT_MEASURED, text: STATUS_LABELS[fit.point.status] };
  return isDerived(fit) ? { tag: "derived", text: STATUS_LABELS.derived } : undefined;
}

function pointsOf(fits: Fit[], deltas: Delta[]): Record<string, PresetPoint> {
  const entries = fits
    .flatMap((fit, at) => fit.point.concs.map((concurrency) => ({ fit, concurrency, delta: deltas[at] })))
    .sort((a, b) => a.concurrency - b.concurrency);
  const taken = new Set<string>();
  return Object.fromEntries(
    entries.map(({ fit, concurrency, delta }) => {
      const [id, label] = [claim(pointId(fit, concurrency, fits), taken), pointLabel(fit, concurrency, fits)];
      const description = printable(
        [isDisaggregated(fit.launch) && topologyOf(fit.point), warningOf(fit)?.text].filter(Boolean).join(". "),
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

function presetOf(lane: Lane, fits: Fits, { repoUrl, notes }: PresetOptions): Preset {
  const [first, ...others] = fits;
  const { shared, own } = factored(fits.map(({ draft }) => draft));
  const base = deltaOf({ ...shared, select: { ...shared.select, kv_offload: shared.select?.kv_offload ?? false } });
  const deltas = own.map(deltaOf);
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
    runbook: runbookOf(fits, repoUrl, notes),
  };
}

/** "b300_agentx_fp4_mtp_dep". It depends on the lane alone, so that links to it keep working. */
function nameOf(lane: Lane, strategy: string): string {
  const suffix = strategy.replace(/^single_node_|_node|_cluster$/, "");
  return slug([lane.hardware, "agentx", ...laneWords(lane), suffix]);
}

/** Why a preset of this point would show a command that no run has measured. */
function whyUnmeasured(point: Point): string | undefined {
  if (!isMeasured(point)) return "it is not measured yet. Pass --unmeasured to write it";
  if (!needsStandIn(point.launch)) return undefined;
  return "the builder has no aggregated Dynamo worker. Pass --unmeasured to write it without Dynamo, which was not run";
}

export function presetsOfLane(lane: Lane, recipe: VllmRecipe, gpu: Gpu, options: PresetOptions): LanePresets {
  const results = lane.points.map((point) => {
    const reason = options.unmeasured ? undefined : whyUnmeasured(point);
    const fit: Result<Fit> = reason ? failure(reason) : attemptSync(() => fitPoint(point, recipe, gpu));
    return { point, fit, isUnmeasured: reason !== undefined };
  });
  const fits = results.flatMap(({ fit }) => valueIfOk(fit) ?? []);
  const groups = groupBy(fits, ({ scope }) => `${scope.strategy} ${scope.variant}`);
  return {
    lane,
    presets: [...groups.values()].map((group) => ({
      name: nameOf(lane, group[0].scope.strategy),
      preset: presetOf(lane, group, options),
      differences: unique(group.flatMap(differencesOf)),
    })),
    omitted: results.flatMap(({ fit, ...rest }) => (fit.ok ? [] : [{ ...rest, reason: fit.reason }])),
  };
}
