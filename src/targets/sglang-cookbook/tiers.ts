// We derive a tier for each point. The format holds HiCache once a cell and Mooncake once a file, so take what fits most.
import { hasFlag } from "../../model/args.ts";
import { canonicalJson, groupBy } from "../../model/collections.ts";
import type { Launch } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import { blocksOf } from "./blocks.ts";
import { type Cell, type Cookbook, KV_TIERS, ROUTERS } from "./cookbook.ts";
import { type Deployment, launchOf } from "./deployments.ts";
import { type CookbookDialect, LEGACY_LINKER_CONFIG } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";
import { type Addition, NO_ADDITION, withAddition, withLinkerSpelling, withoutTier } from "./kv-transform.ts";

/** One of our derived launches, with each worker before and after the tier is added. */
interface TierDerivation {
  launch: Launch;
  blocks: CookbookBlock[];
  workers: { bare: CookbookBlock; wanted: CookbookBlock; legacyLinkerConfig: boolean }[];
}

/** Whether the image takes the linker's config under its old name. */
export function usesLegacyLinker({ points }: Deployment): boolean {
  const launches = points.flatMap((point) => [point.launch, ...point.variants]).filter(({ kv }) => kv === "mooncake");
  return launches.some(({ processes }) => processes.some(({ args }) => hasFlag(args, LEGACY_LINKER_CONFIG)));
}

function derivationsOf(deployment: Deployment, kv: string, dialect: CookbookDialect): TierDerivation[] {
  if (!deployment.tiers.includes(kv)) return [];
  const legacyLinkerConfig = usesLegacyLinker(deployment);
  return deployment.points.flatMap((point) =>
    deployment.routers.flatMap((router) => {
      const measured = launchOf(point, router, point.launch.kv);
      const launch = launchOf(point, router, kv);
      if (!measured || !launch || launch === measured) return [];
      const blocks = blocksOf(launch, dialect);
      const workers = blocksOf(measured, dialect).flatMap((block) => {
        const wanted = block.kind === "worker" && blocks.find(({ role }) => role === block.role);
        return wanted ? [{ bare: withoutTier(block, measured.kv, dialect), wanted, legacyLinkerConfig }] : [];
      });
      return [{ launch, blocks, workers }];
    }),
  );
}

/** The item with the best score; the first, in a tie. */
function bestOf<T>(candidates: T[], score: (candidate: T, occurrences: number) => number): T | undefined {
  const scored = [...groupBy(candidates, canonicalJson).values()].map((same) => ({
    candidate: same[0],
    score: score(same[0], same.length),
  }));
  return scored.sort((a, b) => b.score - a.score)[0]?.candidate;
}

function mostCommon<T>(items: T[]): T | undefined {
  return bestOf(items, (_, occurrences) => occurrences);
}

function bestAddition(derivations: TierDerivation[], holdsCache: boolean, dialect: CookbookDialect): Addition {
  const all = derivations
    .flatMap(({ workers }) => workers)
    .filter(({ bare }) => (bare.role !== "decode") === holdsCache);
  const candidates = all.map(({ bare, wanted }) => ({
    args: wanted.args.filter(([flag]) => !hasFlag(bare.args, flag)),
    env: Object.fromEntries(Object.entries(wanted.env).filter(([name]) => !Object.hasOwn(bare.env, name))),
  }));
  const fits = (addition: Addition): number =>
    all.filter((each) => sameData(withLinkerSpelling(withAddition(each.bare, addition), each, dialect), each.wanted))
      .length;
  return bestOf(candidates, fits) ?? NO_ADDITION;
}

function donorOf(derivations: TierDerivation[]): { donor: string; donorHardware: string; donorRef?: string } {
  const donors = derivations.flatMap(({ launch: { donor } }) =>
    donor ? [{ donor: donor.lane, donorHardware: donor.hardware, ...(donor.lastResort && { donorRef: "main" }) }] : [],
  );
  return mostCommon(donors) ?? { donor: "", donorHardware: "" };
}

/** The component shows it to readers, as a tooltip. */
function reasonWithout({ points }: Deployment, tier: string): string {
  const reasons = points.flatMap(({ unavailable }) => unavailable).filter(({ kv }) => kv === tier);
  return reasons.find(({ audience }) => audience !== "maintainer")?.reason ?? "not derived for this deployment";
}

export function kvOf(deployment: Deployment, dialect: CookbookDialect): Cell["kv"] {
  const missing = KV_TIERS.filter((tier) => !deployment.tiers.includes(tier));
  const derivations = derivationsOf(deployment, "hicache", dialect);
  return {
    available: deployment.tiers,
    unavailable: Object.fromEntries(missing.map((tier) => [tier, reasonWithout(deployment, tier)])),
    ...(derivations[0] && {
      hicache: { args: bestAddition(derivations, true, dialect).args, ...donorOf(derivations) },
    }),
  };
}

export function kvMooncakeOf(deployments: Deployment[], dialect: CookbookDialect): Cookbook["kvMooncake"] {
  const derivations = deployments.flatMap((deployment) => derivationsOf(deployment, "mooncake", dialect));
  const masters = derivations.flatMap(({ blocks }) => blocks.filter(({ kind }) => kind === "mooncake-master"));
  const anyMaster = mostCommon(masters);
  if (!anyMaster) return null;
  const masterFor = (router: string): CookbookBlock => {
    const own = derivations.filter(({ launch }) => launch.router === router).flatMap(({ blocks }) => blocks);
    return mostCommon(own.filter((block) => masters.includes(block))) ?? anyMaster;
  };
  return {
    ...donorOf(derivations),
    master: Object.fromEntries(ROUTERS.toSorted().map((router) => [router, masterFor(router)])),
    ...bestAddition(derivations, true, dialect),
    decode_env: bestAddition(derivations, false, dialect).env,
  };
}
