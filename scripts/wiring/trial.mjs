// One launch on fresh test hosts. `wiring.mjs` starts it in namespaces of its own, with the script on standard input.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { addressOf, createHosts, ROOT, run, startOn, startSlurm } from "./hosts.mjs";

const WAIT_SECONDS = 90;
const REAL_KINDS = ["etcd", "nats", "nginx"];

if (process.ppid !== 1 || Object.keys(networkInterfaces()).length > 0)
  throw new Error("This changes mounts and networks, so only `npm run wiring` may start it.");

const { format, nodes, script } = JSON.parse(await text(process.stdin));
const processes = nodes.flatMap((node) => node.processes.map((each) => ({ ...each, node: node.index })));
const standIns = processes.filter(({ kind, startedByMpi }) => !REAL_KINDS.includes(kind) && !startedByMpi);
const victim = standIns.findLast(({ kind }) => kind === "worker");

/** The facts of the reader's cluster. No address or rank is among them: the script must fill those in. */
const facts = Object.fromEntries(
  Array.from(script.matchAll(/\$\{((?:IB|EFA)_\w+|\w+_DIR|SOCKET_IFNAME):\?/g), ([, name]) => [
    name,
    name.endsWith("_DIR") ? ROOT : "eth0",
  ]),
);

async function until(what, isDone) {
  for (const deadline = Date.now() + WAIT_SECONDS * 1000; Date.now() < deadline; await sleep(300)) {
    if (isDone()) return;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

function listenersOn(node) {
  return run(`ip netns exec host${node} ss -Hltnp`)
    .split("\n")
    .filter((line) => line && !line.includes("slurm"));
}

/** A launch tells whether it is running on a node, and how to send its request. */
function startNodes() {
  const scripts = nodes.map(({ index }) => startOn(index, `bash launch.sh ${index}`, facts));
  return {
    isRunning: (node) => scripts[node].exitCode === null,
    check: "ip netns exec host0 bash launch.sh check",
    stopOthers: () => scripts.map((each) => each.kill()),
  };
}

async function submitJob() {
  startSlurm(nodes.length);
  await until("Slurm's nodes are idle", () => run("sinfo -h -o %T").trim() === "idle");
  const variables = Object.entries(facts).map((pair) => pair.join("="));
  run(`cd ${ROOT}/work; ${variables.join(" ")} sbatch --output job.log launch.sh`);
  const isRunning = () => run("squeue -h").trim() !== "";
  let check;
  await until("the job says that the server is up", () => {
    if (!isRunning()) throw new Error("The job has ended.");
    check = /To try it: (.*)/.exec(run(`cat ${ROOT}/work/job.log 2>/dev/null || true`))?.[1];
    return check;
  });
  return { isRunning, check: `ip netns exec host0 env ${check}`, stopOthers() {} };
}

async function prove() {
  createHosts(nodes.length);
  // The stand-ins are on PATH, so a program loses its folder in the image.
  writeFileSync(`${ROOT}/work/launch.sh`, script.replace(/^( *)\/[\w./-]+\//gm, "$1"));
  const launch = format === "slurm" ? await submitJob() : startNodes();
  await until("every process listens and has reached its peers", () => {
    const ended = nodes.find(({ index }) => !launch.isRunning(index));
    if (ended) throw new Error(`The script of node ${ended.index} has ended.`);
    return standIns.every(({ id }) => existsSync(`${ROOT}/ready/${id}`));
  });
  const reportOf = ({ id }) => JSON.parse(readFileSync(`${ROOT}/ready/${id}`, "utf8"));
  const astray = standIns.find((each) => reportOf(each).address !== addressOf(each.node));
  if (astray) throw new Error(`${astray.id} does not run on the node that the plan gives it.`);

  const reply = run(`cd ${ROOT}/work; ${launch.check}`).split(" ");
  const unreached = standIns.find(({ kind, rank, id }) => kind === "worker" && rank === 0 && !reply.includes(id));
  if (unreached) throw new Error(`The request did not reach ${unreached.id}, only: ${reply.join(" ")}`);

  process.kill(reportOf(victim).pid, "SIGKILL");
  await until("the death of a worker ends its script", () => !launch.isRunning(victim.node));
  launch.stopOthers();
  await until("nothing listens any more", () => nodes.every(({ index }) => listenersOn(index).length === 0));
}

try {
  await prove();
  process.exit(0);
} catch (error) {
  console.log(error.message, run(`find ${ROOT}/work -type f -name '*.log' -exec tail -n 6 {} + || true`));
  process.exit(1);
}
