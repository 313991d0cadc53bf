import type { Engine } from "../../launch/engine.ts";
import type { VariantSupport } from "../../launch/variants/support.ts";
import { cachingWorker, type Loan, loanOf } from "../../launch/variants/tiers.ts";
import { workersOf } from "../../model/args.ts";
import { canonicalJson, compareText, groupBy } from "../../model/collections.ts";
import { lowestConc } from "../../model/lanes.ts";
import type { Launch, Process } from "../../model/launch.ts";
import type { Lane, Point } from "../../model/page.ts";
import type { Tier } from "../../model/pipeline/tiers.ts";

/** What decides whether one launch's KV tier suits another. */
export interface Shape {
  role: string;
  dpAttention: boolean;
  /** Those of one caching worker. */
  gpus: number;
  /** Equal for caching workers that are parallelised alike. */
  worker: string;
  /** Equal for launches with the same numbers of workers and nodes. */
  layout: string;
  oneNode: boolean;
}

/** A measured point that can lend its tier. */
export interface Candidate {
  lane: Lane;
  point: Point;
  lastResort: boolean;
  shape: Shape;
  loan: Loan;
  /** Equal for candidates that lend the same settings. */
  signature: string;
}

export function shapeOf(launch: Launch, worker: Process, engine: Engine): Shape {
  const { tp, dp, pp, gpus } = engine.topology(worker, launch.files);
  const workers = workersOf(launch);
  return {
    role: worker.role ?? "agg",
    dpAttention: dp > 1,
    gpus,
    worker: [tp, dp, pp, worker.nodes ?? 1].join(),
    layout: workers.map(({ role, count, nodes = 1 }) => [role, count, nodes]).join(),
    oneNode: workers.length === 1 && worker.count === 1 && (worker.nodes ?? 1) === 1,
  };
}

function byOrigin(a: Candidate, b: Candidate): number {
  return (
    compareText(a.lane.key, b.lane.key) ||
    a.point.provenance.row - b.point.provenance.row ||
    lowestConc(a.point) - lowestConc(b.point)
  );
}

export interface Lender {
  engine: Engine;
  support: VariantSupport;
  kv: string;
  tier: Tier;
}

export function isMeasuredWith({ status, launch }: Point, kv: string): boolean {
  return launch.kv === kv && status !== "in-progress";
}

/** In an order that does not depend on that of the lanes. */
export function candidatesIn(lanes: Lane[], lastResort: boolean, { engine, support, kv, tier }: Lender): Candidate[] {
  function candidateOf(lane: Lane, point: Point): Candidate[] {
    const worker = cachingWorker(point.launch);
    if (!worker || !isMeasuredWith(point, kv)) return [];
    const loan = loanOf(point.launch, worker, tier, support);
    const signature = canonicalJson([loan.caching.args.toSorted(), loan.caching.env, loan.files]);
    return [{ lane, point, lastResort, shape: shapeOf(point.launch, worker, engine), loan, signature }];
  }
  return lanes.flatMap((lane) => lane.points.flatMap((point) => candidateOf(lane, point))).sort(byOrigin);
}

/** Why the donor's host memory would be wrong for this shape, if it would. */
export function shapeObjection({ loan, shape: donor, point, lane }: Candidate, shape: Shape): string | undefined {
  const { memory, services } = loan;
  const who = `The donor, ${point.deployment} of ${lane.key},`;
  if (memory.per === "store") return `${who} keeps its cache in standalone stores that are sized for its own nodes.`;
  if (memory.per === "worker" && donor.worker !== shape.worker) {
    return `${who} sizes host memory for a whole worker of another shape.`;
  }
  // More GPUs share the weights, so each has room for a larger KV cache, which the ratio would multiply.
  if (memory.per === "gpu-cache" && memory.ratio > 1 && shape.gpus > donor.gpus) {
    return `${who} takes ${memory.ratio} times its GPU cache in host memory, which may not fit for this larger worker.`;
  }
  const isLocal = /127\.0\.0\.1|localhost/.test(JSON.stringify([loan.caching, loan.files]));
  if (isLocal && !shape.oneNode)
    return `${who} reaches its cache on the same host, and this launch spans several workers or nodes.`;
  if (services.some(({ kind }) => kind !== "mooncake-master") && donor.layout !== shape.layout) {
    return `${who} runs cache servers for another number of workers or nodes.`;
  }
  return undefined;
}

/** The settings that the most points share, ties by key. */
export function mostUsed(candidates: Candidate[]): Candidate | undefined {
  return [...groupBy(candidates, ({ signature }) => signature).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** Each preference narrows the choice, unless no candidate meets it. */
export function nearestTo(shape: Shape, candidates: Candidate[]): Candidate[] {
  const preferences: ((candidate: Candidate) => boolean)[] = [
    ({ lastResort }) => !lastResort,
    (donor) => donor.shape.role === shape.role,
    (donor) => donor.shape.dpAttention === shape.dpAttention,
    (donor) => donor.shape.worker === shape.worker,
  ];
  return preferences.reduce(
    (left, isPreferred) => (left.some(isPreferred) ? left.filter(isPreferred) : left),
    candidates,
  );
}
