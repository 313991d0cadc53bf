import type { RawLaunch } from "../../../model/launch.ts";
import type { Env, LaneJob } from "../job.ts";
import type { Probe } from "../shell/probes.ts";
import type { Start, Trace } from "../shell/run.ts";

/** One run of a launch script up to the benchmark, with what it was given. */
export interface Captured {
  job: LaneJob;
  /** What the workflow gave the launcher. */
  inputs: Env;
  start: Start;
  trace: Trace;
}

/** The launch when the host answers one probe differently. */
export interface Alternative {
  probe: Probe;
  launch: RawLaunch;
}
