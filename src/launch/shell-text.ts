import { type CommandSet, STATUS_LABELS } from "../model/command-set.ts";
import type { Process } from "../model/launch.ts";
import { alignColumns } from "../model/plain-text.ts";
import { installLines, isStandalone } from "./deploy/install.ts";
import { planLines, whereInPlan } from "./deploy/plan-text.ts";
import { type Trial, trialsOf } from "./deploy/trial.ts";
import { type Wiring, wiringOf } from "./deploy/wiring.ts";
import { commandLines, guardLines, preambleLines, startupLines } from "./shell/command-text.ts";
import { comment, commentOut } from "./shell/comments.ts";
import { functionName, shellFunction } from "./shell/functions.ts";
import {
  defaultUrl,
  imageComment,
  menuEnding,
  placeholderLines,
  type ScriptOptions,
  scriptText,
} from "./shell/script.ts";
import { isMpiJob, type LaunchStep } from "./shell/steps.ts";

/** The command of one process, after its preamble. For a worker on several nodes it is rank 0's. */
export function processText(process: Process): string {
  return [...preambleLines(process), ...commandLines(process)].join("\n");
}

/** One command of a launch, to paste into a shell. With its command set, it starts with its status and image. */
export function stepText(step: LaunchStep, set?: CommandSet): string {
  const origin = set ? originLines(set, step.process.image) : [];
  return [...origin, ...guarded(step, startupLines(step))].join("\n");
}

/** A trial, to paste into a shell on the node that clients connect to. */
export function trialText({ about, lines }: Trial, set: CommandSet, port: string): string {
  const commands = lines.length > 0 ? ["(", defaultUrl("127.0.0.1", port), ...lines, ")"] : [];
  return [...originLines(set), ...about, ...commands].join("\n");
}

function originLines({ status, image }: CommandSet, ownImage?: string): string[] {
  return commentOut(`${STATUS_LABELS[status]} · image ${ownImage ?? image}`);
}

/** An interactive shell goes on after a failed check, but a subshell ends. */
function guarded({ placeholders }: LaunchStep, lines: string[]): string[] {
  return placeholders.size > 0 ? ["(", ...guardLines(placeholders), ...lines, ")"] : lines;
}

/** A whole launch as a bash script. `related` names other command sets, and `conc` is the concurrency to replay. */
export function launchText(set: CommandSet, repoUrl: string, related: readonly string[] = [], conc?: number): string {
  const wiring = wiringOf(set);
  const [first, second] = wiring.steps;
  const options = { repoUrl, related, conc };
  return first && !second && wiring.nodes.length === 1
    ? plainScript(set, first, wiring, options)
    : scriptInSteps(set, wiring, options);
}

function plainScript(set: CommandSet, step: LaunchStep, wiring: Wiring, options: ScriptOptions): string {
  const trials = trialsOf(set, options.repoUrl, options.conc).map(({ about, lines }) => [
    ...about,
    ...lines.flatMap((line) => commentOut(line, "  ")),
  ]);
  const address = [...comment("Once it is up, in another shell:"), `#   URL=http://127.0.0.1:${wiring.entry.port}`];
  return scriptText(set, options, {
    usage: [planLines(wiring), placeholderLines(step.placeholders)],
    body: [guarded(step, [...installLines(set, [step]), ...imageComment(step), ...startupLines(step)])],
    ending: [address, ...trials],
  });
}

/** Each process blocks and has its own nodes, so each is a function, and nothing starts until one is named. */
function scriptInSteps(set: CommandSet, wiring: Wiring, options: ScriptOptions): string {
  const { steps, nodes, entry } = wiring;
  const install = installLines(
    set,
    steps.filter(({ process }) => !isStandalone(process)),
  );
  const summary = [
    ...(install.length > 0 ? [["install", "Run it first, in each container that it names."]] : []),
    ...steps.map(({ id }) => [id, whereInPlan(nodes, id)]),
  ];
  const ids = summary.map(([id = ""]) => id);
  const shortcut = set.processes.some(isMpiJob)
    ? "--format slurm"
    : `--hosts ${nodes.length === 1 ? "IP" : `with ${nodes.length} addresses`}, --format docker or --format slurm`;
  const usage = [
    ...comment(`For a script that fills in the addresses and ranks and starts everything, give \`show\` ${shortcut}.`),
    ...comment(
      "The steps below do not run one after another: each process keeps running. Save this as launch.sh, and start " +
        "them in this order, each in its own shell on the nodes named, with `bash launch.sh STEP`:",
    ),
    ...alignColumns(summary).flatMap((line) => commentOut(line, "  ")),
  ];
  return scriptText(set, options, {
    usage: [planLines(wiring), placeholderLines(new Map(steps.flatMap((step) => [...step.placeholders]))), usage],
    body: [
      install.length > 0 ? shellFunction("install", ["set -e", ...install]) : [],
      ...steps.map((step) => stepFunction(set, step, wiring)),
    ],
    ending: menuEnding(set, options, {
      branches: ids.map((id) => [id, functionName(id)]),
      hint: `Name one step: ${ids.join(", ")}.`,
      urlLines: [...comment(`On node ${entry.node}, or else set URL.`), defaultUrl("127.0.0.1", entry.port)],
    }),
  });
}

function stepFunction(set: CommandSet, step: LaunchStep, { nodes }: Wiring): string[] {
  const ranks = (step.process.instances ?? []).map(
    ({ localRank, devices }, index) => `Worker ${index}: LOCAL_WORKER_RANK=${localRank}, on GPUs ${devices}`,
  );
  const fetch = isStandalone(step.process) ? installLines(set, [step]) : [];
  return [
    ...comment(whereInPlan(nodes, step.id)),
    ...imageComment(step),
    ...ranks.flatMap((line) => comment(line, "  ")),
    ...shellFunction(step.id, [...guardLines(step.placeholders), ...fetch, ...startupLines(step)]),
  ];
}
