// An invented InferenceX in today's layout, and a workspace that syncs it.
import { stringify } from "yaml";
import { commandSets, readOutput, sync } from "../../src/index.ts";
import { gitRepo } from "./git-repo.ts";
import { readFiles, tempFolder } from "./temp.ts";

export const MASTER = "inferencex-e2e/configs/nvidia-master.yaml";
export const recipePath = (key) => `inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/${key}/agentic.yaml`;

/** A key is `<model>-<hardware>`, with any ending. */
function keyEntry(key, { concs = [4, 8], image = "lmsysorg/sglang:v0.5.22", rows, framework = "sglang" }) {
  const [model, hardware] = key.split("-");
  const row = { tp: 4, "kv-offloading": "none", "conc-list": concs, "srt-recipe": "agentic.yaml" };
  return {
    ...{ image, model: `acme/${model}`, "model-prefix": model, runner: `cluster:${hardware}-lab`, precision: "fp4" },
    ...{ framework, multinode: false, "srt-recipe-dir": key },
    scenarios: { "agentic-coding": [{ "search-space": (rows ?? [{}]).map((each) => ({ ...row, ...each })) }] },
  };
}

function recipe({ args, env }) {
  return stringify({
    schema: 2,
    engine: "sglang",
    resources: { gpus_per_node: 8 },
    frontend: { type: "sglang", enable_multiple_frontends: false },
    roles: { agg: { nodes: 1, args: { "tensor-parallel-size": 4, ...args }, env: env ?? {} } },
  });
}

/** The master config and recipes of `{key: {concs, image, rows, args, env, recipe}}`. */
export function lanesAsFiles(lanes) {
  const entries = Object.entries(lanes);
  return {
    [MASTER]: stringify(Object.fromEntries(entries.map(([key, lane]) => [key, keyEntry(key, lane)]))),
    ...Object.fromEntries(entries.map(([key, lane]) => [recipePath(key), lane.recipe ?? recipe(lane)])),
  };
}

export function upstreamWith(lanes, files = {}) {
  const repo = gitRepo();
  const first = repo.commit({ ...lanesAsFiles(lanes), ...files });
  const workspace = tempFolder();
  const sets = (filter = {}) =>
    commandSets(readOutput(`${workspace}/output`).pages).filter((set) =>
      Object.entries({ derived: false, ...filter }).every(([field, value]) => set[field] === value),
    );
  return {
    repo,
    first,
    workspace,
    sets,
    /** Each takes all the lanes of the new commit. */
    main: (next, options) => repo.commit(lanesAsFiles(next), options),
    pull: (number, next, options) => repo.pull(number, lanesAsFiles(next), options),
    sync: (options) => sync({ workspace, repo: repo.dir, gitOnly: true, images: false, ...options }),
    files: (folder = "") => readFiles(`${workspace}/${folder}`),
    flag: (lane, name) => sets({ lane })[0].processes[0].args.find(([flag]) => flag === name)?.[1],
  };
}
