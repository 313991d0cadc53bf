import type { Role } from "../../model/launch.ts";

/** The `placement` of a process that is no worker. The node plan reads these phrases from stored data, so they are fixed. */
export const PLACES = {
  head: "on the head node",
  first_decode: "on the first decode node",
  dedicated: "on a node without workers",
  behindNginx: "on worker nodes other than nginx's, at most one on each",
};

/** The `placement` of a service that runs on every node of a role, or of any worker. */
export function onNodesOf(role: Role | "worker", count: number): string {
  return count === 1 ? `on the ${role} node` : `once on each ${role} node`;
}

/** The `placement` of a worker whose data-parallel ranks are processes of their own. */
export function asLocalRanks(count: number): string {
  return `as ${count} processes on each node, one per LOCAL_DP_RANK`;
}
