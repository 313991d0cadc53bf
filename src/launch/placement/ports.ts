import { mapValues } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import type { Arg, Process } from "../../model/launch.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { quoteWord } from "../../model/shell-quote.ts";

/** Values that must differ between the workers of one node. `bindLocalValues` settles them. */
export const LOCAL = {
  port: "$PORT",
  bootstrapPort: "$BOOTSTRAP_PORT",
  kvEventsPort: "$LOCAL_KV_EVENTS_PORT",
  transferPort: "$LOCAL_TRANSFER_PORT",
  handshakePort: "$LOCAL_HANDSHAKE_PORT",
  notifyPort: "$LOCAL_NOTIFY_PORT",
  rpcPort: "$LOCAL_RPC_PORT",
  enginePort: "$LOCAL_ENGINE_PORT",
  grpcPort: "$LOCAL_GRPC_PORT",
  devices: "$LOCAL_DEVICES",
};

export const WORKER_PORT = 30000;
/** Where the nodes of one worker meet. */
export const RENDEZVOUS_PORT = 20000;

/** The port of local rank 0, and the distance to the next. Without a step, each data-parallel rank takes one. */
const PORTS = new Map<string, { first: number; step?: number }>([
  [LOCAL.port, { first: WORKER_PORT, step: 32 }],
  [LOCAL.bootstrapPort, { first: 8998, step: 1 }],
  [LOCAL.kvEventsPort, { first: 5557 }],
  [LOCAL.transferPort, { first: 5400 }],
  [LOCAL.handshakePort, { first: 4900, step: 16 }],
  [LOCAL.notifyPort, { first: 6100, step: 16 }],
  [LOCAL.rpcPort, { first: 8400, step: 1 }],
  [LOCAL.enginePort, { first: 20000, step: 50 }],
  [LOCAL.grpcPort, { first: 19000, step: 1 }],
]);

interface LocalBinding {
  /** The most data-parallel ranks of any worker that shares a node. */
  dataRanks?: number;
  /** Decides the variable that masks GPUs, unless the command names its devices itself. */
  vendor?: string;
  /** False for a process that only accompanies a worker. */
  usesGpus?: boolean;
}

/** The port that a `LOCAL` value has at a local rank. Any other text is given back. */
export function localPort(value: string, localRank: number, dataRanks = 1): string {
  const port = PORTS.get(value);
  return port ? String(port.first + (port.step ?? dataRanks) * localRank) : value;
}

/** Gives `LOCAL` values as literals where all of a role's workers agree, and otherwise sets them in a preamble. */
export function bindLocalValues(worker: Process, binding: LocalBinding = {}): Process {
  const { dataRanks = 1, vendor, usesGpus = true } = binding;
  const maskVariable = vendor === "amd" ? "ROCR_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
  const used = new Set([...worker.args.flat(), ...Object.values(worker.env)].flatMap(splitAtPlaceholders));
  const devices = new Map(worker.instances?.map((each) => [each.localRank, each.devices]));
  const needsMask = usesGpus && devices.size > 0 && !used.has(LOCAL.devices);
  if (devices.size > 1) {
    const mask = needsMask ? [`export ${maskVariable}=${LOCAL.devices}`] : [];
    const lines = [...(usesGpus ? [deviceChoice(devices)] : []), ...mask, ...portLines(used, dataRanks)];
    return withKvEventsVariable(withPreamble(worker, lines));
  }
  const [[rank, ids] = [0, ""]] = devices;
  const bind = (part: string): string => (part === LOCAL.devices ? ids : localPort(part, rank, dataRanks));
  const bound = mapValues(worker, (value) => splitAtPlaceholders(value).map(bind).join(""));
  return withPreamble(bound, needsMask ? [`export ${maskVariable}=${ids}`] : []);
}

function deviceChoice(devices: Map<number, string>): string {
  const cases = [...devices].sort(([a], [b]) => a - b).map(([rank, ids]) => `${rank}) LOCAL_DEVICES=${ids} ;;`);
  const otherwise = `*) : "\${LOCAL_DEVICES:?no worker has this LOCAL_WORKER_RANK}" ;;`;
  return `case "$LOCAL_WORKER_RANK" in ${cases.join(" ")} ${otherwise} esac`;
}

function portLines(used: Set<string>, dataRanks: number): string[] {
  return [...PORTS]
    .filter(([reference]) => used.has(reference))
    .map(([reference, { first, step = dataRanks }]) => {
      const offset = step === 1 ? "$LOCAL_WORKER_RANK" : `${step} * $LOCAL_WORKER_RANK`;
      return `${reference.slice(1)}=$((${first} + ${offset}))`;
    });
}

/** The published commands pass the whole JSON value as one variable. */
function withKvEventsVariable(worker: Process): Process {
  const config = worker.args.find(
    ([flag, value]) => flag === "--kv-events-config" && value?.includes(LOCAL.kvEventsPort),
  );
  if (!config) return worker;
  const args = worker.args.map((arg): Arg => (arg === config ? [arg[0], "$KV_EVENTS_CONFIG"] : arg));
  return withPreamble({ ...worker, args }, [`KV_EVENTS_CONFIG=${quoteWord(config[1] ?? "")}`]);
}

function withPreamble(worker: Process, lines: string[]): Process {
  return lines.length === 0 ? worker : { ...worker, preamble: unique([...(worker.preamble ?? []), ...lines]) };
}
