import { compareText } from "../../model/collections.ts";
import { LaneError, SubmissionError } from "../../model/errors.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { isMap } from "../python/yaml.ts";

type VariantBlock = Record<string, unknown>;

const MAX_VARIANTS = 500;

export interface Variant {
  /** Absent for a file without `base`. */
  name?: string;
  recipe: VariantBlock;
}

interface Expansion {
  selector?: string;
  /** Merged under the recipe, or under its `base`. */
  shared?: VariantBlock;
  /** Who resolves a zip: InferenceX's binder drops its nulls, srt-slurm merges it over `base` a second time. */
  resolver: "binder" | "launcher";
}

/** The recipes that a selector picks from a file. */
export function selectVariants(file: VariantBlock, { selector, shared = {}, resolver }: Expansion): Variant[] {
  if (!("base" in file)) {
    if (selector) throw new SubmissionError(`it has no base, so there is no ${selector} to select`);
    return [{ recipe: underlaid(shared, file) }];
  }
  const base = underlaid({ ...shared, ...(file.schema !== undefined && { schema: file.schema }) }, block(file, "base"));
  if (selector === "base") return [{ name: "base", recipe: base }];

  const [, pattern = "*", index] = /^(.+?)(?:\[(\d+)\])?$/s.exec(selector ?? "") ?? [];
  const patches: [name: string, patch: () => VariantBlock][] = [];
  for (const key of variantKeys(file).filter((each) => matchesWildcard(pattern, each))) {
    patches.push(...(key.startsWith("zip_") ? zipItems(key, block(file, key)) : [plainItem(key, file)]));
    if (patches.length > MAX_VARIANTS) throw new LaneError(`it has more than ${MAX_VARIANTS} variants`);
  }
  const chosen = patches.filter(([name]) => index === undefined || name.endsWith(`[${Number(index)}]`));
  if (chosen.length === 0) throw new SubmissionError(`it has no variant ${selector ?? "besides base"}`);
  return chosen.map(([name, patch]) => {
    const recipe = merged(base, patch());
    if (!name.startsWith("zip_")) return { name, recipe };
    return { name, recipe: resolver === "binder" ? withoutNulls(recipe) : merged(base, recipe) };
  });
}

function variantKeys(file: VariantBlock): string[] {
  return Object.keys(file)
    .filter((key) => /^(zip_)?override_/.test(key))
    .sort(compareText);
}

function block(file: VariantBlock, key: string): VariantBlock {
  const value = file[key] ?? {};
  if (isMap(value)) return value;
  throw new SubmissionError(`its ${key} is not a map`);
}

function plainItem(key: string, file: VariantBlock): [string, () => VariantBlock] {
  return [key, () => block(file, key)];
}

function zipItems(key: string, zip: VariantBlock): [string, () => VariantBlock][] {
  const lengths = new Set(axisLengths(zip));
  if (lengths.size > 1) lengths.delete(1);
  const [length = 0, ...others] = lengths;
  if (length === 0 || others.length > 0) {
    throw new SubmissionError(
      `the lists of ${key} must have one length, and have ${[...lengths].join(", ") || "none"}`,
    );
  }
  const count = Math.min(length, MAX_VARIANTS + 1);
  return Array.from({ length: count }, (_, index) => [`${key}[${index}]`, () => slice(zip, index)]);
}

function axisLengths(value: unknown): number[] {
  if (Array.isArray(value)) return [value.length];
  return isMap(value) ? Object.values(value).flatMap(axisLengths) : [];
}

function slice(zip: VariantBlock, index: number): VariantBlock {
  return mapEntries(zip, (value) => {
    if (Array.isArray(value)) return value[value.length === 1 ? 0 : index];
    return isMap(value) ? slice(value, index) : value;
  });
}

/** Maps merge, anything else replaces, and null deletes. */
function merged(base: VariantBlock, patch: VariantBlock): VariantBlock {
  const result = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const before = result.get(key);
    if (value === null) result.delete(key);
    else result.set(key, isMap(before) && isMap(value) ? merged(before, value) : value);
  }
  return Object.fromEntries(result);
}

/** As `merged`, but the recipe's nulls stay. */
function underlaid(defaults: VariantBlock, recipe: VariantBlock): VariantBlock {
  const own = mapEntries(recipe, (value, key) => {
    const fallback = defaults[key];
    return isMap(fallback) && isMap(value) ? underlaid(fallback, value) : value;
  });
  return { ...defaults, ...own };
}

function withoutNulls(map: VariantBlock): VariantBlock {
  const set = Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null));
  return mapEntries(set, (value) => (isMap(value) ? withoutNulls(value) : value));
}

function mapEntries(map: VariantBlock, change: (value: unknown, key: string) => unknown): VariantBlock {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
