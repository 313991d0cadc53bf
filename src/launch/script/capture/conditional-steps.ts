import { canonicalJson } from "../../../model/collections.ts";
import type { RawLaunch, SetupStep } from "../../../model/launch.ts";
import type { Alternative } from "./captured.ts";
import { RAN_BEFORE } from "./setup.ts";

/** A step that some answers skip or change is disclosed with what it depends on, and is no longer an install line. */
export function withConditionalSteps(launch: RawLaunch, alternatives: Alternative[]): RawLaunch {
  const steps = stepsOf(launch);
  const doubts = new Map<string, string>();
  const certain = new Set(steps.keys());
  for (const { probe, launch: other } of alternatives) {
    const theirs = stepsOf(other);
    // Another output mostly rewords a step, which would list it once per answer.
    const known = new Set(probe.kind === "output" ? [...steps.values()].map(gistOf) : []);
    const added = [...theirs].filter(([key, step]) => !steps.has(key) && !known.has(gistOf(step)));
    const skipped = [...certain].filter((key) => !theirs.has(key));
    for (const [key, step] of added) steps.set(key, step);
    for (const key of skipped) certain.delete(key);
    for (const key of [...skipped, ...added.map(([key]) => key)]) doubts.set(key, probe.question);
  }
  const install = launch.install.filter((command) => certain.has(canonicalJson(installStep(command))));
  const setup = [...steps].filter(([, { command = "" }]) => !install.includes(command));
  return { ...launch, install, setup: setup.map(([key, step]) => withDoubt(step, doubts.get(key))) };
}

function installStep(command: string): SetupStep {
  return { command, reason: RAN_BEFORE };
}

function stepsOf({ install, setup }: RawLaunch): Map<string, SetupStep> {
  return new Map([...install.map(installStep), ...setup].map((step) => [canonicalJson(step), step]));
}

function gistOf({ command, script = "" }: SetupStep): string {
  return command?.split(" ", 2).join(" ") ?? script;
}

function withDoubt(step: SetupStep, question: string | undefined): SetupStep {
  return question ? { ...step, reason: `${step.reason} The script decides on it by ${question}.` } : step;
}
