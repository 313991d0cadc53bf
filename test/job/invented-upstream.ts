import { stringify } from "yaml";
import { gitRepo } from "../support/git-repo.ts";

// No registry of this name is listed in the pipeline, so none is asked.
const IMAGE = "registry.invalid/sglang:invented";

export const keyOf = (model) => `${model}-fp4-b300-sglang-agentic`;

/** The recipe of an invented model's only lane. */
export function recipeOf(model, args = {}) {
  const recipe = {
    schema: 2,
    engine: "sglang",
    frontend: { type: "sglang" },
    model: { path: `hf:invented/${model}`, container: IMAGE, precision: "fp4" },
    resources: { gpus_per_node: 8 },
    roles: { agg: { nodes: 1, workers: 1, gpus: 4, args: { "tensor-parallel-size": 4, ...args } } },
  };
  return { [`benchmarks/${model}.yaml`]: stringify(recipe) };
}

function laneOf(model) {
  const row = { tp: 4, "conc-list": [4], "kv-offloading": "none", "srt-recipe": `benchmarks/${model}.yaml` };
  const lane = { image: IMAGE, model: `invented/${model}`, "model-prefix": model, precision: "fp4" };
  const scenarios = { "agentic-coding": [{ "search-space": [row] }] };
  return [keyOf(model), { ...lane, framework: "sglang", runner: "cluster:b300-lab", multinode: false, scenarios }];
}

export function inventedUpstream(models) {
  const upstream = gitRepo();
  const first = upstream.commit({
    "configs/nvidia-master.yaml": stringify(Object.fromEntries(models.map(laneOf))),
    "configs/runners.yaml": stringify({ clusters: { "b300-lab": { "gpus-per-node": 8 } } }),
    ...Object.assign({}, ...models.map((model) => recipeOf(model))),
  });
  return { ...upstream, first };
}
