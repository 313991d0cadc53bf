import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { deployScript } from "../../src/launch/deploy.ts";
import { stepsOf } from "../../src/launch/shell/steps.ts";
import { stepText } from "../../src/launch/shell-text.ts";
import { commandSetsOfPoint } from "../../src/model/command-set.ts";
import { aLane, aLaunch, aPage, aPoint, aProcess, aProvenance, aWorker, COMMIT } from "../support/builders.ts";
import { readFiles, tempFolder } from "../support/temp.ts";

const repoUrl = "https://github.com/acme/bench";
const hosts = ["192.0.2.1", "192.0.2.2"];
const PRINT = "printf '%s|'";
const spread = aWorker({
  cmd: PRINT,
  nodes: 2,
  gpus: 8,
  args: [["$AGG_HEAD_IP", "$NODE_RANK", "$NODE_IP", "$IB_DEVICES"]],
});
const mpiWorker = aWorker({ cmd: "srun --mpi=pmix --nodes=2 --ntasks=8 serve", nodes: 2, gpus: 8 });

function setOf(processes, { launch, lane, ...point } = {}) {
  return commandSetsOfPoint(aPage(), aLane(lane), aPoint({ launch: aLaunch({ processes, ...launch }), ...point }))[0];
}

const scriptOf = (set, options) => deployScript(set, { repoUrl, ...options }).value;

/** Runs a script among stand-ins for programs, each given as its shell text. */
function run(script, argument, env = {}, programs = {}) {
  const [cwd, bin] = [tempFolder(), join(tempFolder(), "bin")];
  mkdirSync(bin);
  for (const [name, text] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/bash\n${text}`, { mode: 0o755 });
  const result = spawnSync("bash", ["--norc", "-c", script, "launch.sh", argument], {
    cwd,
    env: { PATH: `${bin}:${process.env.PATH}`, HOME: bin, ...env },
    encoding: "utf8",
  });
  return { ...result, files: readFiles(cwd) };
}

it("fills in a node's addresses and rank, and asks only for what it cannot know", () => {
  const script = scriptOf(setOf([spread]), { hosts });
  expect(run(script, "1")).toMatchObject({ files: {}, stderr: expect.stringContaining("IB_DEVICES: set it") });
  expect(run(script, "1", { IB_DEVICES: "mlx" }).files).toEqual({
    "logs/worker-rank-1.log": "192.0.2.1|1|192.0.2.2|mlx|",
  });
});

it("stops a node's other processes when one ends", () => {
  const lasting = aProcess({ kind: "service", cmd: "lasting" });
  const programs = {
    lasting: "trap 'echo stopped; exit' TERM; touch up; sleep 20 & wait",
    brief: "for _ in {1..200}; do [ -e up ] && exit; sleep 0.1; done",
  };
  const result = run(
    scriptOf(setOf([lasting, aWorker({ cmd: "brief" })]), { hosts: ["127.0.0.1"] }),
    "0",
    {},
    programs,
  );
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("worker has ended") });
  expect(result.files["logs/service.log"]).toContain("stopped");
});

it.each([
  [[spread], { hosts: ["192.0.2.1"] }, "needs 2 hosts"],
  [[spread], { hosts: ["192.0.2.1", "192.0.2.1"] }, "given twice"],
  [[spread], { hosts: ["192.0.2.1", "192.0.2.256"] }, "not an IPv4 address"],
  [[spread], { hosts: ["192.0.2.1", "$(id)"] }, "not an IPv4 address"],
  [[spread], { hosts: ["localhost", "192.0.2.2"] }, "cannot reach localhost"],
  [[spread], { hosts, format: "slurm" }, "from its allocation"],
  [[mpiWorker], { format: "docker" }, "Use the slurm format"],
])("refuses %#: %j", (processes, options, reason) => {
  expect(deployScript(setOf(processes), { repoUrl, ...options }).reason).toContain(reason);
});

it.each([
  ["nvidia", "--gpus all"],
  ["amd", "--device /dev/kfd --device /dev/dri"],
])("runs a process in its own container on %s", (vendor, devices) => {
  const worker = { ...spread, image: "acme/engine:2", args: [...spread.args, ["a.json"]] };
  const launch = {
    install: ["printenv PIP_BREAK_SYSTEM_PACKAGES"],
    files: [{ name: "a.json", content: "EOF\n$NODE_IP\n" }],
  };
  const script = scriptOf(setOf([worker], { launch, lane: { vendor } }), { format: "docker" });
  const docker = `echo "\${@:1:$#-1}" >options; bash -c "\${@: -1}"`;
  expect(run(script, "1", {}, { docker }).stderr).toContain("Set HOSTS to the 2 nodes");
  const { files } = run(script, "1", { HOSTS: hosts.join(), IB_DEVICES: "mlx" }, { docker });
  expect(files.options).toMatch(
    new RegExp(
      `--network host --ipc host .*huggingface.*:/launch -w /launch ${devices} .*-e NODE_RANK .*acme/engine:2`,
    ),
  );
  expect(files["logs/worker-rank-1.log"]).toBe("1\n192.0.2.1|1|192.0.2.2|mlx|a.json|");
  expect(files["a.json"]).toBe("EOF\n192.0.2.2\n");
});

it("runs the reader's own setup in a container, and none of upstream's", () => {
  const setup = [{ command: "echo upstream", reason: "It ran." }];
  const script = scriptOf(setOf([aWorker({ cmd: "echo started", args: [] })], { launch: { setup } }), {
    format: "docker",
  });
  const docker = `echo "echo own" >launch-setup.sh; bash -c "\${@: -1}"`;
  expect(run(script, "0", {}, { docker }).files["logs/worker.log"]).toBe("own\nstarted\n");
});

it("starts an MPI worker once, on all its nodes of the allocation", () => {
  const script = scriptOf(setOf([mpiWorker], { image: "nvcr.io/acme/engine:1" }), { format: "slurm" });
  expect(script).toMatch(/^#!.*\n#SBATCH .*\n#SBATCH --nodes=2\n#SBATCH --gpus-per-node=4\n/);
  const programs = {
    scontrol: "printf 'a\\nb\\n'",
    getent: "echo 192.0.2.1",
    curl: "false",
    srun: `echo "\${@:1:$#-1}"`,
  };
  const { files, status } = run(script, "", { SLURM_JOB_ID: "7" }, programs);
  expect(status).toBe(1);
  expect(Object.keys(files)).toEqual(["logs/7/worker-rank-0.log"]);
  expect(files["logs/7/worker-rank-0.log"]).toMatch(
    /--nodelist=a,b .*--ntasks=8 --ntasks-per-node=4 --container-image=nvcr.io#acme\/engine:1/,
  );
});

it("keeps Slurm's variables from a process that is no MPI job", () => {
  const script = scriptOf(setOf([aWorker({ cmd: "printenv SLURM_JOB_ID PROCESS", args: [] })]), { format: "slurm" });
  const programs = { scontrol: "echo a", getent: "echo 192.0.2.1", curl: "false", srun: `bash -c "\${@: -1}"` };
  expect(run(script, "", { SLURM_JOB_ID: "7" }, programs).files).toEqual({ "logs/7/worker.log": "worker\n" });
});

it("waits for a recipe's own service on the node of the process that follows it", () => {
  const service = aProcess({ kind: "service", cmd: "pin 1 store --rpc_port=26051", args: [], count: 2 });
  const set = setOf([service, spread]);
  expect(scriptOf(set, { hosts })).toContain(
    "await service-1 listens 26051 127.0.0.1 192.0.2.2\n  start worker-rank-1",
  );
  expect(scriptOf(set, { format: "slurm" }).match(/await service.*127.0.0.1/g)).toEqual([
    "await service-0 listens 26051 127.0.0.1",
    `await service-1 listens_on \${NODES[1]} 26051 127.0.0.1`,
  ]);
});

it("ends with a request, the replay and the figure to expect", () => {
  const replay = { cmd: "aiperf profile", args: [["--scenario", "heron"]], env: {}, source: "utils/aiperf" };
  const measurements = [4, 8].map((conc) => ({
    conc,
    rowId: "1",
    metrics: { tput_per_gpu: conc * 100, p90_intvty: 50 },
  }));
  const set = setOf([aWorker()], { concs: [4, 8], replay, measurements, launch: { syntheticAcceptance: 3 } });
  const script = scriptOf(set, { hosts: ["192.0.2.1"], conc: 8 });
  expect(script).toMatch(/measured:\n# {3}- At concurrency 8: 800 tok\/s\/GPU, at 50.0 .*\n# The benchmark forced/);
  expect(run(script, "check", {}, { curl: 'echo "$@"' }).stdout).toMatch(
    /127.0.0.1:30000\/v1\/chat.*"model":"acme\/Heron-FP4"/,
  );
  const programs = {
    git: 'mkdir -p "replay-client-11111111"',
    python3: "mkdir bin; cp /bin/true bin/pip; cp /bin/echo bin/aiperf",
  };
  expect(run(script, "replay", {}, programs).stdout).toBe(
    "profile --url http://127.0.0.1:30000 --concurrency 8 --model acme/Heron-FP4 --scenario heron\n",
  );
});

it("links the scripts and files that it only names", () => {
  const setup = ["benchmarks/patch.sh", "deps.sh"].map((script) => ({ script, reason: "It ran." }));
  const install = ["# Copy a.json from (https://github.com/NVIDIA/srt-slurm/tree/main/configs)."];
  const script = scriptOf(
    setOf([aWorker()], { launch: { setup, install }, provenance: aProvenance({ launcher: "abc" }) }),
  );
  expect(script).toContain(`${repoUrl}/blob/${COMMIT}/benchmarks/patch.sh`);
  expect(script.match(/srt-slurm\/tree\/abc\/configs/g)).toHaveLength(2);
});

it("stops a pasted step that lacks an address, and leaves the shell open", () => {
  const set = { ...setOf([aWorker({ cmd: "echo started", args: [["http://$ETCD_IP:2379"]] })]), status: "derived" };
  const text = stepText(stepsOf(set)[0], set);
  expect(text.split("\n")[0]).toBe("# Derived — not run · image lmsysorg/sglang:v0.5.22");
  const env = { PATH: process.env.PATH, HOME: tempFolder() };
  const shell = spawnSync("bash", ["--norc", "-i"], {
    input: `${text}\necho open\n`,
    env,
    encoding: "utf8",
    detached: true,
  });
  expect(shell).toMatchObject({ stdout: "open\n", stderr: expect.stringContaining("bash: ETCD_IP: set it") });
});
