// An invented pull request against an invented upstream in today's layout.
import { stringify } from "yaml";
import { withPin } from "../../src/lanes/pin.ts";
import { lintPull } from "../../src/lint/lint.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { gitRepo } from "../support/git-repo.ts";

export const ROOT = "inferencex-e2e";
export const MASTER = `${ROOT}/configs/nvidia-master.yaml`;
export const LOG = `${ROOT}/perf-changelog.yaml`;
export const RECIPES = `${ROOT}/benchmarks/multi_node/srt-slurm-recipes`;
export const KEY = "heron-b300";
export const RECIPE = `${RECIPES}/${KEY}/agg.yaml`;
export const DRAFTS = { "speculative-algorithm": "NEXTN", "speculative-num-steps": 3 };
export const pipeline = loadPipeline();

const GOLDEN = { [`${ROOT}/infx/golden_al_distribution/heron_mtp.yaml`]: "heron:\n  thinking_on:\n    3: 2.87\n" };

/** One multi-node lane. `old` gives it a recipe of schema 1, whose acceptance nothing injects. */
export function laneFiles({ key, row, worker, args, env, recipe, old, fixed, before, files } = {}) {
  const settings = old ? { "additional-settings": [`CONFIG_FILE=recipes/${KEY}/agg.yaml`] } : {};
  const rows = [
    {
      "conc-list": [4, 8],
      ...(!old && { "srt-recipe": "agg.yaml" }),
      worker: { "num-worker": 1, tp: 4, ...settings, ...worker },
      ...row,
    },
  ];
  const scenarios = fixed
    ? { "fixed-seq-len": [{ isl: 1024, osl: 1024, "search-space": rows }] }
    : { "agentic-coding": [{ "search-space": rows }] };
  const entry = {
    ...{ image: "lmsysorg/sglang:v0.5.22", model: "acme/heron", "model-prefix": "heron", runner: "cluster:b300-lab" },
    ...{ precision: "fp4", framework: "sglang", multinode: true, ...(!old && { "srt-recipe-dir": KEY }) },
    ...{ scenarios, ...key },
  };
  const flags = { "tensor-parallel-size": 4, ...args };
  const body = old
    ? {
        resources: { gpus_per_node: 4, agg_nodes: 1, agg_workers: 1, gpus_per_agg: 4 },
        backend: { type: "sglang", aggregated_environment: env ?? {}, sglang_config: { aggregated: flags } },
      }
    : {
        ...{ schema: 2, engine: "sglang", resources: { gpus_per_node: 4 } },
        roles: { agg: { nodes: 1, workers: 1, gpus: 4, args: flags, env: env ?? {} } },
      };
  return {
    [MASTER]: stringify({ ...before, [KEY]: entry }),
    [RECIPE]: stringify({ ...body, frontend: { type: "sglang", enable_multiple_frontends: false }, ...recipe }),
    ...files,
  };
}

export function entry({ text = "Tune", extra = "", pr = 7 } = {}) {
  const link = `https://github.com/SemiAnalysisAI/InferenceX/pull/${pr}`;
  return `- config-keys:\n    - ${KEY}\n  description:\n    - "${text}"\n${extra}  pr-link: ${link}\n`;
}

export const FIRST_ENTRY = entry({ pr: 1 });

/** Main has the lane as `main` describes it, and pull request 7 as `lane` does. */
export function repoWith({ main = {}, log, ...lane } = {}) {
  const repo = gitRepo();
  const onMain = main === null ? { [MASTER]: "{}\n" } : laneFiles({ old: lane.old, fixed: lane.fixed, ...main });
  repo.commit({ ...onMain, ...GOLDEN, [LOG]: FIRST_ENTRY });
  repo.pull(7, { ...laneFiles(lane), [LOG]: `${FIRST_ENTRY}\n${log ?? entry()}` });
  return repo;
}

export function lintOf(change, { review, targets = pipeline.targets, ...options } = {}) {
  const rules = { ...pipeline, targets, review: { ...pipeline.review, ...review } };
  return withPin({ repo: repoWith(change).dir }, rules, (upstream) => lintPull(upstream, rules, 7, options));
}
