import * as z from "zod";
import { Budget } from "../model/budget.ts";
import { unique } from "../model/collections.ts";
import { SubmissionError } from "../model/errors.ts";
import { pointCount } from "../model/lanes.ts";
import type { Declared, DeclaredWorker } from "../model/page.ts";
import type { LaneConfig, Row } from "../model/upstream.ts";
import { WholeFloat } from "./python/scalars.ts";
import { mapAt } from "./recipe/values.ts";

export type Scenario = "agentic-coding" | "fixed-seq-len";

/** Keys and model prefixes become file names and link targets. */
const NAME = /^[A-Za-z0-9][\w.+-]{0,199}$/;

const name = z.string().regex(NAME, "expected letters, digits and . _ + -");
const size = z.int().min(1).max(100_000);
const conc = z.int().min(1);
const text = z.union([z.string(), z.number(), z.instanceof(WholeFloat)]).transform(String);
const decimal = z.union([z.number(), z.instanceof(WholeFloat).transform(({ value }) => value)]);
const component = z.union([
  z.string().transform((each) => ({ name: each })),
  z.object({ name: z.string(), version: text.nullish().transform((version) => version ?? undefined) }),
]);

const topology = z.object({
  tp: size,
  ep: size.nullish(),
  "dp-attn": z.boolean().nullish(),
  pp: size.nullish(),
  "dcp-size": size.nullish(),
  "pcp-size": size.nullish(),
  "dwdp-size": size.nullish(),
  "gpus-per-worker": size.nullish(),
  "num-worker": z.int().min(0).max(100_000).nullish(),
  "additional-settings": z.array(z.string()).nullish(),
});

const rowSchema = topology.partial().extend({
  "conc-list": z.array(conc).min(1).nullish(),
  "conc-start": conc.nullish(),
  "conc-end": conc.nullish(),
  "spec-decoding": z.string().nullish(),
  offloading: z.string().nullish(),
  "kv-offloading": z.string().nullish(),
  "kv-offload-backend": component.nullish(),
  router: component.nullish(),
  "num-nodes": size.nullish(),
  "srt-recipe": z.string().nullish(),
  worker: topology.nullish(),
  prefill: topology.nullish(),
  decode: topology.nullish(),
});

const blocksSchema = z.array(
  z.object({
    "search-space": z.array(rowSchema).min(1),
    "dram-utilization": decimal.nullish(),
    duration: z.int().nullish(),
    isl: z.int().nullish(),
    osl: z.int().nullish(),
  }),
);

const keySchema = z.object({
  image: z.string().min(1),
  model: z.string().min(1),
  "model-prefix": name,
  precision: name,
  framework: name,
  runner: z.string().regex(/^[\w.+:-]+$/, "expected a runner label"),
  multinode: z.boolean().default(false),
  disagg: z.boolean().default(false),
  router: component.nullish(),
  "srt-recipe-dir": z.string().nullish(),
});

type LaneLocation = Pick<LaneConfig, "key" | "masterConfig" | "vendor">;

/** Before there were scenarios, a key listed its fixed-sequence blocks under this name. */
export const OLD_BLOCKS = "seq-len-configs";

/** A key's entry for one scenario, not yet validated. */
export function blocksOf(value: unknown, scenario: Scenario): unknown {
  const entry = mapAt(value);
  return mapAt(entry, "scenarios")[scenario] ?? (scenario === "fixed-seq-len" ? entry[OLD_BLOCKS] : undefined);
}

export function parseLaneConfig(value: unknown, place: LaneLocation, scenario: Scenario): LaneConfig {
  validated(name, place.key, place, ["key"]);
  const entry = validated(keySchema, value, place, []);
  const rows = validated(blocksSchema, blocksOf(value, scenario), place, [scenario])
    .flatMap((block) => block["search-space"].map((row) => ({ block, row })))
    .map(
      ({ block, row }, index): Row => ({
        index,
        concs: concsOf(row, index),
        declared: declaredOf(row, index),
        specDecoding: row["spec-decoding"] ?? "none",
        kvOffloading: row["kv-offloading"] ?? row.offloading ?? "none",
        legacyOffloading: typeof row.offloading === "string",
        kvBackend: row["kv-offload-backend"] ?? undefined,
        router: row.router ?? entry.router ?? undefined,
        dramUtilization: block["dram-utilization"] ?? undefined,
        duration: block.duration ?? undefined,
        numNodes: row["num-nodes"] ?? undefined,
        recipe: row["srt-recipe"] ?? undefined,
        settings: settingsOf(row),
        sequence: block.isl && block.osl ? { isl: block.isl, osl: block.osl } : undefined,
      }),
    );
  new Budget().spend({ points: pointCount(rows) });
  return {
    ...place,
    image: entry.image,
    checkpoint: entry.model,
    modelPrefix: entry["model-prefix"],
    precision: entry.precision,
    framework: entry.framework,
    runner: entry.runner,
    hardware: entry.runner
      .replace(/^.*:/, "")
      .replace(/[-_].*$/, "")
      .toLowerCase(),
    multinode: entry.multinode,
    disagg: entry.disagg,
    recipeDir: entry["srt-recipe-dir"] ?? undefined,
    rows,
  };
}

function validated<T>(schema: z.ZodType<T>, value: unknown, { masterConfig }: LaneLocation, path: string[]): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new SubmissionError(`${masterConfig}: ${[...path, ...(issue?.path ?? [])].join(".")}: ${issue?.message}`);
}

type RowEntry = z.infer<typeof rowSchema>;

function concsOf({ "conc-list": list, "conc-start": start, "conc-end": end }: RowEntry, index: number): number[] {
  if (list) return unique(list);
  if (!start || !end || start > end)
    throw new SubmissionError(`row ${index} needs conc-list, or conc-start and conc-end`);
  const concs = [];
  for (let each = start; each < end; each *= 2) concs.push(each);
  return [...concs, end];
}

function declaredOf(row: RowEntry, index: number): Declared {
  const { worker, prefill, decode, tp } = row;
  if (worker) return { agg: declaredWorker(worker) };
  // Before `worker` existed, an aggregated row was a prefill role beside no decode workers.
  if (prefill && (!decode || decode["num-worker"] === 0)) return { agg: declaredWorker(prefill) };
  if (prefill && decode) return { prefill: declaredWorker(prefill), decode: declaredWorker(decode) };
  if (!tp) throw new SubmissionError(`row ${index} needs tp, worker, or prefill and decode`);
  return { agg: declaredWorker({ ...row, tp }) };
}

function declaredWorker(entry: z.infer<typeof topology>): DeclaredWorker {
  return {
    workers: entry["num-worker"] ?? 1,
    tp: entry.tp,
    ep: entry.ep ?? 1,
    dpAttention: entry["dp-attn"] ?? false,
    pp: entry.pp ?? 1,
    dcp: entry["dcp-size"] ?? 1,
    pcp: entry["pcp-size"] ?? 1,
    ...(entry["dwdp-size"] && { dwdp: entry["dwdp-size"] }),
    ...(entry["gpus-per-worker"] && { gpusPerWorker: entry["gpus-per-worker"] }),
  };
}

function settingsOf(row: RowEntry): Record<string, string> {
  const lines = [row, row.worker, row.prefill, row.decode].flatMap((role) => role?.["additional-settings"] ?? []);
  const pairs = lines.map((line) => /^([A-Za-z_]\w*)=(.*)$/s.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(pairs.map(([, setting, value]) => [setting, value]));
}
