/** Shell variables that stand for a fact of the reader's cluster. No other `$` in a value ever expands. */
const PLACEHOLDERS: [pattern: string, meaning: string][] = [
  ["NODE_RANK", "this node's rank within its worker, from 0"],
  ["LOCAL_WORKER_RANK", "this worker's rank among those on its node, from 0"],
  ["LOCAL_DP_RANK", "this process's data-parallel rank on its node, from 0"],
  ["NODE_IP", "this node's IP address"],
  ["HEAD_IP", "the IP address of the head node"],
  ["ETCD_IP", "the IP address of the node that runs etcd"],
  ["NATS_IP", "the IP address of the node that runs NATS"],
  ["MOONCAKE_MASTER_IP", "the IP address of the node that runs the Mooncake master"],
  ["(?:AGG|PREFILL|DECODE)_HEAD_IP", "the IP address of this worker's first node"],
  ["(?:AGG|PREFILL|DECODE)_\\d+_HEAD_IP", "the IP address of the first node of the worker with this number, from 0"],
  ["(?:AGG|PREFILL|DECODE)_\\d+_NODE_\\d+_IP", "the IP address of the worker and node with these numbers, from 0"],
  ["FRONTEND_\\d+_IP", "the IP address of the frontend or router with this number, from 0"],
  ["IB_DEVICES", "the node's RDMA devices, separated by commas"],
  ["IB_DEVICE_PORTS", "the node's RDMA devices with their ports, as device:port separated by commas"],
  ["IB_DEVICE_MAPPING", "the node's RDMA devices, as device:port:GPU count separated by commas"],
  ["IB_GID_INDEX", "the GID index of the RDMA network"],
  ["IB_TRAFFIC_CLASS", "the traffic class of the RDMA network"],
  ["EFA_DEVICES", "the node's EFA devices, separated by commas"],
  ["SOCKET_IFNAME", "the network interface that connects the nodes"],
  ["MODEL_DIR", "a local copy of the checkpoint"],
  ["DRAFT_MODEL_DIR", "a local copy of the draft model"],
  ["WEIGHTS_DIR", "a local copy of the checkpoint, converted to the engine's own format"],
  ["RUN_DIR", "a writable folder that the containers of one node share"],
];

/** Variables that a process's own preamble sets, so the reader is not asked for them. */
const PREAMBLE_VARIABLES = ["PORT", "BOOTSTRAP_PORT", "KV_EVENTS_CONFIG", "LOCAL_[A-Z][A-Z0-9_]*"];

const NAMES = [...PLACEHOLDERS.map(([pattern]) => pattern), ...PREAMBLE_VARIABLES].join("|");
const REFERENCE = new RegExp(`(\\$(?:${NAMES})(?![A-Za-z0-9_]))`);

/** Splits text so that the odd items are the `$NAME` references that expand. */
export function splitAtPlaceholders(text: string): string[] {
  return text.split(REFERENCE);
}

/** The placeholders that a reader must set for this text, by name, with their meanings. */
export function placeholdersIn(text: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const [, name = ""] of text.matchAll(/\$\{?([A-Z][A-Z0-9_]*)/g)) {
    const meaning = PLACEHOLDERS.find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(name))?.[1];
    if (meaning) found.set(name, meaning);
  }
  return found;
}
