import type { Cost } from "../../model/budget.ts";
import type { RawLaunch } from "../../model/launch.ts";
import type { ScriptRules } from "../../model/pipeline/scripts.ts";
import type { Result } from "../../model/result.ts";
import type { Engine } from "../engine.ts";
import type { Start } from "./shell/run.ts";

export type Env = Record<string, string>;

/** One lane's work for a shell worker: plain data, since it crosses threads. */
export interface LaneJob {
  checkpoint: string;
  engine: Pick<Engine, "id" | "title" | "programs" | "port">;
  /** The ids of the other engines, whose variables a launcher sets for every lane alike. */
  otherEngines: string[];
  rules: ScriptRules;
  /** The runners that may take the lane's jobs, one for each launcher. */
  runners: { name: string; launcher: string }[];
  points: { label: string; env: Env }[];
}

export interface ScriptLaunch {
  /** The script that the launcher picked. */
  script: string;
  launch: RawLaunch;
  client?: Env;
}

/** A file's text, a folder's names, or nothing. */
export type TreeEntry = { text: string } | { names: string[] } | undefined;

/** Upstream's files, by their paths from the folder that holds `benchmarks/`. */
export type ReadEntry = (path: string) => Promise<TreeEntry>;

/** A point as its launcher starts it. `inputs` is what the workflow gave the launcher. */
export interface StartedPoint {
  label: string;
  inputs: Env;
  start: Start;
}

/** What a job gives, by how far it is run. */
export interface JobResults {
  starts: StartedPoint[];
  launches: ScriptLaunch[];
}
export type JobGoal = keyof JobResults;

export type ToWorker = { job: LaneJob; goal: JobGoal } | { entry: TreeEntry };

export type FromWorker =
  { wants: string } | { begins: string } | (Result<JobResults[JobGoal]> & { cost: Cost }) | { crashed: string };
