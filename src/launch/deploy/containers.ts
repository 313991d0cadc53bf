// A step as the script of a container.
import { unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { startupLines } from "../shell/command-text.ts";
import { delimiterFor } from "../shell/file-text.ts";
import { functionName } from "../shell/functions.ts";
import type { LaunchStep } from "../shell/steps.ts";
import { installLines } from "./install.ts";

export const HF_CACHE = `HF_HOME=\${HF_HOME:-$HOME/.cache/huggingface}`;

/** The step for one of its ports: the plan starts a copy for each. */
export function onePort(step: LaunchStep): LaunchStep {
  return { ...step, process: { ...step.process, ports: undefined } };
}

export function containerScript(set: CommandSet, step: LaunchStep): string[] {
  return ["set -e", ...installLines(set, [step]), "set +e", ...startupLines(onePort(step))];
}

/** A step that hands its script to the shell function `container`, after these words. */
export function containerFunction({ id }: LaunchStep, words: string[], script: string[]): string[] {
  const end = delimiterFor(script.join("\n"));
  return [`${functionName(id)}() {`, `  container ${words.join(" ")} <<'${end}'`, ...script, end, "}"];
}

/** The variables that the step's script reads. */
export function variablesOf({ placeholders, process }: LaunchStep): string[] {
  return unique([...placeholders.keys(), ...(process.ports?.length ? ["PORT"] : [])]);
}

/** The reader's folders that the step reads, each as `SOURCE:TARGET`. They keep their paths in the container. */
export function mountsOf({ placeholders }: LaunchStep): string[] {
  return [...placeholders.keys()].filter((name) => name.endsWith("_DIR")).map((name) => `$${name}:$${name}`);
}

export function imageWord(set: CommandSet, { process }: LaunchStep, spell: (image: string) => string = String): string {
  return quoteLiteral(spell(process.image ?? set.image));
}
