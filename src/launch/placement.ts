import { flagValue, workersOf } from "../model/args.ts";
import type { Process, Role } from "../model/launch.ts";
import { LOCAL, localPort } from "./placement/ports.ts";

/** Where clients connect: nginx, a frontend or a router. */
export const PUBLIC_PORT = 8000;

export interface WorkerEndpoint {
  url: string;
  bootstrapPort?: string;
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
