// An invented model, its recipe and its lanes.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { CommandError } from "../../../src/model/errors.ts";
import { runExport } from "../../../src/targets/export.ts";
import { readExportRecord } from "../../../src/targets/export-record.ts";
import { recipeSchema } from "../../../src/targets/vllm-recipes/builder/recipe.ts";
import { vllmRecipes } from "../../../src/targets/vllm-recipes/index.ts";
import { encodeDataFiles } from "../../../src/workspace/data-files.ts";
import { workspaceAt } from "../../../src/workspace/folders.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../../support/builders.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";

export const PATH = "recipes/models/acme/Heron.yaml";
export const KEY = "heron-fp4-b300-vllm-agentic";
export const TP = "b300_agentx_fp4_tp";
export const B300 = { id: "b300", brand: "nvidia", generation: "blackwell", arch: "sm103", gpus: 8, vramGb: 2144 };
export const GB300 = { ...B300, id: "gb300", gpus: 4, vramGb: 1152 };

export const HEAD = `# Heron
model:
  model_id: "acme/Heron"   # the base
  base_args: ['--trust-remote-code']

variants:
  default: { precision: bf16 }
  nvfp4: { model_id: acme/Heron-FP4 }
compatible_strategies: [single_node_tp, single_node_dep]
`;
export const GUIDE = `
# Shown below the builder.
guide: |
  ## Overview

  Text.

  ## References

  - A link
`;
export const RECIPE = HEAD + GUIDE;

const STRATEGIES = ["tp", "tep", "dep"].flatMap((mode) => [`single_node_${mode}`, `multi_node_${mode}`]);

export function aRecipe(overrides = {}) {
  return recipeSchema.parse({
    model: { model_id: "acme/Heron-FP4" },
    variants: { default: {} },
    compatible_strategies: [...STRATEGIES, "multi_node_tp_pp", "pd_cluster"],
    ...overrides,
  });
}

/** "--a 1 --b" as [["--a", "1"], ["--b"]]. */
const argsOf = (text) => text.split(/ (?=--)/).flatMap((arg) => (arg ? [arg.split(" ")] : []));

export function worker(flags, overrides = {}) {
  const args = typeof flags === "string" ? argsOf(flags) : flags;
  return aWorker({ cmd: "vllm serve acme/Heron-FP4", args, ...overrides });
}

export function pointOf(processes, { launch, ...overrides } = {}) {
  return aPoint({
    image: "vllm/vllm-openai:v1",
    launch: aLaunch({ router: "vllm", processes, ...launch }),
    ...overrides,
  });
}

export function point(conc, flags = "", overrides = {}) {
  const args = `--port 30000 --trust-remote-code --tensor-parallel-size 4 ${flags}`.trim();
  return pointOf([worker(args)], { concs: [conc], ...overrides });
}

export const laneOf = (points, key = KEY, overrides = {}) =>
  aLane({ key, engine: "vllm", framework: "vllm", points, ...overrides });
export const outputOf = (...lanes) => anOutput({ pages: [aPage({ lanes })] });
export const twoPoints = (seqs = 16) =>
  outputOf(laneOf([point(4, "--max-num-seqs 8"), point(8, `--max-num-seqs ${seqs}`)]));

/** A workspace and a checkout; `run` exports an output from one to the other. */
export function setUp(files = { [PATH]: RECIPE }, workspaceFiles = {}) {
  const workspace = workspaceAt(writeFiles(tempFolder(), workspaceFiles));
  const to = writeFiles(tempFolder(), files);
  async function run(output, options = {}) {
    rmSync(join(workspace.outputDir, "v1"), { recursive: true, force: true });
    writeFiles(workspace.outputDir, Object.fromEntries(encodeDataFiles(output)));
    const printed = [];
    try {
      const code = await runExport(workspace, vllmRecipes, { to, ...options }, (text) => printed.push(text));
      return { code, text: printed.join("\n") };
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      return { code: error.exitCode, text: error.message };
    }
  }
  const text = (path = PATH) => readFiles(to)[path];
  return {
    run,
    text,
    data: (path) => parse(text(path)),
    edit: (from, replacement) => writeFiles(to, { [PATH]: text().replace(from, replacement) }),
    files: () => readFiles(to),
    record: () => readExportRecord(workspace, "vllm-recipes"),
  };
}
