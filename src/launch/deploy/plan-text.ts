import { groupBy } from "../../model/collections.ts";
import { alignColumns, counted, rangeText } from "../../model/plain-text.ts";
import type { PlannedNode, PlannedProcess } from "../placement/plan.ts";
import { comment, commentOut } from "../shell/comments.ts";
import type { Wiring } from "./wiring.ts";

/** The node plan as a table in a comment. */
export function planLines({ nodes, entry }: Wiring, hosts?: readonly string[]): string[] {
  const rows = nodes.map(({ index, head, gpus, processes }) => [
    `${index}${head && nodes.length > 1 ? " (head)" : ""}`,
    ...(hosts ? [hosts[index] ?? ""] : []),
    String(gpus),
    processesText(processes),
  ]);
  const table = alignColumns([["Node", ...(hosts ? ["Address"] : []), "GPUs", "Processes"], ...rows]);
  return [
    ...comment(
      `It takes ${counted(nodes.length, "node")}. Clients connect to port ${entry.port} of node ${entry.node}.`,
    ),
    ...table.flatMap((line) => commentOut(line, "  ")),
  ];
}

function processesText(processes: PlannedProcess[]): string {
  const groups = groupBy(processes, (process) => (process.gpus.length > 0 ? process : process.step));
  return Array.from(groups.values(), ([{ id, step, gpus }, ...others]) => {
    if (gpus.length > 0) return `${id} (${gpus.length > 1 ? "GPUs" : "GPU"} ${rangeText(gpus)})`;
    return others.length > 0 ? `${step} ×${others.length + 1}` : step;
  }).join(", ");
}

/** Where a step runs: "Run it on nodes 1–7." */
export function whereInPlan(nodes: PlannedNode[], step: string): string {
  const copies = nodes.flatMap(({ index, processes }) =>
    processes
      .filter((process) => process.step === step && !process.startedByMpi)
      .map(({ variables }) => ({ index, variables })),
  );
  const indexes = [...groupBy(copies, ({ index }) => index).keys()];
  const isRun = indexes.length > 2 && indexes.at(-1) === (indexes[0] ?? 0) + indexes.length - 1;
  const place = `${indexes.length > 1 ? "nodes" : "node"} ${isRun ? rangeText(indexes) : indexes.join(", ")}`;
  const isRepeated = copies.length > indexes.length && !copies[0]?.variables.PORT;
  return `Run it on ${place}${isRepeated ? `, ${copies.length} times in all` : ""}.`;
}
