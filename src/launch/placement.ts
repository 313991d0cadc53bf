import { flagValue, workersOf } from "../model/args.ts";
import type { Process, Role } from "../model/launch.ts";
import { LOCAL, localPort } from "./placement/ports.ts";

/** Where clients connect: nginx, a frontend or a router. */
export const PUBLIC_PORT = 8000;
const ETCD_PORT = 2379;
const NATS_PORT = 4222;

export interface WorkerEndpoint {
  url: string;
  bootstrapPort?: string;
}

/** How Dynamo's processes reach each other. */
interface DynamoPlanes {
  request?: string;
  event?: string;
  nats?: boolean;
}

/** The placeholder for the first node of the worker that the command belongs to. */
export function headAddress(role: Role): string {
  return `$${role.toUpperCase()}_HEAD_IP`;
}

/** Where a router finds each of the workers that one process stands for. */
export function workerEndpoints(
  worker: Process,
  launch: { processes: Process[] },
  portFlag = "--port",
): WorkerEndpoint[] {
  const role = (worker.role ?? "agg").toUpperCase();
  const isLone = workersOf(launch).length === 1 && worker.count === 1 && (worker.nodes ?? 1) === 1;
  const bootstrapPort = flagValue(worker.args, "--disaggregation-bootstrap-port");
  return Array.from({ length: worker.count }, (_, index) => {
    const rank = worker.instances?.[index]?.localRank ?? 0;
    const host = isLone ? "127.0.0.1" : `$${role}_${index}_HEAD_IP`;
    const url = `http://${host}:${localPort(flagValue(worker.args, portFlag) ?? LOCAL.port, rank)}`;
    return bootstrapPort && worker.role === "prefill"
      ? { url, bootstrapPort: localPort(bootstrapPort, rank) }
      : { url };
  });
}

export function dynamoEnv({ request = "tcp", event, nats }: DynamoPlanes = {}): Record<string, string> {
  return {
    DYN_REQUEST_PLANE: request,
    ...(event && { DYN_EVENT_PLANE: event }),
    ETCD_ENDPOINTS: `http://$ETCD_IP:${ETCD_PORT}`,
    ...(nats && { NATS_SERVER: `nats://$NATS_IP:${NATS_PORT}` }),
  };
}

export function etcdProcess(): Process {
  return {
    kind: "etcd",
    count: 1,
    cmd: "etcd",
    args: [
      ["--data-dir", "/tmp/etcd"],
      ["--listen-client-urls", `http://0.0.0.0:${ETCD_PORT}`],
      ["--advertise-client-urls", `http://$ETCD_IP:${ETCD_PORT}`],
    ],
    env: {},
    removed: [],
  };
}

export function dynamoFrontend(
  args: Process["args"] = [["--router-mode", "kv"]],
  env = dynamoEnv(),
  port = PUBLIC_PORT,
): Process {
  const cmd = "python3 -m dynamo.frontend";
  return { kind: "frontend", count: 1, cmd, args: [["--http-port", String(port)], ...args], env, removed: [] };
}
