import { canonicalJson, unique } from "../../../model/collections.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Process, RawLaunch, SetupStep } from "../../../model/launch.ts";
import { UNKNOWN } from "../shell/probes.ts";
import type { Trace } from "../shell/run.ts";
import { ROUNDED } from "../shell/unsound.ts";
import type { Alternative } from "./captured.ts";
import { RAN_BEFORE } from "./setup.ts";

const RDMA_DEVICES = /\b(?:mlx5_(?:bond_)?|rdma|ionic_|bnxt_re)\d+(?:,(?:mlx5_(?:bond_)?|rdma|ionic_|bnxt_re)\d+)*\b/g;

/**
 * The launch that holds whatever the host answered. A variable that depends on the host is a stated removal, an RDMA
 * device becomes a placeholder, and a step is marked as conditional. Any other difference refuses the lane.
 */
export function reconcile(base: RawLaunch, alternatives: Alternative[], { asked, words }: Trace): RawLaunch {
  let launch = base;
  for (const alternative of alternatives)
    launch = withoutHostVariables(withCommonShape(launch, alternative), alternative);
  launch = withConditionalSteps(launch, alternatives);

  const { processes, files } = launch;
  const text = JSON.stringify([processes, files]);
  if (text.includes(UNKNOWN)) {
    const name = differingPart(launch, JSON.parse(JSON.stringify(launch).replaceAll(UNKNOWN, ""))) ?? "a variable";
    throw hostDependent(name, asked.findLast(({ kind }) => kind === "output")?.question ?? "another program");
  }
  const isRounded = (digits: string): boolean => Number(digits) >= Number.MAX_SAFE_INTEGER && !words.has(digits);
  if (text.match(/\b\d{16,}\b/g)?.some(isRounded)) throw new LaneError(ROUNDED);
  return launch;
}

function hostDependent(what: string, question: string): LaneError {
  return new LaneError(`${what} depends on ${question}, which only upstream's host could answer`);
}

/** Names the first thing, apart from variables, in which two launches differ. */
function differingPart(a: RawLaunch, b: RawLaunch): string | undefined {
  if (a.processes.length !== b.processes.length) return "which processes start";
  for (const [index, process] of a.processes.entries()) {
    const other = b.processes[index];
    if (process.cmd !== other?.cmd) return `the command of the ${process.kind}`;
    const flag = firstDifference(process.args, other.args)?.[0];
    if (flag) return flag;
  }
  return firstDifference(a.files, b.files)?.name;
}

function firstDifference<T>(a: T[], b: T[]): T | undefined {
  const [textsA, textsB] = [a, b].map((items) => new Set(items.map((item) => JSON.stringify(item))));
  return a.find((item) => !textsB?.has(JSON.stringify(item))) ?? b.find((item) => !textsA?.has(JSON.stringify(item)));
}

function withCommonShape(launch: RawLaunch, { probe, launch: other }: Alternative): RawLaunch {
  const part = differingPart(launch, other);
  if (!part) return launch;
  const [mine, theirs] = [launch, other].map((each) =>
    JSON.parse(JSON.stringify(each).replace(RDMA_DEVICES, "$$IB_DEVICES")),
  );
  if (differingPart(mine, theirs)) throw hostDependent(part, probe.question);
  const isOne = JSON.stringify(launch)
    .match(RDMA_DEVICES)
    ?.every((devices) => !devices.includes(","));
  const [picked, yours] = isOne ? ["a single RDMA device", "one of yours"] : ["the RDMA devices", "yours"];
  const text = `Upstream's script picks ${picked} for ${part} by looking at its host. Set IB_DEVICES to ${yours}.`;
  const scope = launch.files.some(({ name }) => name === part) && { file: part };
  const notes = [...launch.notes.filter((note) => note.text !== text), { code: "host-probe", text, ...scope }];
  return { ...mine, notes };
}

function withoutHostVariables(launch: RawLaunch, { probe, launch: other }: Alternative): RawLaunch {
  const processes = launch.processes.map((process, index): Process => {
    const theirs = other.processes[index] ?? process;
    const gone = new Set(process.removed.map(({ name }) => name));
    const [mine, others] = [process, theirs].map(variablesOf);
    const names = unique([...(mine?.keys() ?? []), ...(others?.keys() ?? [])]);
    const differing = names.filter((name) => !gone.has(name) && mine?.get(name) !== others?.get(name));
    if (differing.length === 0) return process;
    const reason = `depends on the host: the script decides by ${probe.question}`;
    const preamble = process.preamble?.filter((line) => !differing.includes(exportedBy(line)));
    return {
      ...process,
      ...(preamble && { preamble }),
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !differing.includes(name))),
      removed: [...process.removed, ...differing.map((name) => ({ name, reason }))],
    };
  });
  return { ...launch, processes };
}

function exportedBy(line: string): string {
  return /^export (\w+)=/.exec(line)?.[1] ?? "";
}

function variablesOf({ env, preamble = [] }: Process): Map<string, string> {
  return new Map([...Object.entries(env), ...preamble.map((line) => [exportedBy(line), line] as const)]);
}

/** A step that some answers skip or change is disclosed with what it depends on, and is no longer an install line. */
function withConditionalSteps(launch: RawLaunch, alternatives: Alternative[]): RawLaunch {
  const steps = stepsOf(launch);
  const conditions = new Map<string, string>();
  const certain = new Set(steps.keys());
  for (const { probe, launch: other } of alternatives) {
    const theirs = stepsOf(other);
    // Another output mostly rewords a step, which would list it once per answer.
    const known = new Set(probe.kind === "output" ? [...steps.values()].map(gistOf) : []);
    const added = [...theirs].filter(([key, step]) => !steps.has(key) && !known.has(gistOf(step)));
    const skipped = [...certain].filter((key) => !theirs.has(key));
    for (const [key, step] of added) steps.set(key, step);
    for (const key of skipped) certain.delete(key);
    for (const key of [...skipped, ...added.map(([key]) => key)]) conditions.set(key, probe.question);
  }
  const install = launch.install.filter((command) => certain.has(canonicalJson(installStep(command))));
  const setup = [...steps].filter(([, { command = "" }]) => !install.includes(command));
  return { ...launch, install, setup: setup.map(([key, step]) => withCondition(step, conditions.get(key))) };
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

function withCondition(step: SetupStep, question: string | undefined): SetupStep {
  if (!question) return step;
  return { ...step, reason: `${step.reason} The script first checks whether its host needs it.`, condition: question };
}
