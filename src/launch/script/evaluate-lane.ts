import { posix } from "node:path";
import { type Budget, charactersOf } from "../../model/budget.ts";
import { groupBy, remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Captured } from "./capture/captured.ts";
import { launchOf } from "./capture/launch.ts";
import { reconcile } from "./capture/reconcile.ts";
import { findRun, findVariations } from "./explore.ts";
import type { LaneJob, ReadEntry, ScriptLaunch, StartedPoint, TreeEntry } from "./job.ts";
import { createLauncher } from "./launcher.ts";
import { type Attempt, attemptsAt } from "./shell/attempt.ts";
import { attemptsForRow, CONCURRENCY } from "./shell/row.ts";
import type { RunSetup } from "./shell/run.ts";
import { trim } from "./shell/trim.ts";

const MAX_ENTRIES = 400;

type EvaluatedPoint = Omit<ScriptLaunch, "script">;

/** Runs only the launcher. */
export async function launchPoints(
  job: LaneJob,
  readEntry: ReadEntry,
  budget: Budget,
  onPoint: (label: string) => void,
): Promise<StartedPoint[]> {
  const launcher = createLauncher({ job, read: readingOnce(readEntry), budget });
  const points: StartedPoint[] = [];
  for (const { label, env } of job.points) {
    onPoint(label);
    points.push({ label, inputs: env, start: await launcher(env) });
  }
  return points;
}

/** The launch of each of a lane's points. `onPoint` is called as work on each point begins. */
export async function evaluateLane(
  job: LaneJob,
  readEntry: ReadEntry,
  budget: Budget,
  onPoint: (label: string) => void,
): Promise<ScriptLaunch[]> {
  const read = readingOnce(readEntry);
  const points = await launchPoints(job, read, budget, onPoint);

  const setup: RunSetup = { job, read, budget, phase: "script", needed: new Set() };
  const sources = new Map<string, string>();
  const launches = new Map<StartedPoint, ScriptLaunch>();
  const rows = groupBy(points, ({ start }) => JSON.stringify({ ...start, env: { ...start.env, [CONCURRENCY]: "" } }));
  for (const row of rows.values()) {
    const [{ start }] = row;
    const entry = await read(start.script);
    const source = remember(sources, start.script, () =>
      trim(entry && "text" in entry ? entry.text : "", start.script, job.rules),
    );
    const concs = unique(row.map(concOf));
    const attemptAt = attemptsForRow(setup, start, source, concs);
    for (const point of row) {
      onPoint(point.label);
      const evaluate = (attempt: Attempt): Promise<EvaluatedPoint> => evaluatePoint({ job, ...point }, attempt);
      const alone = (): Promise<EvaluatedPoint> => evaluate(attemptsAt(setup, point.start, source));
      // Sharing a run is only a shortcut, so a point that fails in it is run again by itself.
      const evaluated = await (concs.length > 1 ? evaluate(attemptAt(concOf(point))).catch(alone) : alone()).catch(
        (error) => {
          if (!(error instanceof LaneError)) throw error;
          throw new LaneError(`${posix.basename(start.script)}, ${point.label}: ${error.message}`);
        },
      );
      budget.spend({ characters: charactersOf(evaluated.launch) });
      launches.set(point, { script: start.script, ...evaluated });
    }
  }
  return points.flatMap((point) => launches.get(point) ?? []);
}

function concOf({ start }: StartedPoint): string {
  return start.env[CONCURRENCY] ?? "";
}

function readingOnce(read: ReadEntry): ReadEntry {
  const entries = new Map<string, Promise<TreeEntry>>();
  return (path) => {
    if (entries.size > MAX_ENTRIES) throw new LaneError(`it looks at more than ${MAX_ENTRIES} of upstream's files`);
    return remember(entries, path, () => read(path));
  };
}

async function evaluatePoint(given: Omit<Captured, "trace">, attempt: Attempt): Promise<EvaluatedPoint> {
  const base = await findRun(attempt);
  const variations = await findVariations(base, attempt);
  const alternatives = variations.map(({ trace, probe }) => ({ probe, launch: launchOf({ ...given, trace }) }));
  return { launch: reconcile(launchOf({ ...given, trace: base }), alternatives, base), client: base.client };
}
