import { ascending, groupBy, range, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Process, Role } from "../../model/launch.ts";

const MAX_GPUS = 16_384;

export interface Demand {
  role: Role;
  workers: number;
  gpus: number;
  /** The GPUs of each worker of a node, where they are not simply the next ones. */
  gpuSets?: number[][];
}

interface Rack {
  nodes: number;
  gpusPerNode: number;
  /** A worker that owns part of a node still gets the node to itself. */
  spread: boolean;
  /** Decode fills the last prefill node even where another node is free. */
  packRoles: boolean;
}

export interface PlacedRole extends Demand, Pick<Process, "instances" | "placement"> {
  nodesPerWorker: number;
  /** The nodes that its workers use, numbered from the first worker node. */
  nodes: number[];
}

interface NodeSlot {
  role: Role;
  node: number;
  firstGpu: number;
  gpus: number;
}

/** Walks the nodes once, as srt-slurm does: prefill, then decode, then aggregated workers. */
export function placeRoles(demands: Demand[], rack: Rack): PlacedRole[] {
  if (demands.reduce((sum, { workers, gpus }) => sum + workers * gpus, 0) > MAX_GPUS) {
    throw new LaneError(`its workers need more than ${MAX_GPUS} GPUs`);
  }
  const slots = allocate(demands, rack);
  const onNode = groupBy(slots, ({ node }) => node);
  const rankOf = localRanks(slots, onNode);
  return demands.map((demand) => {
    const own = slots.filter(({ role }) => role === demand.role);
    const nodesPerWorker = Math.ceil(demand.gpus / rack.gpusPerNode);
    const placed = { ...demand, nodesPerWorker, nodes: unique(own.flatMap(({ node }) => range(nodesPerWorker, node))) };
    if (demand.gpuSets) return { ...placed, ...onStatedGpus(demand.gpuSets, own, onNode, rack) };
    if (own.every(({ node }) => onNode.get(node)?.length === 1)) {
      // Two such workers would fit on a node, but their commands take the same GPUs and ports.
      const looksShareable = slots.length > 1 && demand.gpus < rack.gpusPerNode;
      return looksShareable ? { ...placed, placement: describeAlone(demand.workers) } : placed;
    }
    const instances = own.map((slot) => ({ localRank: rankOf(slot), devices: range(slot.gpus, slot.firstGpu).join() }));
    const host = onNode.get(own[0]?.node ?? 0)?.[0].role;
    return {
      ...placed,
      instances,
      placement: describeSharing(demand.workers, host === demand.role ? undefined : host),
    };
  });
}

/** The workers of each node take the sets in turn. GPU 0 must go to the first, as that marks a new node. */
function onStatedGpus(
  sets: number[][],
  own: NodeSlot[],
  onNode: Map<number, NodeSlot[]>,
  { gpusPerNode }: Rack,
): Pick<Process, "instances" | "placement"> {
  const all = sets.flat();
  const areApart = unique(all).length === all.length && all.every((gpu) => gpu < gpusPerNode);
  const instances = own.map((slot) => {
    const neighbours = onNode.get(slot.node) ?? [];
    const localRank = neighbours.indexOf(slot);
    const fits = sets[localRank]?.length === slot.gpus && neighbours.every(({ role }) => role === slot.role);
    if (!areApart || !fits || !sets[0]?.includes(0)) {
      throw new LaneError(
        `the ${slot.role} role's gpu_indices are modelled only as one set for each worker of a node, from GPU 0, with no other role there`,
      );
    }
    return { localRank, devices: ascending(sets[localRank] ?? []).join() };
  });
  const isShared = instances.some(({ localRank }) => localRank > 0);
  return { instances, placement: isShared ? describeSharing(own.length, undefined) : describeAlone(own.length) };
}

function allocate(demands: Demand[], { nodes, gpusPerNode, spread, packRoles }: Rack): NodeSlot[] {
  const slots: NodeSlot[] = [];
  let next = 0;
  const toNextNode = (): number => Math.ceil(next / gpusPerNode) * gpusPerNode;
  for (const { role, workers, gpus } of demands) {
    if (gpus > gpusPerNode && gpus % gpusPerNode !== 0) {
      throw new LaneError(
        `a ${role} worker of ${gpus} GPUs does not fill its nodes of ${gpusPerNode}, which is not modelled`,
      );
    }
    if (role === "decode" && !packRoles && toNextNode() < nodes * gpusPerNode) next = toNextNode();
    for (let index = 0; index < workers; index++) {
      if (spread || (next % gpusPerNode) + gpus > gpusPerNode) next = toNextNode();
      slots.push({ role, node: Math.floor(next / gpusPerNode), firstGpu: next % gpusPerNode, gpus });
      next += gpus;
    }
  }
  const needed = toNextNode() / gpusPerNode;
  if (needed > nodes) throw new LaneError(`its workers need ${needed} nodes, but it reserves ${nodes}`);
  return slots;
}

/** A local rank must mean the same GPUs on every node. It is the worker's order there, or else its first GPU's number. */
function localRanks(slots: NodeSlot[], onNode: Map<number, NodeSlot[]>): (slot: NodeSlot) => number {
  const order = (slot: NodeSlot): number => onNode.get(slot.node)?.indexOf(slot) ?? 0;
  const alike = [...groupBy(slots, (slot) => `${slot.role} ${order(slot)}`).values()];
  const isClear = alike.every(([first, ...rest]) => rest.every(({ firstGpu }) => firstGpu === first.firstGpu));
  return isClear ? order : ({ firstGpu }) => firstGpu;
}

function describeAlone(workers: number): string {
  return `${workers === 1 ? "" : "each "}on a node without other workers`;
}

function describeSharing(workers: number, host: Role | undefined): string {
  if (host) return `${workers === 1 ? "on" : "starting on"} the last ${host} worker's node`;
  return workers === 1 ? "sharing its node" : "sharing nodes, with a new node at each local rank 0";
}
