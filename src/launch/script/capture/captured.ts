import type { Env, LaneJob } from "../job.ts";
import type { Start, Trace } from "../shell/run.ts";

/** One run of a launch script up to the benchmark, with what it was given. */
export interface Captured {
  job: LaneJob;
  /** What the workflow gave the launcher. */
  inputs: Env;
  start: Start;
  trace: Trace;
}
