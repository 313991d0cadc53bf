// The component's blocks as our processes, in one spelling whatever the generator and the dialect.
import type { Process } from "../../model/launch.ts";
import { sortedArgs } from "./block-diff.ts";
import { PYTHON_ROUTER } from "./blocks.ts";
import type { Block } from "./format.ts";

const KINDS = new Map([
  ["sgl-router", "router"],
  ["sglang-router", "router"],
  ["dynamo-frontend", "frontend"],
]);

/** What the component shows for an nginx block without flags, whatever its `cmd`. */
const PLAIN_NGINX: Pick<Process, "cmd" | "args"> = {
  cmd: "nginx",
  args: [
    ["-c", "nginx.conf"],
    ["-g", "daemon off;"],
  ],
};

function commandOf({ kind, cmd, args }: Block): Pick<Process, "cmd" | "args"> {
  if (kind === "nginx" && args.length === 0) return PLAIN_NGINX;
  if (KINDS.get(kind) !== "router") return { cmd, args: sortedArgs(args) };
  // Generators list a router's workers in different orders, which means nothing.
  return { cmd: cmd === "sgl-router" ? PYTHON_ROUTER : cmd, args: sortedArgs(args.toSorted()) };
}

function processOf(block: Block): Process {
  const { role, workers, nodes_per_worker: nodes, count, count_nodes, ports = [], preamble, env } = block;
  const kind = block.kind.replace(/ \(\d+\)$/, "");
  return {
    kind: KINDS.get(kind) ?? kind,
    ...(role && { role }),
    count: workers ?? count ?? count_nodes ?? 1,
    ...(nodes && { nodes }),
    ...(ports.length > 1 && { ports }),
    ...(preamble && { preamble }),
    ...commandOf(block),
    env,
    removed: [],
  };
}

export function processesOf(blocks: Block[]): Process[] {
  const processes = blocks.map(processOf);
  return processes.map((process) => {
    const earlier = processes
      .filter(({ kind, role }) => kind === process.kind && role === process.role)
      .indexOf(process);
    return earlier === 0 ? process : { ...process, name: String(earlier + 1) };
  });
}
