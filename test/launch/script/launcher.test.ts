// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are bash and workflow text
import { describe, expect, it } from "vitest";
import { scriptInputs } from "../../../src/launch/script/inputs.ts";
import { Budget } from "../../../src/model/budget.ts";
import {
  aLaneConfig,
  aRow,
  BENCHMARK,
  flagOf,
  LAUNCHER,
  LIBRARY,
  launcherWith,
  render,
  SCRIPT,
  SERVE,
  treeWith,
  workerOf,
} from "./support.ts";

const MTP_SCRIPT = SCRIPT.replace(".sh", "_mtp.sh");
const NEAR = "benchmarks/single_node/agentic/a.sh";
const JOB = ".github/workflows/benchmark-tmpl.yml";
const bySpeculation = {
  [LAUNCHER]: launcherWith(
    "[[ $SPEC_DECODING == mtp ]] && S=_mtp",
    "benchmarks/single_node/${SCENARIO_SUBDIR}${EXP_NAME%%_*}_fp4_b300$S.sh",
  ),
  [MTP_SCRIPT]: `${SERVE} &\n${BENCHMARK}`,
};

describe("the launcher", () => {
  const rows = [aRow(), aRow({ index: 1, specDecoding: "mtp" })];
  const paths = (points) => points.map(({ source }) => source.path);

  it("picks each row's script", async () => {
    expect(paths(await render(`${SERVE} &`, { files: bySpeculation, lane: { rows } }))).toEqual([SCRIPT, MTP_SCRIPT]);
  });

  it("is told of no speculation where the sweep dropped it", async () => {
    const sweep = "jobs:\n    sweep-agentic:\n        with:\n            spec-decoding: 'none'\n";
    const files = { ...bySpeculation, ".github/workflows/run-sweep.yml": sweep };
    expect(paths(await render(`${SERVE} &`, { files, lane: { rows } }))).toEqual([SCRIPT, SCRIPT]);
  });

  it("runs again for each concurrency that it looks at", async () => {
    const files = { [LAUNCHER]: launcherWith("export BATCH=$((CONC + 1))") };
    const points = await render(`${SERVE} --n $BATCH &`, { files, lane: { rows: [aRow({ concs: [1, 5] })] } });
    expect(points.map(({ launch }) => flagOf(launch.processes[0], "--n"))).toEqual(["2", "6"]);
  });

  describe("with the concurrency in one branch", () => {
    const lane = { rows: [aRow({ concs: [1, 5, 9] })] };
    const filesWith = (lines) => ({ [LAUNCHER]: launcherWith(`export BATCH=0\n${lines}`) });
    const reads = "\n  BATCH=$CONC\n";

    it.each([
      ["then", `if true; then${reads}fi`],
      ["elif", `if false; then\n  :\nelif true; then${reads}fi`],
      ["else", `if false; then\n  :\nelse${reads}fi`],
      ["one line", "if true; then BATCH=$CONC; fi"],
      ["a branch that reads the status", "if false; then\n  :\nelse\n  BATCH=$(($? * CONC))\nfi"],
      ["a function that it defines", `if true; then\n  size() {${reads}}\nfi\nsize`],
      ["a here-document", "if true; then\n  read -r BATCH <<END\n$CONC\nEND\nfi"],
    ])("runs again for each where it is taken: %s", async (_, lines) => {
      const points = await render(`${SERVE} --n $BATCH &`, { files: filesWith(lines), lane });
      expect(points.map(({ launch }) => flagOf(launch.processes[0], "--n"))).toEqual(["1", "5", "9"]);
    });

    it("runs once where it is not taken, and still passes the concurrency on", async () => {
      const steps = [];
      for (const branch of [reads, "\n  BATCH=1\n"]) {
        const [files, budget] = [filesWith(`if $IS_MULTINODE; then${branch}fi`), new Budget()];
        const points = await render(`${SERVE} --n $BATCH$CONC &`, { files, lane, budget });
        expect(points.map(({ launch }) => flagOf(launch.processes[0], "--n"))).toEqual(["01", "05", "09"]);
        steps.push(budget.spent.steps);
      }
      expect(steps[0]).toBe(steps[1]);
    });
  });

  it("passes on server settings, and not its own inputs or caches", async () => {
    const files = {
      [LAUNCHER]: launcherWith("export NCCL_IB_DISABLE=$OFF SLURM_ACCOUNT=x SGLANG_CACHE=/raid/c"),
      "benchmarks/runtime_settings.sh": "export OFF=1 VLLM_TIMEOUT=9 SGLANG_TIMEOUT=9",
    };
    expect((await workerOf(`${SERVE} &`, { files })).env).toEqual({ NCCL_IB_DISABLE: "1", SGLANG_TIMEOUT: "9" });
  });

  it("may share a library with the script, hand over to another launcher, and check its host", async () => {
    const files = {
      [LIBRARY]: `check_env_vars() { for name in "$@"; do [[ -n "\${!name:-}" ]] || exit 1; done; }
job_of() { sed -n 's/.*allocation \\([0-9]*\\)$/\\1/p'; }
if [[ "\${1-}" == --checks-only ]]; then return 0; fi
ROOT="$(
  cd "$(dirname "\${BASH_SOURCE[0]}")/.." && pwd
)"
select_available_server_port() { PORT=$(python3 -c 'print(free_port())'); }
quieten_engine() {
  local file="$(python3 -c 'print(engine_folder())')/executor.py"
  grep -Fq metrics "$file" || return 1
  sed -i s/metrics/nothing/ "$file"
}
`,
      "runners/runtime_settings.sh": `source "$(dirname "\${BASH_SOURCE[0]}")/../${LIBRARY}" --checks-only
check_env_vars RUNNER_NAME HOME; export CACHE=/cache`,
      [LAUNCHER]: 'exec bash "$(dirname "${BASH_SOURCE[0]}")/older.sh"',
      "runners/older.sh": `set -eo pipefail; source ${LIBRARY} --checks-only || exit 1; check_env_vars CACHE
test -r /images/x.sqsh || exit 1
JOB=$(set -o pipefail; LC_ALL=C salloc 2>&1 | tee /dev/stderr | job_of) || exit 1
[[ $JOB =~ ^[0-9]+$ ]] || exit 1
srun --jobid="$JOB" test -r /models/config.json || exit 1
export MODEL_PATH=/models/staged RESULT_DIR=/ix/results
srun --container-image=x --container-workdir=/ix --export=ALL bash ${SCRIPT}`,
    };
    const body = `set -e; source "$(dirname "$0")/../../benchmark_lib.sh"; select_available_server_port; quieten_engine
${SERVE} --n "$(basename "$ROOT")-$CONC" &`;
    const [, { launch }] = await render(body, { files, lane: { rows: [aRow({ concs: [1, 2] })] } });
    expect(flagOf(launch.processes[0], "--n")).toBe("ix-2");
    expect(launch.setup.map(({ command }) => command)).toEqual(["sed -i s/metrics/nothing/ …/executor.py"]);
  });

  it("gives a Docker container only the variables that it names", async () => {
    const files = { [LAUNCHER]: `docker run -w /ix -e MODEL -e TP -e X=1 --entrypoint=/bin/bash "$IMAGE" ${SCRIPT}` };
    const worker = await workerOf(`MODEL_PATH=$MODEL\n${SERVE} --n "$X-$FRAMEWORK-$(basename $PWD)" &`, { files });
    expect(flagOf(worker, "--n")).toBe("1--ix");
  });

  it("may replace the model's id with a staged folder", async () => {
    const files = { [LAUNCHER]: launcherWith("export MODEL=$MODEL_PATH") };
    const worker = await workerOf(`${SERVE} --served-model-name $MODEL &`, { files });
    expect(flagOf(worker, "--served-model-name")).toBe("acme/Heron-FP4");
  });

  it.each([
    [{ [LAUNCHER]: undefined }, /there is no launcher runners\/launch_b300-lab.sh/],
    [{ [SCRIPT]: undefined }, /it runs benchmarks\/.*heron_fp4_b300.sh, which does not exist/],
    [{ [LAUNCHER]: launcherWith("", "../../etc/x.sh") }, /which does not exist/],
    [{ [LAUNCHER]: 'echo "Unsupported model"; exit 1' }, /launch_b300-lab.sh: .*Unsupported model/],
  ])("is named when it starts no script", async (files, reason) => {
    await expect(render(`${SERVE} &`, { files })).rejects.toThrow(reason);
  });
});

describe("the workflow's environment", () => {
  const told = async (words, row, files = {}) =>
    flagOf(await workerOf(`${SERVE} --n "${words}" &`, { files, lane: { rows: [aRow(row)] } }), "--n");

  it("has a row's offload budget", async () => {
    const row = { kvOffloading: "dram", kvBackend: { name: "hicache" }, dramUtilization: 0.5 };
    expect(await told("$KV_OFFLOADING $KV_OFFLOAD_BACKEND $TOTAL_CPU_DRAM_GB", row)).toBe("dram hicache 524");
  });

  it("has the oldest layout's names", async () => {
    expect(await told("$OFFLOADING $TOTAL_CPU_DRAM_GB", { kvOffloading: "cpu", legacyOffloading: true })).toBe(
      "cpu 600",
    );
  });

  it("has a fixed-sequence row's lengths", async () => {
    expect(await told("$ISL $OSL $MAX_MODEL_LEN $IS_AGENTIC", { sequence: { isl: 1024, osl: 512 } })).toBe(
      "1024 512 1792 0",
    );
  });

  it("has the workflow's constants and defaults, and no secret", async () => {
    const workflow = `on:
  workflow_call:
    inputs:
      suite: {default: quick}
env:
  MODE: thinking_on
  SUITE: \${{ inputs.suite }}
  TOKEN: \${{ secrets.TOKEN }}
jobs: {}`;
    expect(await told("$MODE $SUITE <$TOKEN>", {}, { [JOB]: workflow })).toBe("thinking_on quick <>");
  });
});

describe("scriptInputs", () => {
  it("lists the lane's scripts with the files that they name, apart from shared ones", async () => {
    const patch = "benchmarks/single_node/agentic/fix.py";
    const tree = treeWith({
      [SCRIPT]: "",
      [MTP_SCRIPT]: 'python3 "$(dirname "$0")/fix.py"',
      [patch]: "",
      [LIBRARY]: "",
    });
    expect(await scriptInputs(tree, aLaneConfig({ rows: [aRow({ specDecoding: "mtp" })] }))).toEqual({
      own: [MTP_SCRIPT, patch],
      shared: [LIBRARY, LAUNCHER, SCRIPT, "configs/runners.yaml"],
    });
  });

  it.each([
    ["a script that another names", "benchmarks/single_node/agentic/b.sh", { [SCRIPT]: ". a.sh", [NEAR]: ". b.sh" }],
    ["a file in another folder", "benchmarks/common/b.sh", { [SCRIPT]: 'source "$HERE/../../common/b.sh"' }],
    ["a file named from the root", "utils/b.json", { [SCRIPT]: "cat /workspace/utils/b.json" }],
    ["what the launcher sources", "runners/b.sh", { [LAUNCHER]: 'source "$(dirname "$0")/b.sh"' }],
    ["a script that the launcher names", NEAR, { [LAUNCHER]: launcherWith("", NEAR) }],
    ["the script that a launcher may prefer", SCRIPT, { [SCRIPT.replace(".sh", "_sglang.sh")]: "" }],
    ["a launcher of another name", "runners/launch_lab.sh", { "configs/runners.yaml": "cluster:b300-lab: [lab_0]" }],
  ])("includes %s", async (_, path, files) => {
    const { own, shared } = await scriptInputs(treeWith({ ...files, [path]: "" }), aLaneConfig());
    expect([...own, ...shared]).toContain(path);
  });

  it("is empty for a tree of no known layout", async () => {
    const tree = treeWith({ "configs/nvidia-master.yaml": undefined });
    expect(await scriptInputs(tree, aLaneConfig())).toEqual({ own: [], shared: [] });
  });
});
