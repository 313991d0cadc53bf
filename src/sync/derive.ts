import { withoutFigureNotes } from "../checks/figures.ts";
import type { Engine } from "../launch/engine.ts";
import { engineById } from "../launch/engines/index.ts";
import { routersFor } from "../launch/routers/index.ts";
import { type DerivableRouter, withRouter } from "../launch/variants/routers.ts";
import { namesOf } from "../launch/variants/settings.ts";
import { type HostMemory, type Translation, Underivable, type VariantSupport } from "../launch/variants/support.ts";
import { missingCompanions, withoutTier, withTierSetup } from "../launch/variants/tiers.ts";
import { cachingWorkers, hasFlag } from "../model/args.ts";
import { unique } from "../model/collections.ts";
import type { Launch, Note } from "../model/launch.ts";
import type { Lane, Point, Unavailable } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { EngineTiers, Tier } from "../model/pipeline/tiers.ts";
import { type DonorCandidate, type DonorSources, donorFinder, type FindDonor, shapeOf } from "./derive/donors.ts";

interface DeriveContext {
  lane: Lane;
  engine: Engine;
  support: VariantSupport;
  config: EngineTiers;
  parsers: Translation["parsers"];
  findDonor: FindDonor;
}

function memoryText(memory: HostMemory): string {
  if (memory.per === "gpu") return `${memory.amount} of host memory per GPU`;
  if (memory.per === "gpu-cache") return `host memory of ${memory.ratio} × the KV cache on each GPU`;
  return "the host memory that its settings state for a worker";
}

function memoryNote({ tierSetup, point }: DonorCandidate): Note {
  const text = `This tier takes ${memoryText(tierSetup.memory)}, as on the donor's ${point.deployment}. Check that it is free.`;
  return { code: "host-memory", text, kv: point.launch.kv };
}

/** Gives a point's launches a tier, by the same donor under either router. */
function tierAdderFor(point: Point, kv: string, tier: Tier, context: DeriveContext): (plain: Launch) => Launch {
  const { lane, engine, support } = context;
  const [worker] = cachingWorkers(point.launch);
  if (!worker) throw new Underivable("The launch has no aggregated or prefill worker.");
  const conflict = tier.conflicts.find((flag) => hasFlag(worker.args, flag));
  if (conflict) throw new Underivable(`${tier.title} does not work with ${conflict}, which this point sets.`);
  const donor = context.findDonor(
    { engine, support, kv, tier },
    lane,
    point.image,
    shapeOf(point.launch, worker, engine),
  );
  return (plain) => ({
    ...withTierSetup(plain, donor.tierSetup, support),
    donor: {
      lane: donor.lane.key,
      hardware: donor.lane.hardware,
      commit: donor.point.provenance.commit,
      ...(donor.lastResort && { lastResort: true }),
      settings: [...namesOf(donor.tierSetup.caching), ...namesOf(missingCompanions(plain, donor.tierSetup))],
    },
    notes: [...plain.notes, memoryNote(donor)],
  });
}

function derivePoint(point: Point, context: DeriveContext): Point {
  const { launch } = point;
  const unavailable: Unavailable[] = [];
  function attempt(what: Omit<Unavailable, "reason">, build: () => Launch[]): Launch[] {
    try {
      return build();
    } catch (error) {
      if (!(error instanceof Underivable)) throw error;
      unavailable.push({ ...what, reason: error.message, ...(error.audience && { audience: error.audience }) });
      return [];
    }
  }
  const rerouted = routersFor(context.engine.id)
    .filter((router): router is DerivableRouter => router.addTo !== undefined && router.id !== launch.router)
    .flatMap((router) => attempt({ router: router.id }, () => [withRouter(router, { ...context, point, notes: [] })]));
  let plain: Launch[] | undefined;
  function launchesWith(kv: string): Launch[] {
    const tier = context.config.tiers[kv];
    const addTier = tier && tierAdderFor(point, kv, tier, context);
    plain ??= [launch, ...rerouted].map((each) => withoutTier(each, context.support));
    return addTier ? plain.map(addTier) : plain;
  }
  const others = unique(["none", ...Object.keys(context.config.tiers)]).filter((kv) => kv !== launch.kv);
  const variants = [...rerouted, ...others.flatMap((kv) => attempt({ kv }, () => launchesWith(kv)))];
  return { ...point, variants: variants.map(withoutFigureNotes), unavailable };
}

/** Fills in each point's other routers and KV tiers, or the reason that one is unavailable. The lanes are donors too. */
export function derive(input: DonorSources & { lanes: Lane[]; pipeline: Pipeline }): Lane[] {
  const { lanes, pipeline } = input;
  const keys = new Set(lanes.map(({ key }) => key));
  const findDonor = donorFinder({ ...input, donors: [...lanes, ...input.donors.filter(({ key }) => !keys.has(key))] });
  const parsers = Object.values(pipeline.tiers.parsers);
  return lanes.map((lane) => {
    const engine = engineById(lane.engine);
    const [support, config] = [engine.variants, pipeline.tiers.engines[engine.id]];
    if (!support || !config) return lane;
    const context = { lane, engine, support, config, parsers, findDonor };
    return { ...lane, points: lane.points.map((point) => derivePoint(point, context)) };
  });
}
