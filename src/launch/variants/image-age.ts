import { parseImage } from "../../model/image-name.ts";
import type { Since } from "../../model/pipeline/tiers.ts";

function numbersOf(version: string): number[] {
  return version.replace(/^v/, "").split(".").map(Number);
}

function isAtLeast(version: string, minimum: string): boolean {
  const have = numbersOf(version);
  const gaps = numbersOf(minimum).map((number, index) => (have[index] ?? 0) - number);
  return (gaps.find((gap) => gap !== 0) ?? 0) >= 0;
}

/** Whether the release or build date in an image's tag is recent enough. Undefined where the tag does not tell. */
export function isRecentEnough(image: string, since: Since): boolean | undefined {
  const tag = parseImage(image)?.tag ?? "";
  const version = /^v(\d+(?:\.\d+)+)/.exec(tag)?.[1];
  const date = /(?:^|\D)(20\d{6})(?![\da-f])/.exec(tag)?.[1];
  const verdicts = [
    version && since.version ? isAtLeast(version, since.version) : undefined,
    date && since.nightly ? date >= since.nightly.replaceAll("-", "") : undefined,
  ];
  return verdicts.includes(true) || verdicts.find((verdict) => verdict !== undefined);
}

/** Such as `v0.5.20, or a nightly from 2026-09-08`. */
export function sinceText({ version, nightly }: Since): string {
  return [version?.replace(/^v?/, "v"), nightly && `a nightly from ${nightly}`].filter(Boolean).join(", or ");
}
