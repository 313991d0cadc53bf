import type { CommandSet } from "../model/command-set.ts";
import { counted, printable } from "../model/plain-text.ts";
import { failure, type Result, success } from "../model/result.ts";
import { nodeScript } from "./deploy/nodes.ts";
import { slurmScript } from "./deploy/slurm.ts";
import { nodePlan } from "./placement/plan.ts";
import type { ScriptOptions } from "./shell/script.ts";
import { isMpiJob } from "./shell/steps.ts";
import { launchText } from "./shell-text.ts";

export const SCRIPT_FORMATS = ["shell", "docker", "slurm"] as const;
export type ScriptFormat = (typeof SCRIPT_FORMATS)[number];

export interface DeployOptions extends ScriptOptions {
  format?: ScriptFormat;
  /** The address of each node of the plan, in order. */
  hosts?: readonly string[];
}

const IPV4 = /^((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}$/;
const HOST_NAME = /^(?![\d.]+$)[A-Za-z0-9][\w.-]*$/;
const ONLY_LOCAL = /^(localhost|127\.[\d.]+|0\.0\.0\.0)$/;

/** A command set as a script in one of the formats, or the reason that it cannot have that format or those hosts. */
export function deployScript(set: CommandSet, options: DeployOptions): Result<string> {
  const { format = "shell", hosts } = options;
  if (format === "slurm") {
    if (hosts) return failure("A Slurm job takes its addresses from its allocation. Leave out --hosts.");
    return success(slurmScript(set, options));
  }
  if (format === "shell" && !hosts) return success(launchText(set, options.repoUrl, options.related, options.conc));
  if (set.processes.some(isMpiJob)) {
    return failure("A worker of this launch is one MPI job on several nodes, which srun starts. Use the slurm format.");
  }
  const fault = hosts && hostsFault(hosts, nodePlan(set).length);
  return fault ? failure(fault) : success(nodeScript(set, { ...options, inDocker: format === "docker" }));
}

function hostsFault(hosts: readonly string[], needed: number): string | undefined {
  const invalid = hosts.find((host) => !IPV4.test(host) && !HOST_NAME.test(host));
  if (invalid !== undefined) return `"${printable(invalid)}" is not an IPv4 address or a host name.`;
  if (hosts.length !== needed) {
    return `This launch needs ${counted(needed, "host")}, one for each node of its plan, and was given ${hosts.length}.`;
  }
  const local = hosts.find((host) => needed > 1 && ONLY_LOCAL.test(host));
  if (local)
    return `The other nodes cannot reach ${local}. Give that node's address on the network that connects them.`;
  const repeated = hosts.find((host, index) => hosts.indexOf(host) !== index);
  return repeated && `${repeated} is given twice. Each node needs a machine of its own.`;
}
