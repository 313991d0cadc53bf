import { posix } from "node:path";
import { remember } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import { launchOf } from "./capture/launch.ts";
import { reconcile } from "./capture/reconcile.ts";
import { findRun, findVariations } from "./explore.ts";
import type { Entry, Env, LaneJob, ReadEntry, ScriptLaunch } from "./job.ts";
import { createLauncher } from "./launcher.ts";
import { attemptsAt } from "./shell/attempt.ts";
import type { Start } from "./shell/run.ts";

const MAX_ENTRIES = 400;

/** The launch of each of a lane's points. `onPoint` hears of each point as it begins. */
export async function evaluateLane(
  job: LaneJob,
  readEntry: ReadEntry,
  onPoint: (label: string) => void,
): Promise<ScriptLaunch[]> {
  const entries = new Map<string, Promise<Entry>>();
  const read: ReadEntry = (path) =>
    entries.size < MAX_ENTRIES ? remember(entries, path, () => readEntry(path)) : Promise.resolve(undefined);
  const launcher = createLauncher(job, read);
  const launches: ScriptLaunch[] = [];
  for (const { label, env } of job.points) {
    onPoint(label);
    const start = await launcher(env);
    try {
      launches.push(await evaluatePoint(job, read, start, env));
    } catch (error) {
      if (!(error instanceof LaneError)) throw error;
      throw new LaneError(`${posix.basename(start.script)}, ${label}: ${error.message}`);
    }
    if (entries.size >= MAX_ENTRIES) throw new LaneError(`its scripts look at more than ${MAX_ENTRIES} files`);
  }
  return launches;
}

async function evaluatePoint(job: LaneJob, read: ReadEntry, start: Start, inputs: Env): Promise<ScriptLaunch> {
  const entry = await read(start.script);
  const attempt = attemptsAt({ job, read, phase: "script" }, start, entry && "text" in entry ? entry.text : "");
  const base = await findRun(attempt);
  const variations = await findVariations(base, attempt);
  const others = variations.map(({ run, probe }) => ({ probe, launch: launchOf(run, start, inputs) }));
  return { script: start.script, launch: reconcile(launchOf(base, start, inputs), others, base.probes.asked) };
}
