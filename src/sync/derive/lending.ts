import { Underivable } from "../../launch/variants/support.ts";
import { remember } from "../../model/collections.ts";
import type { ImageVerdict, Lane } from "../../model/page.ts";
import {
  type Candidate,
  candidatesIn,
  isMeasuredWith,
  type Lender,
  mostUsed,
  nearestTo,
  type Shape,
  shapeObjection,
} from "./donors.ts";
import { flagObjection, type Image, imageObjection, spelledFor } from "./image-support.ts";

export interface DonorSources {
  donors: Lane[];
  /** Main's version of overlaid and retired lanes. */
  lastResort: Lane[];
  missingDonors: { lane: string; reason: string }[];
  images: ImageVerdict[];
}

/** The donor for a point of this lane, image and shape. Throws Underivable where there is none. */
export type FindDonor = (lender: Lender, lane: Lane, image: string, shape: Shape) => Candidate;

function lends({ engine, tier }: Lender, lane: Lane, donor: Lane): boolean {
  if (donor.engine !== engine.id) return false;
  if (tier.donor) return donor.key === tier.donor;
  return donor.modelPrefix === lane.modelPrefix && donor.hardware === lane.hardware;
}

function noDonorReason({ tier }: Lender, { missingDonors }: DonorSources): string {
  if (!tier.donor) return `No point of this model was measured with ${tier.title} on this hardware.`;
  const reason = missingDonors.find(({ lane }) => lane === tier.donor)?.reason;
  if (reason) return `The donor ${tier.donor} could not be read: ${reason.replace(/\.$/, "")}.`;
  return `The donor ${tier.donor} has no measured point with ${tier.title}.`;
}

function imageOf(name: string, { kv }: Lender, sources: DonorSources): Image {
  const ranTier = [...sources.donors, ...sources.lastResort].some(({ points }) =>
    points.some((point) => point.image === name && isMeasuredWith(point, kv)),
  );
  return { name, flags: sources.images.find(({ image }) => image === name)?.flags ?? {}, ranTier };
}

/** A candidate with its loan spelled for the image, or the reason that none will do. */
function choose(pool: Candidate[], { tier }: Lender, lane: Lane, image: Image, shape: Shape): Candidate | string {
  function objectionTo(donor: Candidate): string | undefined {
    if (donor.lane.vendor !== lane.vendor) return `${tier.title} was only measured on another vendor's hardware.`;
    return shapeObjection(donor, shape) ?? flagObjection(image, donor.loan);
  }
  const spelled = pool.map((donor) => ({ ...donor, loan: spelledFor(image, donor.loan, tier) }));
  const sound = spelled.filter((donor) => !objectionTo(donor));
  // A lane that lends to every model lends the same settings to all.
  const donor = mostUsed(tier.donor ? sound : nearestTo(shape, sound));
  if (donor) return imageObjection(image, tier) ?? donor;
  return nearestTo(shape, spelled).map(objectionTo)[0] ?? "";
}

/** Remembers its answers, since the points of a deployment all ask the same. */
export function donorFinder(sources: DonorSources): FindDonor {
  const pools = new Map<string, Candidate[]>();
  const images = new Map<string, Image>();
  const choices = new Map<string, Candidate | Underivable>();
  function poolFor(lender: Lender, lane: Lane): Candidate[] {
    const among = (lanes: Lane[]): Lane[] => lanes.filter((donor) => lends(lender, lane, donor));
    const key = [lane.engine, lender.kv, lender.tier.donor ?? [lane.modelPrefix, lane.hardware]].join();
    return remember(pools, key, () => [
      ...candidatesIn(among(sources.donors), false, lender),
      ...candidatesIn(among(sources.lastResort), true, lender),
    ]);
  }
  return (lender, lane, name, shape) => {
    const choice = remember(choices, [lane.key, lender.kv, name, ...Object.values(shape)].join(), () => {
      const pool = poolFor(lender, lane);
      if (pool.length === 0) return new Underivable(noDonorReason(lender, sources));
      const image = remember(images, `${lender.kv} ${name}`, () => imageOf(name, lender, sources));
      const chosen = choose(pool, lender, lane, image, shape);
      return typeof chosen === "string" ? new Underivable(chosen) : chosen;
    });
    if (choice instanceof Underivable) throw choice;
    return choice;
  };
}
