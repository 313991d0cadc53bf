import type { Wiring } from "../../../../launch/deploy/wiring.ts";
import type { PlannedNode, PlannedProcess } from "../../../../launch/placement/plan.ts";
import { groupBy } from "../../../../model/collections.ts";
import { counted, rangeText } from "../../../../model/plain-text.ts";
import { html } from "../dom.ts";

interface StepLinks {
  /** The id of the open tab. */
  current: string;
  open(step: string): void;
}

/** A box per node, with a block per process. A block opens the tab of the step that starts it. */
export function nodeDiagram({ nodes, entry }: Wiring, links: StepLinks): HTMLElement {
  const boxes = nodes.map((node) => nodeBox(node, nodes.length > 1, links));
  return html(
    "section",
    { class: "node-plan" },
    html("h3", {}, `${counted(nodes.length, "node")} · clients connect to port ${entry.port} of node ${entry.node}`),
    html("ol", {}, boxes),
  );
}

function nodeBox({ index, head, gpus, processes }: PlannedNode, isOneOfMany: boolean, links: StepLinks): HTMLElement {
  const facts = [head && isOneOfMany && "head", gpus > 0 && counted(gpus, "GPU")].filter(Boolean).join(" · ");
  const copies = groupBy(processes, ({ step, worker, gpus }) => (gpus.length > 0 ? `${step} ${worker}` : step));
  return html(
    "li",
    { class: "node" },
    html("p", {}, html("b", {}, `Node ${index}`), " ", facts),
    [...copies.values()].map((same) => processBlock(same, links)),
  );
}

/** The copies of one step on one node, such as the data-parallel ranks of a worker. */
function processBlock(copies: [PlannedProcess, ...PlannedProcess[]], { current, open }: StepLinks): HTMLElement {
  const [{ step, kind, role, worker, variables }] = copies;
  const gpus = copies.flatMap((copy) => copy.gpus);
  const name = kind === "worker" ? `${role === "agg" ? "worker" : role} ${worker}` : step;
  const rank = kind === "worker" && variables.NODE_RANK && ` · rank ${variables.NODE_RANK}`;
  const cells = gpus.map((gpu) => html("i", {}, `${gpu}`));
  return html(
    "button",
    {
      type: "button",
      class: `process ${kind === "worker" ? `role-${role}` : "service"}`,
      // The keyboard has the tabs, and need not pass through every node.
      tabindex: -1,
      "aria-current": `${step === current}`,
      click: () => open(step),
    },
    [name, rank, copies.length > 1 && ` ×${copies.length}`],
    gpus.length > 0 && html("span", { class: "gpus", role: "img", "aria-label": `GPUs ${rangeText(gpus)}` }, cells),
  );
}
