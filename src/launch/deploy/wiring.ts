// Who listens where in a node plan, and whom each process waits for.
import { flagValue, workersOf } from "../../model/args.ts";
import { uniqueBy } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { nodePlan, type PlannedNode, type PlannedProcess } from "../placement/plan.ts";
import { localPort } from "../placement/ports.ts";
import { PUBLIC_PORT } from "../placement.ts";
import { type LaunchStep, stepsOf } from "../shell/steps.ts";

/** A planned process, with its node and the step that starts it. */
export interface Member extends PlannedProcess {
  node: number;
  starter: LaunchStep;
}

export interface Listener {
  id: string;
  node: number;
  port: string;
}

export interface Wiring {
  nodes: PlannedNode[];
  steps: LaunchStep[];
  /** In start order. */
  members: Member[];
  /** Where clients connect. */
  entry: Listener;
}

/** The services that others connect to as they start, with the port that each has unless a flag says otherwise. */
const SERVICE_PORTS = new Map([
  ["etcd", "2379"],
  ["nats", "4222"],
  ["mooncake-master", "50051"],
]);

const SERVICE_ADDRESSES = new Map([
  ["ETCD_IP", "etcd"],
  ["NATS_IP", "nats"],
  ["MOONCAKE_MASTER_IP", "mooncake-master"],
]);

/** Servers that only their own node is sure to reach. */
const LOCAL_KINDS = ["lmcache", "service"];

const SERVICE_PORT_FLAGS = ["--port", "--rpc_port"];
const HTTP_PORT_FLAGS = ["--http-port", "--port", "--server-port"];
const SEAT_FIELDS = ["role", "worker", "rank"] as const;
const WORKER_ADDRESS = /^(AGG|PREFILL|DECODE)_(?:(\d+)_)?(?:HEAD|NODE_(\d+))_IP$/;

export function wiringOf(set: CommandSet): Wiring {
  const [nodes, steps] = [nodePlan(set), stepsOf(set)];
  const members = steps.flatMap((starter) =>
    nodes.flatMap(({ index, processes }) =>
      processes.filter(({ step }) => step === starter.id).map((process) => ({ ...process, node: index, starter })),
    ),
  );
  const [front] = ["nginx", "frontend", "router", "worker"].flatMap((kind) => ofKind(members, kind));
  const port = (front && portOf(front, ...HTTP_PORT_FLAGS)) ?? String(PUBLIC_PORT);
  return { nodes, steps, members, entry: { id: front?.id ?? "", node: front?.node ?? 0, port } };
}

function ofKind(members: Member[], ...kinds: string[]): Member[] {
  return members.filter(({ kind }) => kinds.includes(kind));
}

function portOf({ starter, variables }: Member, ...flags: string[]): string | undefined {
  const { cmd, args } = starter.process;
  // A recipe's own service keeps some flags in its command.
  const value = flagValue(args, ...flags) ?? new RegExp(` (?:${flags.join("|")})[= ](\\d+)`).exec(cmd)?.[1];
  const port = localPort(value ?? "", Number(variables.LOCAL_WORKER_RANK ?? 0));
  return /^\d+$/.test(port) ? port : undefined;
}

/** The node whose address fills this placeholder in the member's command. Undefined if it is no address. */
export function nodeNamed(name: string, member: Member, { members, nodes }: Wiring): number | undefined {
  if (name === "NODE_IP") return member.node;
  if (name === "HEAD_IP") return nodes.find(({ head }) => head)?.index;
  const frontend = /^FRONTEND_(\d+)_IP$/.exec(name);
  if (frontend) return ofKind(members, "frontend", "router")[Number(frontend[1])]?.node;
  const [, role, number, rank = 0] = WORKER_ADDRESS.exec(name) ?? [];
  if (!role) return ofKind(members, SERVICE_ADDRESSES.get(name) ?? "")[0]?.node;
  const worker = Number(number ?? member.worker ?? 0);
  return ofKind(members, "worker").find(
    (each) => each.role === role.toLowerCase() && each.worker === worker && each.rank === Number(rank),
  )?.node;
}

/** What must listen before this member starts. These are always earlier members, so no two nodes wait for each other. */
export function awaitedBy(member: Member, { members }: Wiring): Listener[] {
  const earlier = members.slice(0, members.indexOf(member)).filter(({ step }) => step !== member.step);
  const listeners = earlier.flatMap((other) => {
    const port = awaitedPort(other, member);
    return port ? [{ id: other.id, node: other.node, port }] : [];
  });
  return uniqueBy(listeners, ({ node, port }) => `${node}:${port}`);
}

function awaitedPort(other: Member, member: Member): string | undefined {
  if (SERVICE_PORTS.has(other.kind)) return portOf(other, ...SERVICE_PORT_FLAGS) ?? SERVICE_PORTS.get(other.kind);
  if (LOCAL_KINDS.includes(other.kind) && other.node === member.node) return portOf(other, ...SERVICE_PORT_FLAGS);
  if (other.kind !== "worker") return undefined;
  if (member.kind === "router") return other.rank === 0 ? portOf(other, ...HTTP_PORT_FLAGS) : undefined;
  const isOwnSidecar = member.kind === "sidecar" && SEAT_FIELDS.every((field) => member[field] === other[field]);
  return isOwnSidecar ? portOf(other, "--grpc-port") : undefined;
}

/** The model name that requests must carry. */
export function servedName(set: CommandSet): string {
  const { args = [], cmd = "" } = workersOf(set)[0] ?? {};
  const loaded = flagValue(args, "--model-path", "--model") ?? (cmd.includes("$MODEL_DIR") ? "$MODEL_DIR" : undefined);
  return flagValue(args, "--served-model-name", "--served_model_name") ?? loaded ?? set.checkpoint;
}
