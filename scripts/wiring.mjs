// Starts the scripts that `show` prints on test hosts without GPUs, and checks their wiring. See docs/deploy.md.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { addressOf } from "./wiring/hosts.mjs";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const TRIAL = fileURLToPath(new URL("wiring/trial.mjs", import.meta.url));
const TRIAL_TIMEOUT_MS = 240_000;

/** Each trial has a network, mounts and processes of its own, which end with it. Its network has no way out. */
const SANDBOX = ["--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"];

/** The first process of a namespace must collect its orphans, which Node does not. */
const INIT = ["bash", "--norc", "-c", '"$@"; exit $?', "init"];

const options = new Command("wiring")
  .requiredOption("--workspace <dir>", "a synced workspace")
  .option("--formats <list>", "the formats to try", "shell,docker,slurm")
  .option("--lanes <regex>", "only these lanes", "")
  .option("--max-nodes <n>", "leave out larger launches", Number, 6)
  .parse()
  .opts();

function show(...args) {
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(process.execPath, [CLI, "-C", options.workspace, "show", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio,
  });
}

/** Launches of one shape start the same programs, in the same kinds of place. */
function shapeOf({ processes }) {
  const parts = processes.map(({ kind, role, cmd, nodes, instances, placement }) => {
    const program = cmd.replace(/ serve .*|\d+/g, "");
    return [kind, role, program, nodes > 1, Boolean(instances), kind !== "worker" && placement].join();
  });
  return parts.sort().join(" ");
}

function oneOfEachShape() {
  const sets = show("--json").trim().split("\n").map(JSON.parse);
  const wanted = sets.filter(
    ({ lane, nodes, processes }) =>
      new RegExp(options.lanes).test(lane) && processes.length > 1 && nodes.length <= options.maxNodes,
  );
  return [
    ...new Map(wanted.sort((a, b) => a.nodes.length - b.nodes.length).map((set) => [shapeOf(set), set])).values(),
  ];
}

function tryLaunch(set, format) {
  const { lane, deploymentId, concs, router, kv, nodes } = set;
  const hosts = format === "slurm" ? [] : ["--hosts", nodes.map(({ index }) => addressOf(index)).join()];
  const choice = [
    "--lane",
    lane,
    "--deployment",
    deploymentId,
    "--conc",
    String(concs[0]),
    "--router",
    router,
    "--kv",
    kv,
  ];
  const input = JSON.stringify({ format, nodes, script: show(...choice, "--format", format, ...hosts) });
  const { status, stdout, stderr, error } = spawnSync("unshare", [...SANDBOX, ...INIT, process.execPath, TRIAL], {
    input,
    encoding: "utf8",
    timeout: TRIAL_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  console.log(
    `${status === 0 ? "ok    " : "FAILED"} ${format} ${lane} conc ${concs[0]} ${router}/${kv}, ${nodes.length} nodes`,
  );
  if (status !== 0) console.log(error?.message ?? "", stdout ?? "", stderr ?? "");
  return status === 0;
}

const results = oneOfEachShape().flatMap((set) => {
  const needsSlurm = set.nodes.some(({ processes }) => processes.some(({ startedByMpi }) => startedByMpi));
  const formats = options.formats.split(",").filter((format) => format === "slurm" || !needsSlurm);
  return formats.map((format) => tryLaunch(set, format));
});
console.log(`${results.filter(Boolean).length} of ${results.length} trials passed.`);
process.exitCode = results.length > 0 && results.every(Boolean) ? 0 : 1;
