import { range } from "../../model/collections.ts";
import type { Launch, Process, Role } from "../../model/launch.ts";
import { isMpiJob, type LaunchStep, stepsOf } from "../shell/steps.ts";
import { asLocalRanks, onNodesOf, PLACES } from "./places.ts";

/** One running copy of a step. */
export interface PlannedProcess extends Pick<Process, "kind" | "role"> {
  /** Unique in its launch, such as `decode-worker-1-rank-0`. */
  id: string;
  /** The id of the step that starts it. */
  step: string;
  /** Which worker of its role it belongs to, from 0. */
  worker?: number;
  /** Its node's rank within that worker. */
  rank?: number;
  /** The srun command on its worker's first node starts it. */
  startedByMpi?: true;
  /** The numbers of its GPUs on this node. */
  gpus: number[];
  /** The ranks and the port that tell it from the other copies of its step. */
  variables: Record<string, string>;
}

export interface PlannedNode {
  index: number;
  head: boolean;
  /** How many of its GPUs are used. */
  gpus: number;
  /** In start order. */
  processes: PlannedProcess[];
}

/** Where one copy runs, with worker nodes numbered from 0 and the node without workers as -1. */
interface Seat extends Partial<Pick<PlannedProcess, "role" | "worker" | "rank" | "gpus" | "variables">> {
  node: number;
}

const OWN_NODE = -1;
const FRONT_KINDS = ["nginx", "frontend", "router"];

/** Every node of a launch, with its processes. A node without workers comes first. */
export function nodePlan(launch: Pick<Launch, "processes" | "files">): PlannedNode[] {
  const steps = stepsOf(launch);
  const workers = workerSeats(launch.processes);
  const placed = launch.processes.flatMap((process, index) => {
    const [step, otherNodes] = steps.filter((each) => each.processIndex === index) as [LaunchStep, LaunchStep?];
    const seats = workers.get(process) ?? serviceSeats(process, launch.processes, [...workers.values()].flat());
    const copies = seats.flatMap((seat) => copiesAt(seat, process));
    return copies.map(({ node, gpus = [], variables = {}, ...seat }, copy) => {
      const id = copies.length === 1 ? step.id : `${step.id}-${idSuffix(process, { node, variables, ...seat }, copy)}`;
      const starter = (seat.rank && otherNodes) || step;
      const byMpi = seat.rank && isMpiJob(process) ? { startedByMpi: true as const } : {};
      return { node, process: { id, step: starter.id, kind: process.kind, ...seat, ...byMpi, gpus, variables } };
    });
  });
  const first = Math.min(...placed.map(({ node }) => node));
  const last = Math.max(...placed.map(({ node }) => node));
  return range(Math.max(last - first + 1, 0)).map((index) => {
    const processes = placed.filter(({ node }) => node === first + index).map(({ process }) => process);
    const gpus = new Set(processes.flatMap((process) => process.gpus)).size;
    return { index, head: first + index === headOf(launch.processes), gpus, processes };
  });
}

/** A launch that is derived from another keeps the node that the other gave to its frontend or its stores. */
export function keepingOwnNode(submitted: Process[], derived: Process[]): Process[] {
  return derived.map((process) => {
    const isFront = FRONT_KINDS.includes(process.kind) && !process.placement;
    const stays = isFront ? headOf(submitted) === OWN_NODE : isOnInfraNode(process) && infraOf(submitted) === OWN_NODE;
    return stays ? { ...process, placement: PLACES.dedicated } : process;
  });
}

/** A frontend with a node of its own makes that node the head. */
function headOf(processes: Process[]): number {
  const isOwn = processes.some(({ kind, placement }) => FRONT_KINDS.includes(kind) && placement === PLACES.dedicated);
  return isOwn ? OWN_NODE : 0;
}

function infraOf(processes: Process[]): number {
  const isOwn = processes.some(({ kind, placement }) => kind === "etcd" && placement === PLACES.dedicated);
  return isOwn ? OWN_NODE : headOf(processes);
}

/** srt-slurm keeps Mooncake's master and standalone stores with etcd. */
function isOnInfraNode({ kind, placement }: Process): boolean {
  return kind.startsWith("mooncake-") && placement === PLACES.head;
}

/** Workers fill the nodes in order. One that does not start at GPU 0 shares the node of the one before it. */
function workerSeats(processes: Process[]): Map<Process, Seat[]> {
  let node = -1;
  const seatsOf = ({ role = "agg", count, nodes = 1, gpus = 0, instances }: Process): Seat[] =>
    range(count).flatMap((worker) =>
      range(nodes).map((rank) => {
        const instance = instances?.[worker];
        const devices = instance?.devices.split(",").map(Number) ?? range(Math.ceil(gpus / nodes));
        if (!devices[0] || node < 0) node++;
        const variables = {
          ...(nodes > 1 && { NODE_RANK: String(rank) }),
          ...(instance && { LOCAL_WORKER_RANK: String(instance.localRank) }),
        };
        return { node, role, worker, rank, gpus: devices, variables };
      }),
    );
  return new Map(processes.filter(({ kind }) => kind === "worker").map((worker) => [worker, seatsOf(worker)]));
}

function serviceSeats(process: Process, processes: Process[], workers: Seat[]): Seat[] {
  const { kind, name, count, placement } = process;
  const ofRole = (role: string): Seat[] => workers.filter((seat) => seat.role === role);
  if (kind === "sidecar") {
    const owners = ofRole(name ?? "agg");
    return owners.filter(({ rank }) => owners.length === count || rank === 0).map((seat) => ({ ...seat, gpus: [] }));
  }
  if (placement === PLACES.dedicated) return [{ node: OWN_NODE }];
  if (placement === PLACES.first_decode) return [{ node: ofRole("decode")[0]?.node ?? 0 }];
  if (isOnInfraNode(process)) return [{ node: infraOf(processes) }];
  const from = (first: number): Seat[] => range(count).map((index) => ({ node: first + index }));
  if (placement === PLACES.behindNginx) return from(headOf(processes) + 1);
  const role = (["prefill", "decode"] as Role[]).find((each) => placement === onNodesOf(each, count));
  if (role) return from(ofRole(role)[0]?.node ?? 0);
  return count > 1 || placement === onNodesOf("worker", 1) ? from(0) : [{ node: headOf(processes) }];
}

/** A node runs several copies of a process that has several ports, or a process per data-parallel rank. */
function copiesAt(seat: Seat, { ports, placement }: Process): Seat[] {
  if (ports?.length) return ports.map((PORT) => ({ ...seat, variables: { PORT } }));
  const { gpus = [] } = seat;
  const ranks = range(gpus.length + 1).find((count) => placement === asLocalRanks(count));
  if (!ranks) return [seat];
  const size = gpus.length / ranks;
  return range(ranks).map((rank) => ({
    ...seat,
    gpus: gpus.slice(rank * size, (rank + 1) * size),
    variables: { ...seat.variables, LOCAL_DP_RANK: String(rank) },
  }));
}

function idSuffix({ kind, count, nodes = 1 }: Process, { worker, rank, variables }: Seat, copy: number): string {
  if (kind !== "worker") return String(copy);
  const local = variables?.LOCAL_DP_RANK;
  return [count > 1 && `${worker}`, nodes > 1 && `rank-${rank}`, local && `dp-${local}`].filter(Boolean).join("-");
}
