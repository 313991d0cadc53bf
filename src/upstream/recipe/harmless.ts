import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { atMost } from "../../model/plain-text.ts";

const KEYS_NAMED = 10;

/** Refuses the recipe keys that are not modelled, unless `pipeline/harmless.yaml` lists them. Keys are dotted paths. */
export function requireHarmless(keys: string[], harmless: Pipeline["harmless"]): void {
  const unknown = keys.filter((key) => ![key, anyOwner(key)].some((each) => Object.hasOwn(harmless, each)));
  if (unknown.length === 0) return;
  const lines = unique(unknown.map(anyOwner)).map((key) => `\`${yamlKey(key)}: SAY WHY\``);
  throw new LaneError(
    `the launcher setting ${atMost(unknown, KEYS_NAMED)} is not modelled. ` +
      `If it changes no command, add to pipeline/harmless.yaml: ${atMost(lines, KEYS_NAMED)}`,
  );
}

function anyOwner(key: string): string {
  return key.replace(/^(roles|services)\.\w+\./, "$1.*.");
}

function yamlKey(key: string): string {
  return /^[a-z][\w.*-]*$/i.test(key) ? key : JSON.stringify(key);
}
