// A step as the script of a container.
import { unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { startupLines } from "../shell/command-text.ts";
import { comment } from "../shell/comments.ts";
import { delimiterFor } from "../shell/file-text.ts";
import { functionName } from "../shell/functions.ts";
import type { LaunchStep } from "../shell/steps.ts";
import { installLines, isStandalone } from "./install.ts";

export const HF_CACHE = `HF_HOME=\${HF_HOME:-$HOME/.cache/huggingface}`;

const OWN_SETUP = "launch-setup.sh";

/** The step for one of its ports: the plan starts a copy for each. */
export function onePort(step: LaunchStep): LaunchStep {
  return { ...step, process: { ...step.process, ports: undefined } };
}

export function containerScript(set: CommandSet, step: LaunchStep): string[] {
  return ["set -e", ...provisionLines(set, step), "set +e", ...startupLines(onePort(step))];
}

/** What a fresh container needs. Upstream's setup is never run, so the reader has a file for what they take from it. */
export function provisionLines(set: CommandSet, step: LaunchStep): string[] {
  const hasSetup = set.setup.length > 0 && !isStandalone(step.process);
  return [...(hasSetup ? [`if [ -f ${OWN_SETUP} ]; then bash ${OWN_SETUP}; fi`] : []), ...installLines(set, [step])];
}

export function ownSetupLines({ setup }: CommandSet): string[] {
  if (setup.length === 0) return [];
  return comment(`Put the setup that you need into ${OWN_SETUP}, beside this script. Each container runs it first.`);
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
