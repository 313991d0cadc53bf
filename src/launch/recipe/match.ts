import { SubmissionError } from "../../model/errors.ts";
import { shortImage } from "../../model/image-name.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import { atMost } from "../../model/plain-text.ts";
import type { Workload } from "../../upstream/binder.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import type { Variant } from "../../upstream/recipe/variants.ts";
import { dramBudgetGb, gpusOfWorker } from "../../upstream/runners.ts";
import type { Engine } from "../engine.ts";
import type { Constraints } from "./support.ts";

interface VariantCandidate {
  variant: Variant;
  unmet: [name: string, ...Constraints[string]][];
}

export function onlyVariant(variants: Variant[]): Variant {
  const [variant, ...others] = variants;
  if (variant && others.length === 0) return variant;
  throw new SubmissionError(`a multi-node row must select one variant, and this one selects ${namesOf(variants)}`);
}

/** The one variant that states what a single-node point declares. Names carry no meaning. */
export function matchVariant(variants: Variant[], conc: number, workload: Workload, engine: Engine): Variant {
  const declared = workload.row.declared.agg;
  if (!declared) throw new SubmissionError("a single-node row cannot have prefill and decode workers");
  const forConc = variants.filter(({ recipe }) => pythonStr(clientEnv(recipe).CONC ?? conc) === String(conc));
  const candidates = forConc.map((variant): VariantCandidate => {
    const constraints = Object.entries(constraintsOf(variant.recipe, declared, workload, engine));
    const unmet = constraints.filter(([, [stated, required]]) => stated !== undefined && stated !== required);
    return { variant, unmet: unmet.map(([name, constraint]) => [name, ...constraint]) };
  });
  const exact = candidates.filter(({ unmet }) => unmet.length === 0);
  const matches = exact.length > 0 ? exact : candidates.filter(({ unmet }) => unmet.every((each) => each[3]));
  const [match, ...others] = matches.map(({ variant }) => variant);
  if (match && others.length === 0) return match;

  const point = `row ${workload.row.index} at concurrency ${conc}`;
  if (match) throw new SubmissionError(`${point} matches several variants: ${namesOf([match, ...others])}`);
  throw new SubmissionError(`no variant matches ${point}${nearestMiss(candidates)}`);
}

function clientEnv(recipe: Variant["recipe"]): Record<string, unknown> {
  return mapAt(recipe, "benchmark", "env");
}

function constraintsOf(
  recipe: Variant["recipe"],
  declared: DeclaredWorker,
  { lane, row, cluster }: Workload,
  engine: Engine,
): Constraints {
  const role = mapAt(recipe, "roles", "agg");
  const args = mapAt(role, "args");
  const client = clientEnv(recipe);
  const { path, container } = mapAt(recipe, "model");
  const budget =
    row.dramUtilization !== undefined && cluster.dramMib ? String(dramBudgetGb(cluster, lane, row)) : undefined;
  // A row may declare speculation although its variant turns it off.
  const speculates = engine.recipe.drafting(args) !== undefined || (client.SPEC_DECODING ?? "none") !== "none";
  // A row with `gpus-per-worker` overwrites the recipe's counts, which then only settle a tie.
  const counts = declared.gpusPerWorker ? "preferred" : undefined;
  return {
    roles: [Object.keys(mapAt(recipe, "roles")).join(), "agg"],
    ...engine.recipe.constraints(args, declared),
    gpus: [role.gpus ?? undefined, gpusOfWorker(declared), counts],
    nodes: [role.nodes ?? undefined, 1],
    workers: [role.workers ?? undefined, 1, counts],
    speculation: [speculates, row.specDecoding !== "none"],
    KV_OFFLOADING: [client.KV_OFFLOADING ?? undefined, row.kvOffloading],
    TOTAL_CPU_DRAM_GB: [client.TOTAL_CPU_DRAM_GB && budget && pythonStr(client.TOTAL_CPU_DRAM_GB), budget, "preferred"],
    "model.path": [path ?? undefined, `hf:${lane.checkpoint}`],
    "model.container": [typeof container === "string" ? shortImage(container) : undefined, shortImage(lane.image)],
  };
}

function nearestMiss(candidates: VariantCandidate[]): string {
  const [nearest] = candidates.toSorted((a, b) => a.unmet.length - b.unmet.length);
  if (!nearest) return ": each names another CONC";
  const faults = nearest.unmet.map(([name, stated, required]) => `${name} ${stated}, not ${required}`);
  return `: ${nearest.variant.name ?? "the recipe"} has ${faults.join("; ")}`;
}

function namesOf(variants: Variant[]): string {
  const names = variants.map(({ name }) => name ?? "");
  return atMost(names, 4);
}
