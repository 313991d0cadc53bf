import { processTitle } from "../../model/args.ts";
import type { Note, Role } from "../../model/launch.ts";
import type { Values } from "./support.ts";

/** The launcher's settings, on an engine or a role, that wrap a worker in a script of srt-slurm's. */
export const NUMA_KNOBS = ["numa_cpu_bind", "numa_memory_bind"];

const MEMORY_POLICIES = new Map<unknown, string>([
  ["local", ", and bound their memory to it"],
  ["preferred", ", and preferred its memory"],
]);

/** The script finds the NUMA node of a GPU at run time, so the binding is disclosed and is no part of the command. */
export function numaNotes(role: Role, { numa_cpu_bind, numa_memory_bind }: Values): Note[] {
  if (numa_cpu_bind !== true) return [];
  const memory = MEMORY_POLICIES.get(numa_memory_bind) ?? "";
  const text = `The benchmark pinned the ${role} workers to the CPUs of their GPUs' NUMA node${memory}, with srt-slurm's configs/numa_cpu_bind.sh.`;
  return [{ code: "worker-numa-bind", text, process: processTitle({ kind: "worker", role }) }];
}
