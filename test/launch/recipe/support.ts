// Invented lanes and recipes, in the layout with fragments unless a test says otherwise.
import { stringify } from "yaml";
import { engineFor } from "../../../src/launch/engines/index.ts";
import { renderRecipeLane } from "../../../src/launch/recipe/render.ts";
import { readMasterConfig } from "../../../src/upstream/master-config.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { memoryTree } from "../../support/memory-tree.ts";

export const RECIPES = "benchmarks/multi_node/srt-slurm-recipes";
export const CHECKPOINT = "acme/Heron-FP4";

const RUNNERS = "clusters:\n  gb300-lab: {gpus-per-node: 4, available-cpu-dram-mib: 1_000_000}\n";
const pipeline = loadPipeline();

/** A tree with one lane of one row. A recipe is YAML text, or a value to write as YAML. */
export async function upstream({ recipe, lane = {}, row = {}, block = {}, files = {}, vendor = "nvidia" }) {
  const multinode = lane.multinode ?? true;
  const topology = multinode && !row.prefill ? { worker: { tp: 4 } } : {};
  const entry = {
    image: "acme/engine:v1",
    model: CHECKPOINT,
    "model-prefix": "heron",
    precision: "fp4",
    framework: "sglang",
    runner: "cluster:gb300-lab",
    multinode,
    "srt-recipe-dir": "heron",
    ...lane,
    scenarios: {
      "agentic-coding": [
        { ...block, "search-space": [{ "conc-list": [4], "srt-recipe": "a.yaml", ...topology, ...row }] },
      ],
    },
  };
  const folder = multinode ? RECIPES : RECIPES.replace("multi", "single");
  const tree = memoryTree({
    [`configs/${vendor}-master.yaml`]: stringify({ heron: entry }),
    "configs/runners.yaml": RUNNERS,
    [`${folder}/heron/a.yaml`]: typeof recipe === "string" ? recipe : stringify({ schema: 2, ...recipe }),
    ...files,
  });
  return { tree, lane: (await readMasterConfig(tree)).lane("heron") };
}

export async function renderPoints(options) {
  const { tree, lane } = await upstream(options);
  return renderRecipeLane(tree, lane, engineFor(lane.framework), pipeline);
}

export async function render(options) {
  const [{ launch }] = await renderPoints(options);
  return launch;
}

/** The process of a kind or role. */
export function find(launch, name) {
  return launch.processes.find(({ kind, role }) => kind === name || role === name);
}

export function line({ cmd, args }) {
  return [cmd, ...args.flat()].join(" ");
}

export function file(launch, name) {
  return launch.files.find((each) => each.name === name)?.content;
}

export function role(overrides = {}) {
  return { nodes: 1, workers: 1, ...overrides };
}
