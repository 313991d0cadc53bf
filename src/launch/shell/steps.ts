import { processTitle, workersOf } from "../../model/args.ts";
import { compareText } from "../../model/collections.ts";
import type { Launch, LaunchFile, Process } from "../../model/launch.ts";
import { placeholdersIn, splitAtPlaceholders } from "../../model/placeholders.ts";
import { counted } from "../../model/plain-text.ts";
import { namesFile } from "../files.ts";
import { otherRanksOf } from "./command-text.ts";

/** One command that a reader starts: a process, or the other ranks of a worker. */
export interface LaunchStep {
  /** Unique in its launch, and made of lower-case letters, digits and dashes. */
  id: string;
  process: Process;
  /** Its place in the launch's `processes`. */
  processIndex: number;
  /** How many times it runs, and where. */
  where: string;
  files: LaunchFile[];
  /** Meanings by name, for the placeholders that the reader must set. */
  placeholders: Map<string, string>;
}

export function stepsOf(launch: Pick<Launch, "processes" | "files">): LaunchStep[] {
  const steps: LaunchStep[] = [];
  function add(title: string, process: Process, processIndex: number, where: string): void {
    const files = filesOf(process, launch);
    const placeholders = placeholdersOf(process, files);
    steps.push({ id: freeId(title, steps), process, processIndex, where, files, placeholders });
  }
  const isOneNode = workersOf(launch).reduce((sum, { count, nodes = 1 }) => sum + count * nodes, 0) === 1;
  for (const [index, each] of launch.processes.entries()) {
    const process =
      isOneNode && each.kind !== "worker" ? { ...each, placement: each.placement ?? "on the worker's node" } : each;
    const title = processTitle(process).replace(/^agg worker/, "worker");
    const others = otherRanksOf(process);
    add(title, process, index, whereOf(process, others ? "the first node" : "every node"));
    if (others) add(`${title} other nodes`, others, index, whereOf(process, "every node but the first"));
  }
  return steps;
}

function freeId(title: string, steps: LaunchStep[]): string {
  const stem = (title.toLowerCase().match(/[a-z0-9]+/g) ?? ["process"]).join("-");
  const taken = new Set(["install", "check", "replay", "job", ...steps.map(({ id }) => id)]);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

/** Whether srun starts the process on all the nodes of its worker, as one MPI job. */
export function isMpiJob({ cmd }: Process): boolean {
  return cmd.startsWith("srun ");
}

function whereOf(process: Process, whichNodes: string): string {
  const { kind, count, nodes = 1, gpus, placement, ports } = process;
  const place = placement ? `, ${placement}` : "";
  if (kind !== "worker") {
    const perPort = ports?.length ? `; each starts ${counted(ports.length, "server")}, one per port` : "";
    return `Run it ${count === 1 ? "once" : `${count} times`}${place}${perPort}.`;
  }
  const size = [gpus && counted(gpus, "GPU"), nodes > 1 && `${nodes} nodes`].filter(Boolean).join(" on ");
  const workers = `${counted(count, "worker")}${size && ` of ${size}`}${place}.`;
  if (nodes > 1 && !isMpiJob(process))
    return `${workers} Run it on ${whichNodes} of ${count === 1 ? "the" : "each"} worker.`;
  return `${workers} Run it once${count === 1 ? "" : " per worker"}.`;
}

/** The files that a process names. One that no process names goes to the workers. */
function filesOf(process: Process, launch: Pick<Launch, "processes" | "files">): LaunchFile[] {
  return launch.files.filter((file) => {
    const readers = launch.processes.filter((each) => namesFile(each, file));
    return readers.length > 0 ? namesFile(process, file) : process.kind === "worker";
  });
}

function placeholdersOf({ cmd, args, env, preamble = [] }: Process, files: LaunchFile[]): Map<string, string> {
  const values = [cmd, ...args.flat(), ...Object.values(env), ...files.map(({ content }) => content)];
  const references = values.flatMap((value) => splitAtPlaceholders(value).filter((_, index) => index % 2 === 1));
  const script = preamble.join("\n");
  // Arithmetic reads a variable without its `$`.
  const inArithmetic = (script.match(/\$\(\(.*\)\)/g) ?? []).join(" ").replace(/\b[A-Z]/g, "$$$&");
  const assigned = new Set(Array.from(script.matchAll(/\b([A-Z][A-Z0-9_]*)=/g), ([, name]) => name));
  const used = placeholdersIn([...references, script, inArithmetic].join(" "));
  return new Map([...used].filter(([name]) => !assigned.has(name)).sort(([a], [b]) => compareText(a, b)));
}
