import { LaneError } from "../model/errors.ts";
import { type CurveSelector, curveSelectorSchema } from "../model/pipeline/acceptance.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { Tree } from "../model/upstream.ts";
import { layoutOf } from "./layout.ts";
import { pythonStr } from "./python/text.ts";
import { readYaml } from "./python/yaml.ts";
import { mapAt } from "./recipe/values.ts";

type Rules = Pipeline["acceptance"];

/** The facts by which upstream picks a golden acceptance curve. */
export interface Drafting {
  /** Lower case, as the engine names it. */
  method: string;
  /** The index into the curve. */
  draftLength?: number;
  draftModel?: string;
  sampling?: string;
  verifier?: string;
  kvCacheDtype?: string;
  /** The engine adapts how many draft tokens it verifies. */
  adaptive?: boolean;
}

const OPTIONAL_FACTS = ["draft_family", "draft_sample", "verify", "draft_kv_cache_dtype"] as const;
const RESERVED_KEYS = ["collection", "source_run"];

export function goldenFolders(tree: Tree): string[] {
  const { root } = layoutOf(tree);
  return [`${root}infx/golden_al_distribution`, `${root}golden_al_distribution`];
}

/** The acceptance length that upstream injects, or undefined where it injects none. Throws if the curve is missing. */
export async function goldenLength(
  tree: Tree,
  model: string,
  draft: Drafting,
  rules: Rules,
): Promise<number | undefined> {
  if (draft.adaptive && (await exemptsAdaptive(tree))) return undefined;
  const name = await curveName(tree, model, draft, rules);
  const path = goldenFile(tree, name);
  if (!path) throw new LaneError(`there is no curve ${name}.yaml`);
  const curve = mapAt(await readYaml(tree, path));
  const [key = ""] = Object.keys(curve).filter((each) => !RESERVED_KEYS.includes(each));
  const length = Number(pythonStr(mapAt(curve, key, rules.thinkingMode)[String(draft.draftLength)]));
  if (length >= 1) return length;
  throw new LaneError(`${name}.yaml has no value for ${draft.draftLength ?? "an unstated number of"} draft tokens`);
}

export function acceptanceCodePath(tree: Tree): string {
  return `${layoutOf(tree).root}infx/srt_slurm/synthetic_acceptance.py`;
}

/** Only some versions of upstream's launcher leave adaptive verification alone. */
async function exemptsAdaptive(tree: Tree): Promise<boolean> {
  const path = acceptanceCodePath(tree);
  return !tree.blobId(path) || (await tree.read(path)).includes('.get("enable_adaptive_verification")');
}

function goldenFile(tree: Tree, name: string): string | undefined {
  return goldenFolders(tree)
    .map((folder) => `${folder}/${name}.yaml`)
    .find((path) => tree.blobId(path));
}

async function curveName(tree: Tree, model: string, draft: Drafting, rules: Rules): Promise<string> {
  const names = new Map(Object.entries({ ...rules.methods, ...mapAt(rules.methodsByModel, model) }));
  const facts = factsOf(model, String(names.get(draft.method) ?? draft.method), draft);
  const identities = goldenFile(tree, "identities");
  if (!identities) return bestMatch(Object.entries(rules.curves), facts) ?? `${model}_${facts.method}`;

  const selectors = Object.entries(mapAt(await readYaml(tree, identities))).flatMap(([name, identity]) => {
    const { data } = curveSelectorSchema.safeParse(mapAt(identity, "select"));
    return data ? [[name, data] as [string, CurveSelector]] : [];
  });
  const name = bestMatch(selectors, facts);
  if (name) return name;
  throw new LaneError(`identities.yaml selects no curve for ${model} with ${facts.method}`);
}

function factsOf(model: string, method: string, draft: Drafting): CurveSelector {
  return {
    model_prefixes: [model],
    method,
    draft_family: /gqa/i.test(draft.draftModel ?? "") ? "gqa" : "default",
    draft_sample: draft.sampling,
    verify: draft.verifier,
    draft_kv_cache_dtype: draft.kvCacheDtype?.toLowerCase().replace("fp8_e4m3", "fp8").replace("bfloat16", "bf16"),
  };
}

function bestMatch(selectors: [string, CurveSelector][], facts: CurveSelector): string | undefined {
  const [best, next] = selectors
    .filter(([, selector]) => selects(selector, facts))
    .map(([name, selector]) => ({ name, facts: OPTIONAL_FACTS.filter((fact) => selector[fact]).length }))
    .sort((a, b) => b.facts - a.facts);
  if (best && best.facts === next?.facts) throw new LaneError(`the curves ${best.name} and ${next.name} both match`);
  return best?.name;
}

function selects(selector: CurveSelector, facts: CurveSelector): boolean {
  return (
    selector.method === facts.method &&
    facts.model_prefixes.every((model) => selector.model_prefixes.includes(model)) &&
    OPTIONAL_FACTS.every((fact) => !selector[fact] || selector[fact] === facts[fact])
  );
}
