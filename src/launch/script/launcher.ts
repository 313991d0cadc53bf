import { LaneError } from "../../model/errors.ts";
import { attempt } from "../../model/result.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { findRun } from "./explore.ts";
import type { Env, LaneJob } from "./job.ts";
import { attemptsAt } from "./shell/attempt.ts";
import { WORKSPACE } from "./shell/file-system.ts";
import type { RunSetup, Start } from "./shell/run.ts";

/** Launchers vary it by runner or job, and scripts derive their other ports from it. */
export const SERVICE_PORT = "8888";

const SETTINGS = ["benchmarks/runtime_settings.sh", "runners/runtime_settings.sh"];

type LaneSetup = Pick<RunSetup, "job" | "read" | "budget">;

/** One run of a launcher, which holds for every point that agrees on the variables that it may have read. */
interface Launched {
  inputs: Env;
  named: string[];
  start: Start;
}

/** Gives what the lane's launcher starts for a point: the script, and the environment of its container. */
export function createLauncher(setup: LaneSetup): (inputs: Env) => Promise<Start> {
  const earlier: Launched[] = [];
  return async (inputs) => {
    let launched = earlier.find((each) => each.named.every((name) => each.inputs[name] === inputs[name]));
    if (!launched) {
      launched = await firstLauncher(setup, inputs);
      earlier.push(launched);
    }
    const { named, start } = launched;
    const passed = Object.entries(inputs).filter(([name]) => !named.includes(name) && name in start.env);
    return { ...start, env: { ...start.env, ...Object.fromEntries(passed), PORT: SERVICE_PORT } };
  };
}

/** Any of a label's runners may take a job, and not all of their launchers serve every lane. */
async function firstLauncher(setup: LaneSetup, inputs: Env): Promise<Launched> {
  const reasons: string[] = [];
  for (const runner of setup.job.runners) {
    const launched = await attempt(() => runLauncher(setup, runner, inputs));
    if (launched.ok) return launched.value;
    reasons.push(`${runner.launcher}: ${launched.reason}`);
  }
  throw new LaneError(reasons[0]);
}

async function runLauncher(setup: LaneSetup, runner: LaneJob["runners"][number], inputs: Env): Promise<Launched> {
  const { read } = setup;
  const settings = [];
  for (const path of SETTINGS) if (await read(path)) settings.push(`source ${path}\n`);
  const launcher = await read(runner.launcher);
  const isAlone = settings.length === 0 && launcher && "text" in launcher;
  const [script, step] = isAlone
    ? [runner.launcher, launcher.text]
    : ["job", `${settings.join("")}bash ${quoteLiteral(runner.launcher)}\n`];
  const env = { ...inputs, RUNNER_NAME: runner.name, GITHUB_WORKSPACE: WORKSPACE, USER: "runner" };
  const mentioned = new Set<string>();
  const ofLauncher: RunSetup = { ...setup, phase: "launcher", needed: new Set(), mentioned };
  const trace = await findRun(attemptsAt(ofLauncher, { root: WORKSPACE, script, env }, step));
  const start = trace.container;
  const entry = start && !start.script.startsWith("..") ? await read(start.script) : undefined;
  if (!start || !entry || !("text" in entry)) throw new LaneError(`it runs ${start?.script}, which does not exist`);
  return { inputs, start, named: Object.keys(inputs).filter((name) => mentioned.has(name)) };
}
