import { isRecentEnough, sinceText } from "../../launch/variants/image-age.ts";
import type { TierSetup } from "../../launch/variants/tiers.ts";
import type { Arg } from "../../model/launch.ts";
import type { Tier } from "../../model/pipeline/tiers.ts";

export interface Image {
  name: string;
  /** Whether the engine's source has a flag, where that was looked up. */
  flags: Record<string, boolean>;
  /** Some point was measured with this image and this tier. */
  ranTier: boolean;
}

/** Why the image cannot be trusted to run the tier, if it cannot. */
export function whyImageLacksTier({ name, flags, ranTier }: Image, { title, flag, since }: Tier): string | undefined {
  const knowsFlag = flag === undefined ? undefined : flags[flag];
  if (ranTier || knowsFlag) return undefined;
  if (knowsFlag === false) return `The image's engine has no ${flag}.`;
  const isRecent = since ? isRecentEnough(name, since) : true;
  if (isRecent) return undefined;
  if (isRecent === false && since) return `${title} needs a newer image: ${sinceText(since)}.`;
  return `It is not known whether the image supports ${title}: no point ran it there, and its tag does not tell.`;
}

/** Respells renamed flags as the image knows them. Where the image was not looked up, the donor's spelling stays. */
export function spelledFor({ flags }: Image, tierSetup: TierSetup, { renamed }: Tier): TierSetup {
  function respell([flag, ...values]: Arg): Arg {
    const spellings = Object.entries(renamed).find((pair) => pair.includes(flag));
    return [spellings?.find((spelling) => flags[spelling]) ?? flag, ...values];
  }
  return { ...tierSetup, caching: { ...tierSetup.caching, args: tierSetup.caching.args.map(respell) } };
}

export function whyImageLacksFlags({ flags }: Image, { caching, companions }: TierSetup): string | undefined {
  const missing = [...caching.args, ...companions.args].find(([flag]) => flags[flag] === false);
  return missing && `The image's engine has no ${missing[0]}, which the donor sets.`;
}
