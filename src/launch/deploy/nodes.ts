// The script that every machine runs with its own node number.
import { unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { startupLines } from "../shell/command-text.ts";
import { comment, titled } from "../shell/comments.ts";
import { functionName, mainFunction, shellFunction } from "../shell/functions.ts";
import {
  defaultUrl,
  imageComment,
  menuEnding,
  placeholderLines,
  type ScriptOptions,
  scriptText,
} from "../shell/script.ts";
import type { LaunchStep } from "../shell/steps.ts";
import { onePort, ownSetupLines } from "./containers.ts";
import { dockerFunctions } from "./docker.ts";
import { installLines, isStandalone } from "./install.ts";
import { planLines } from "./plan-text.ts";
import { factLines, type Rollout, SUPERVISOR, startLines, unknownFacts } from "./supervisor.ts";
import { wiringOf } from "./wiring.ts";

interface NodeScriptOptions extends ScriptOptions {
  /** One per node. Without them, a script for several nodes reads `$HOSTS`. */
  hosts?: readonly string[];
  inDocker: boolean;
}

export function nodeScript(set: CommandSet, options: NodeScriptOptions): string {
  const wiring = wiringOf(set);
  const { nodes, steps, members, entry } = wiring;
  const hosts = options.hosts ?? (nodes.length === 1 ? ["127.0.0.1"] : undefined);
  const address = (node: number): string => hosts?.[node] ?? `\${ADDRESSES[${node}]}`;
  const rollout: Rollout = { ...wiring, set, address, listensOn: () => "listens" };
  const readHosts = hosts ? [] : hostLines(nodes.length);
  const functions = options.inDocker
    ? dockerFunctions(set, steps)
    : steps.map((step) => [...imageComment(step), ...shellFunction(step.id, startupLines(onePort(step)))]);
  return scriptText(set, options, {
    usage: [
      planLines(wiring, hosts),
      usageLines(nodes.length, !hosts, options.inDocker),
      options.inDocker ? ownSetupLines(set) : otherImageLines(steps),
      placeholderLines(unknownFacts(members, wiring)),
    ],
    body: [
      ...functions,
      SUPERVISOR,
      ...nodes.map(({ index }) =>
        mainFunction(`node-${index}`, [...readHosts, ...nodeLines(index, rollout, options.inDocker)]),
      ),
    ],
    ending: menuEnding(set, options, {
      branches: nodes.map(({ index }) => [String(index), functionName(`node-${index}`)]),
      hint: `Name this machine's node: ${nodes.length === 1 ? "0" : `0 to ${nodes.length - 1}`}.`,
      fallback: nodes.length === 1 ? "0" : "",
      urlLines: [...readHosts, defaultUrl(nodes.length === 1 ? "127.0.0.1" : address(entry.node), entry.port)],
    }),
  });
}

function hostLines(count: number): string[] {
  return [
    `IFS=, read -ra ADDRESSES <<<"\${HOSTS:-}"`,
    `((\${#ADDRESSES[@]} == ${count})) || { echo "Set HOSTS to the ${count} nodes' IP addresses, separated by commas." >&2; exit 2; }`,
  ];
}

function usageLines(count: number, readsHosts: boolean, inDocker: boolean): string[] {
  const command = `\`${readsHosts ? "HOSTS=IP,IP,… " : ""}bash launch.sh ${count === 1 ? "0" : "N"}\``;
  const where = inDocker ? "" : ", in a container of the image above with the host's network and GPUs";
  return comment(
    `Save this as launch.sh, and run ${command}${count === 1 ? "" : " on each node N, in any order"}${where}. ` +
      `It ${inDocker ? "starts each of the node's processes in its own container" : "installs what the node needs, starts its processes"}, ` +
      "logs them under logs/, and stops them all when one of them ends.",
  );
}

function otherImageLines(steps: LaunchStep[]): string[] {
  const others = steps.filter(({ process }) => process.image && !isStandalone(process));
  return titled(
    "These need another image. Use it on their nodes, or --format docker where a node needs two:",
    others.map(({ id, process }) => `${id}: ${process.image}`),
  );
}

function nodeLines(node: number, rollout: Rollout, inDocker: boolean): string[] {
  const members = rollout.members.filter((member) => member.node === node);
  const install = inDocker ? [] : installLines(rollout.set, unique(members.map(({ starter }) => starter)));
  return [
    ...factLines(members, rollout),
    ...(install.length > 0 ? ["set -e", ...install, "set +e"] : []),
    "begin logs",
    ...startLines(members, rollout),
    `echo "Node ${node} has started its processes. When all nodes are up: bash launch.sh check"`,
    "keep_watching",
  ];
}
