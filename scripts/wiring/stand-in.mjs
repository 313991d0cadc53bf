// Stands in for an engine, a router or a cache server. It knows only its command line, its variables and the files
// that they name: it listens and connects where they say, and passes a request on to every worker that it knows.
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const ATTEMPTS = 300;
const TEST_ADDRESS = /(?:10\.77\.0\.\d+|127\.0\.0\.1|localhost):\d+/g;
const PORT_FLAGS =
  "port http-port server-port grpc-port ctrl-port http_metadata_server_port metrics_port disaggregation-bootstrap-port";
const OWN_ADDRESS_VARIABLES = ["MOONCAKE_LOCAL_HOSTNAME", "VLLM_NIXL_SIDE_CHANNEL_HOST", "ATOM_HOST_IP"];

const { env } = process;
const words = process.argv.slice(2).flatMap((word) => /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? word);
// TileRT's router writes the two ports of a worker after one address.
const line = words.join(" ").replace(/([\d.]{7,}):(\d+):(\d+)/g, "$1:$2 $1:$3");
if (/^python3? -(c|m pip) /.test(line)) process.exit(0);

const flag = (name) => (words.includes(`--${name}`) ? words[words.lastIndexOf(`--${name}`) + 1] : undefined);
const address = networkInterfaces().eth0.find(({ family }) => family === "IPv4").address;
const files = [...words, ...Object.values(env)]
  .filter((path) => /^[\w./-]{1,200}\.(json|ya?ml)$/.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile())
  .map((path) => readFileSync(path, "utf8"));
const rpcAddress =
  flag("data-parallel-address") && `${flag("data-parallel-address")}:${flag("data-parallel-rpc-port")}`;
const settings = [line, ...Object.values(env), ...files].join("\n");
const peers = [...new Set(settings.match(TEST_ADDRESS))];
const rankFlag = flag("node-rank") ?? flag("data-parallel-start-rank") ?? flag("data-parallel-rank");
const rank = Number(rankFlag ?? env.TILERT_PD_NODE_RANK ?? 0);
const isRouter = /router|^atomesh|^smg|disaggregated /.test(line.split(" --")[0].concat(" "));
const isFrontend = line.includes("dynamo.frontend");
const isSidecar = Boolean(flag("grpc-endpoint"));
/** TokenSpeed's gateway listens at its workers' addresses, and they dial it. */
const isGateway = words[0] === "smg";
const dialled = [];
const joined = new Set([0]);

async function retry(what, attempt) {
  for (let count = 0; count < ATTEMPTS; count++) {
    if (
      await attempt().then(
        (result) => result !== false,
        () => false,
      )
    )
      return;
    await sleep(250);
  }
  throw new Error(`Gave up on ${what}.`);
}

async function post(peer, path, body = {}) {
  if (peer.match(TEST_ADDRESS)?.[0] !== peer) throw new Error(`${peer} is no test host.`);
  const reply = await fetch(`http://${peer}${path}`, { method: "POST", body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${peer} answered ${reply.status}.`);
  return reply.text();
}

async function etcd(action, request) {
  const body = Object.fromEntries(Object.entries(request).map(([name, value]) => [name, btoa(value)]));
  return JSON.parse(await post(new URL(env.ETCD_ENDPOINTS).host, `/v3/kv/${action}`, body));
}

async function workersBehind() {
  if (isSidecar) return [flag("grpc-endpoint")];
  if (isGateway) return dialled;
  if (!isFrontend) return line.concat(files).match(TEST_ADDRESS) ?? [];
  const { kvs = [] } = await etcd("range", { key: "workers/", range_end: "workers0" });
  return kvs.map(({ value }) => atob(value));
}

async function answer(path) {
  if (path.startsWith("/join/")) return String(joined.add(Number(path.slice(6))).size);
  if (path.startsWith("/dial/")) return String(dialled.push(path.slice(6)));
  if (!isRouter && !isFrontend && !isSidecar) return env.PROCESS;
  const replies = await Promise.all((await workersBehind()).map((worker) => post(worker, path)));
  if (replies.length === 0) throw new Error("There is no worker.");
  return replies.join(" ");
}

/** A port that is taken, or an address of another host, ends the process. */
async function listen(port, host = "0.0.0.0") {
  const server = createServer(({ url }, response) =>
    answer(url).then(
      (reply) => response.end(reply),
      (error) => response.writeHead(503).end(error.message),
    ),
  );
  await once(server.listen(Number(port), host), "listening");
  return server.address().port;
}

async function listenEverywhere() {
  const host = flag("host") ?? (line.includes("sglang.launch_server") ? "127.0.0.1" : undefined);
  const ports = [
    ...PORT_FLAGS.split(" ").map(flag),
    isRouter && /^port: (\d+)/m.exec(settings)?.[1],
    !isRouter && !isSidecar && /"endpoint": ?"tcp:\/\/[^:]+:(\d+)/.exec(line)?.[1],
    /^umbp_master [\d.]+:(\d+)/.exec(line)?.[1],
    words.includes("mooncake_master") && !flag("port") && (flag("rpc_port") ?? "50051"),
  ];
  for (const port of new Set(ports.filter(Boolean))) await listen(port, host);
  if (isGateway) for (const peer of line.match(TEST_ADDRESS)) await listen(...peer.split(":").reverse());
}

/** Rank 0 listens at its worker's meeting point, and the other ranks report there. */
async function meetOtherRanks() {
  const point =
    flag("dist-init-addr") ??
    env.TILERT_PD_RDZV ??
    (flag("master-addr") && `${flag("master-addr")}:29501`) ??
    rpcAddress;
  if (!point) return;
  if (rank > 0) return retry(`rank 0 at ${point}`, () => post(point, `/join/${rank}`));
  await listen(...point.split(":").reverse());
  await retry("the other ranks", async () => joined.size >= Number(flag("nnodes") ?? env.TILERT_PD_NNODES ?? 1));
}

async function reach(peer) {
  const socket = connect(...peer.split(":").reverse());
  await once(socket, "connect").finally(() => socket.destroy());
}

if (Number(env.SLURM_PROCID ?? 0) > 0) await sleep(ATTEMPTS * 1000);
else {
  if (/:\/\/:\d|(^|[\s=]):\d{4}/.test(settings)) throw new Error("An address is empty.");
  if (words[0] === "mpirun" && env.SLURM_NODELIST) throw new Error("mpirun would use every node of the job.");
  const foreign = OWN_ADDRESS_VARIABLES.find((name) => /^10\./.test(env[name] ?? "") && env[name] !== address);
  if (foreign) throw new Error(`${foreign} is not this host's address.`);
  await listenEverywhere();
  await meetOtherRanks();
  for (const peer of peers) await retry(peer, () => reach(peer));
  const own = await listen(0);
  if (/dynamo[.-]/.test(line.split(" --model")[0]) && !isFrontend && !words.includes("--headless")) {
    await retry("etcd", () => etcd("put", { key: `workers/${env.PROCESS}`, value: `${address}:${own}` }));
  }
  if (line.includes("tokenspeed.cli") && rank === 0) {
    await retry("the gateway", () => post(rpcAddress, `/dial/${address}:${own}`));
  }
  writeFileSync(`/run/wiring/ready/${env.PROCESS}`, JSON.stringify({ pid: process.pid, address }));
}
