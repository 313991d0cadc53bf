import { isRecentEnough, sinceText } from "../../launch/variants/image-age.ts";
import type { Loan } from "../../launch/variants/tiers.ts";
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
export function imageObjection({ name, flags, ranTier }: Image, { title, flag, since }: Tier): string | undefined {
  const knowsFlag = flag === undefined ? undefined : flags[flag];
  if (ranTier || knowsFlag) return undefined;
  if (knowsFlag === false) return `The image's engine has no ${flag}.`;
  const isRecent = since ? isRecentEnough(name, since) : true;
  if (isRecent) return undefined;
  if (isRecent === false && since) return `${title} needs a newer image: ${sinceText(since)}.`;
  return `It is not known whether the image supports ${title}: no point ran it there, and its tag does not tell.`;
}

/** The loan in the spelling that the image knows. The donor's stands where that was not looked up. */
export function spelledFor({ flags }: Image, loan: Loan, { renamed }: Tier): Loan {
  function respell([flag, ...values]: Arg): Arg {
    const spellings = Object.entries(renamed).find((pair) => pair.includes(flag));
    return [spellings?.find((spelling) => flags[spelling]) ?? flag, ...values];
  }
  return { ...loan, caching: { ...loan.caching, args: loan.caching.args.map(respell) } };
}

export function flagObjection({ flags }: Image, { caching, companions }: Loan): string | undefined {
  const missing = [...caching.args, ...companions.args].find(([flag]) => flags[flag] === false);
  return missing && `The image's engine has no ${missing[0]}, which the donor sets.`;
}
