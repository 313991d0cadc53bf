import { Budget } from "../../model/budget.ts";
import { groupBy, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { RawLaunch } from "../../model/launch.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { LaneConfig, RawPoint, Row, Tree } from "../../model/upstream.ts";
import { packagedPath } from "../../sources/installation.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { type Cluster, launcherOf, readCluster } from "../../upstream/runners.ts";
import type { Engine } from "../engine.ts";
import { ENGINES } from "../engines/index.ts";
import type { LaneJob, StartedPoint, TreeEntry } from "./job.ts";
import { createPool, defaultPoolOptions, type EvaluateInWorker } from "./pool.ts";
import { pointEnv, readWorkflow } from "./workflow.ts";

let pool: EvaluateInWorker | undefined;

/** Evaluates the lane's launcher and launch script for each of its points. */
export async function renderScriptLane(
  tree: Tree,
  lane: LaneConfig,
  engine: Engine,
  pipeline: Pipeline,
  budget = new Budget(),
  evaluate = sharedPool(),
): Promise<RawPoint[]> {
  const { root } = layoutOf(tree);
  const job = await jobFor(tree, lane, engine, pipeline);
  const launches = await evaluate(job, "launches", (path) => entryAt(tree, root + path), budget);
  return pointsOf(lane).flatMap(({ row, conc }, index) => {
    const found = launches[index];
    if (!found) return [];
    const source = { kind: "script" as const, path: root + found.script };
    return [{ row: row.index, concs: [conc], source, launch: withGpus(found.launch, engine), client: found.client }];
  });
}

function pointsOf({ rows }: LaneConfig): { row: Row; conc: number }[] {
  return rows.flatMap((row) => row.concs.map((conc) => ({ row, conc })));
}

export async function jobFor(tree: Tree, lane: LaneConfig, engine: Engine, pipeline: Pipeline): Promise<LaneJob> {
  if (lane.multinode) {
    throw new LaneError(
      "its multi-node rows have no srt-slurm recipe: Slurm scripts start them, and decide each node's role, " +
        "addresses and devices at run time, which is not modelled",
    );
  }
  const { root } = layoutOf(tree);
  const [cluster, workflow] = await Promise.all([readCluster(tree, lane), readWorkflow(tree)]);
  return {
    checkpoint: lane.checkpoint,
    engine: { id: engine.id, title: engine.title, programs: engine.programs, port: engine.port },
    otherEngines: ENGINES.map(({ id }) => id).filter((id) => id !== engine.id),
    rules: pipeline.scripts,
    runners: runnersOf(tree, root, cluster),
    points: pointsOf(lane).map(({ row, conc }) => ({
      label: `row ${row.index} at concurrency ${conc}`,
      env: pointEnv(workflow, cluster, lane, row, conc),
    })),
  };
}

/** Evaluates only the launcher, which costs a small part of a render. */
export function runLauncher(tree: Tree, job: LaneJob, budget: Budget): Promise<StartedPoint[]> {
  const { root } = layoutOf(tree);
  return sharedPool()(job, "starts", (path) => entryAt(tree, root + path), budget);
}

function sharedPool(): EvaluateInWorker {
  pool ??= createPool(defaultPoolOptions(packagedPath("dist", "shell-worker.js")));
  return pool;
}

function runnersOf(tree: Tree, root: string, cluster: Cluster): LaneJob["runners"] {
  const names = cluster.runnerNames.length > 0 ? cluster.runnerNames : runnersNamedLike(tree, root, cluster.id);
  const byLauncher = groupBy(names, launcherOf);
  const runners = [...byLauncher].map(([launcher, [name]]) => ({ name, launcher }));
  const present = runners.filter(({ launcher }) => tree.blobId(root + launcher));
  if (present.length > 0) return present;
  const launchers = [...byLauncher.keys()].map((launcher) => root + launcher).join(" or ");
  throw new LaneError(`its rows name no recipe, and there is no launcher ${launchers} to pick a script`);
}

/** For a label that the runner config does not list, assumes runners whose names start with the label. */
function runnersNamedLike(tree: Tree, root: string, label: string): string[] {
  const launchers = tree.list(`${root}runners`).flatMap((path) => /\/launch_([^/_]+)\.sh$/.exec(path)?.[1] ?? []);
  return [label, ...launchers.filter((name) => name.startsWith(`${label}-`))].map((name) => `${name}_0`);
}

async function entryAt(tree: Tree, path: string): Promise<TreeEntry> {
  if (tree.blobId(path)) return { text: await tree.read(path) };
  const folder = path.replace(/\/$/, "");
  const below = tree.list(folder).map((file) => file.slice(folder.length).match(/[^/]+/)?.[0] ?? "");
  return below.length > 0 ? { names: unique(below) } : undefined;
}

function withGpus(launch: RawLaunch, engine: Engine): RawLaunch {
  const processes = launch.processes.map((process) =>
    process.kind === "worker" ? { ...process, gpus: engine.topology(process, launch.files).gpus } : process,
  );
  return { ...launch, processes };
}
