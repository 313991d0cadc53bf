import { compareText } from "../model/collections.ts";
import type { CommandSet } from "../model/command-set.ts";
import type { Process } from "../model/launch.ts";
import { alignColumns } from "../model/plain-text.ts";
import { commandLines, preambleLines } from "./shell/command-text.ts";
import { comment, commentOut, paragraphs } from "./shell/comments.ts";
import { fileText } from "./shell/file-text.ts";
import { disclosureLines, identityLines, removalLines, setupLines, titled } from "./shell/header.ts";
import { type LaunchStep, stepsOf } from "./shell/steps.ts";

/** The command of one process, after its preamble. For a worker on several nodes it is rank 0's. */
export function processText(process: Process): string {
  return [...preambleLines(process), ...commandLines(process)].join("\n");
}

/** One command of a launch, with its placeholder checks and its files. */
export function stepText(step: LaunchStep): string {
  return stepLines(step).join("\n");
}

/** A whole launch as a bash script. `related` names other command sets, in a closing comment. */
export function launchText(set: CommandSet, repoUrl: string, related: readonly string[] = []): string {
  const steps = stepsOf(set);
  const header = [identityLines(set, repoUrl), disclosureLines(set), setupLines(set), placeholderLines(steps)];
  const [first] = steps;
  const body = first && steps.length === 1 ? plainScript(set, first) : scriptInSteps(set, steps);
  return `${paragraphs([["#!/usr/bin/env bash", ...paragraphs(header, "#")], ...body, removalLines(set), titled("Related command sets, by their `show` options:", related)]).join("\n")}\n`;
}

function placeholderLines(steps: LaunchStep[]): string[] {
  const meanings = new Map(steps.flatMap((step) => [...step.placeholders]));
  if (meanings.size === 0) return [];
  return [
    ...comment("Placeholders. Export those that a command uses; it stops and names any that is missing:"),
    ...alignColumns([...meanings])
      .sort(compareText)
      .flatMap((line) => commentOut(line, "  ")),
  ];
}

function plainScript(set: CommandSet, step: LaunchStep): string[][] {
  return [guardLines(step), installLines(set), [...stepComment(step), ...startLines(step)]];
}

/** Each process blocks and has its own nodes, so each is a function, and nothing starts until one is named. */
function scriptInSteps(set: CommandSet, steps: LaunchStep[]): string[][] {
  const install = installLines(set);
  const installs = install.some((line) => !line.startsWith("#"));
  const summary = [
    ...(installs ? [["install", "Run it first, in each container."]] : []),
    ...steps.map(({ id, where }) => [id, where]),
  ];
  return [
    [
      ...comment(
        "These steps do not run one after another: each process keeps running. Save this as launch.sh, and start " +
          "them in this order, each in its own shell on the nodes named, with `bash launch.sh STEP`:",
      ),
      ...alignColumns(summary).flatMap((line) => commentOut(line, "  ")),
    ],
    installs ? shellFunction("install", ["set -e", ...install]) : install,
    ...steps.map((step) => [...stepComment(step), ...shellFunction(step.id, stepLines(step))]),
    dispatchLines(summary.map(([id = ""]) => id)),
  ];
}

function installLines({ install }: CommandSet): string[] {
  return install.flatMap((line) => (line.startsWith("#") ? comment(line.slice(1)) : [line]));
}

function stepComment({ where, process: { image, instances = [] } }: LaunchStep): string[] {
  const ranks = instances.map(
    ({ localRank, devices }, index) => `Worker ${index}: LOCAL_WORKER_RANK=${localRank}, on GPUs ${devices}`,
  );
  return [
    ...comment(where),
    ...comment(image ? `Image: ${image}` : ""),
    ...ranks.flatMap((line) => comment(line, "  ")),
  ];
}

function stepLines(step: LaunchStep): string[] {
  return [...guardLines(step), ...startLines(step)];
}

/** An apostrophe in the message would open a quote. */
function guardLines({ placeholders }: LaunchStep): string[] {
  return Array.from(placeholders, ([name, meaning]) => `: "\${${name}:?set it to ${meaning.replaceAll("'", "’")}}"`);
}

function startLines({ process, files }: LaunchStep): string[] {
  return [...preambleLines(process), ...files.map(fileText), ...commandLines(process)];
}

/** The body is a subshell, so that one step's variables never reach another. A here-document keeps its margin. */
function shellFunction(id: string, body: string[]): string[] {
  return [`${functionName(id)}() (`, ...body.map((line) => `  ${line}`), ")"];
}

function functionName(id: string): string {
  return `step_${id.replaceAll("-", "_")}`;
}

function dispatchLines(ids: string[]): string[] {
  return [
    'case "$1" in',
    ...ids.map((id) => `  ${id}) ${functionName(id)} ;;`),
    `  *) echo "Nothing was started. Name one step: ${ids.join(", ")}" >&2; false ;;`,
    "esac",
  ];
}
