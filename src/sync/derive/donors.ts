import type { Engine } from "../../launch/engine.ts";
import { Underivable, type VariantSupport } from "../../launch/variants/support.ts";
import { holdsCache, type TierSetup, tierSetupOf } from "../../launch/variants/tiers.ts";
import { cachingWorkers, workersOf } from "../../model/args.ts";
import { canonicalJson, compareText, groupBy, narrow, remember } from "../../model/collections.ts";
import { lowestConc } from "../../model/lanes.ts";
import type { Launch, Process } from "../../model/launch.ts";
import type { ImageVerdict, Lane, Point } from "../../model/page.ts";
import type { Tier } from "../../model/pipeline/tiers.ts";
import { failure, type Result, success } from "../../model/result.ts";
import { type Image, spelledFor, whyImageLacksFlags, whyImageLacksTier } from "./image-support.ts";

/** What decides whether one launch's KV tier suits another. */
interface Shape {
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

/** A measured point whose tier can be copied. */
export interface DonorCandidate {
  lane: Lane;
  point: Point;
  lastResort: boolean;
  shape: Shape;
  tierSetup: TierSetup;
  /** Equal for candidates that give the same settings. */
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

function byOrigin(a: DonorCandidate, b: DonorCandidate): number {
  return (
    compareText(a.lane.key, b.lane.key) ||
    a.point.provenance.row - b.point.provenance.row ||
    lowestConc(a.point) - lowestConc(b.point)
  );
}

/** The tier that a donor is sought for. */
interface WantedTier {
  engine: Engine;
  support: VariantSupport;
  kv: string;
  tier: Tier;
}

function ranWithTier({ status, launch }: Point, kv: string): boolean {
  return launch.kv === kv && status !== "in-progress";
}

/** In an order that does not depend on that of the lanes. */
function candidatesIn(lanes: Lane[], lastResort: boolean, { engine, support, kv, tier }: WantedTier): DonorCandidate[] {
  function candidateOf(lane: Lane, point: Point): DonorCandidate[] {
    const [worker] = cachingWorkers(point.launch);
    if (!worker || !ranWithTier(point, kv)) return [];
    const tierSetup = tierSetupOf(point.launch, worker, tier, support);
    const signature = canonicalJson([tierSetup.caching.args.toSorted(), tierSetup.caching.env, tierSetup.files]);
    return [{ lane, point, lastResort, shape: shapeOf(point.launch, worker, engine), tierSetup, signature }];
  }
  return lanes.flatMap((lane) => lane.points.flatMap((point) => candidateOf(lane, point))).sort(byOrigin);
}

/** Why the donor's host memory would be wrong for this shape, if it would. */
function whyShapeMisfits({ tierSetup, shape: donor, point, lane }: DonorCandidate, shape: Shape): string | undefined {
  const { memory, services } = tierSetup;
  const who = `The donor, ${point.deployment} of ${lane.key},`;
  if (memory.per === "store") return `${who} keeps its cache in standalone stores that are sized for its own nodes.`;
  if (memory.per === "worker" && donor.worker !== shape.worker) {
    return `${who} sizes host memory for a whole worker of another shape.`;
  }
  // More GPUs share the weights, so each has room for a larger KV cache, which the ratio would multiply.
  if (memory.per === "gpu-cache" && memory.ratio > 1 && shape.gpus > donor.gpus) {
    return `${who} takes ${memory.ratio} times its GPU cache in host memory, which may not fit for this larger worker.`;
  }
  const isLocal = /127\.0\.0\.1|localhost/.test(JSON.stringify([tierSetup.caching, tierSetup.files]));
  if (isLocal && !shape.oneNode)
    return `${who} reaches its cache on the same host, and this launch spans several workers or nodes.`;
  if (services.some(holdsCache) && donor.layout !== shape.layout) {
    return `${who} runs cache servers for another number of workers or nodes.`;
  }
  return undefined;
}

/** A candidate with the settings that the most points share. Of equally common settings, the earliest win. */
function mostUsed(candidates: DonorCandidate[]): DonorCandidate | undefined {
  return [...groupBy(candidates, ({ signature }) => signature).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** Each preference narrows the choice, unless no candidate meets it. */
function nearestTo(shape: Shape, candidates: DonorCandidate[]): DonorCandidate[] {
  const preferences: ((candidate: DonorCandidate) => boolean)[] = [
    ({ lastResort }) => !lastResort,
    (donor) => donor.shape.role === shape.role,
    (donor) => donor.shape.dpAttention === shape.dpAttention,
    (donor) => donor.shape.worker === shape.worker,
  ];
  return preferences.reduce(narrow, candidates);
}

export interface DonorSources {
  donors: Lane[];
  /** Main's version of overlaid and retired lanes. */
  lastResort: Lane[];
  missingDonors: { lane: string; reason: string }[];
  images: ImageVerdict[];
}

/** The donor for a point of this lane, image and shape. Throws Underivable where there is none. */
export type FindDonor = (wanted: WantedTier, lane: Lane, image: string, shape: Shape) => DonorCandidate;

function mayDonate({ engine, tier }: WantedTier, lane: Lane, donor: Lane): boolean {
  if (donor.engine !== engine.id) return false;
  if (tier.donor) return donor.key === tier.donor;
  return donor.modelPrefix === lane.modelPrefix && donor.hardware === lane.hardware;
}

function noDonorReason({ tier }: WantedTier, { missingDonors }: DonorSources): string {
  if (!tier.donor) return `No point of this model was measured with ${tier.title} on this hardware.`;
  const reason = missingDonors.find(({ lane }) => lane === tier.donor)?.reason;
  if (reason) return `The donor ${tier.donor} could not be read: ${reason.replace(/\.$/, "")}.`;
  return `The donor ${tier.donor} has no measured point with ${tier.title}.`;
}

function imageOf(name: string, { kv }: WantedTier, sources: DonorSources): Image {
  const ranTier = [...sources.donors, ...sources.lastResort].some(({ points }) =>
    points.some((point) => point.image === name && ranWithTier(point, kv)),
  );
  return { name, flags: sources.images.find(({ image }) => image === name)?.flags ?? {}, ranTier };
}

/** A candidate with its flags spelled for the image, or the reason that none will do. */
function choose(
  pool: DonorCandidate[],
  { tier }: WantedTier,
  lane: Lane,
  image: Image,
  shape: Shape,
): Result<DonorCandidate> {
  function whyUnsuitable(donor: DonorCandidate): string | undefined {
    if (donor.lane.vendor !== lane.vendor) return `${tier.title} was only measured on another vendor's hardware.`;
    return whyShapeMisfits(donor, shape) ?? whyImageLacksFlags(image, donor.tierSetup);
  }
  const spelled = pool.map((donor) => ({ ...donor, tierSetup: spelledFor(image, donor.tierSetup, tier) }));
  const sound = spelled.filter((donor) => !whyUnsuitable(donor));
  // A pinned donor gives every model the same settings, whatever its shape.
  const donor = mostUsed(tier.donor ? sound : nearestTo(shape, sound));
  if (!donor) return failure(nearestTo(shape, spelled).map(whyUnsuitable)[0] ?? "");
  const reason = whyImageLacksTier(image, tier);
  return reason ? failure(reason) : success(donor);
}

/** Remembers its answers, since the points of a deployment all ask the same. */
export function donorFinder(sources: DonorSources): FindDonor {
  const pools = new Map<string, DonorCandidate[]>();
  const images = new Map<string, Image>();
  const choices = new Map<string, Result<DonorCandidate>>();
  function poolFor(wanted: WantedTier, lane: Lane): DonorCandidate[] {
    const among = (lanes: Lane[]): Lane[] => lanes.filter((donor) => mayDonate(wanted, lane, donor));
    const key = [lane.engine, wanted.kv, wanted.tier.donor ?? [lane.modelPrefix, lane.hardware]].join();
    return remember(pools, key, () => [
      ...candidatesIn(among(sources.donors), false, wanted),
      ...candidatesIn(among(sources.lastResort), true, wanted),
    ]);
  }
  return (wanted, lane, name, shape) => {
    if (wanted.tier.donor && poolFor(wanted, lane).length === 0) {
      // A pinned donor that is missing is a fault of pipeline/ or of the clone, and says nothing of this point.
      throw new Underivable(noDonorReason(wanted, sources), "maintainer");
    }
    const choice = remember(choices, [lane.key, wanted.kv, name, ...Object.values(shape)].join(), () => {
      const pool = poolFor(wanted, lane);
      if (pool.length === 0) return failure(noDonorReason(wanted, sources));
      const image = remember(images, `${wanted.kv} ${name}`, () => imageOf(name, wanted, sources));
      return choose(pool, wanted, lane, image, shape);
    });
    if (!choice.ok) throw new Underivable(choice.reason);
    return choice.value;
  };
}
