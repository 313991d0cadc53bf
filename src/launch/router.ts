import type { Launch, Process } from "../model/launch.ts";
import type { Row } from "../model/upstream.ts";
import type { Recipe } from "../upstream/recipe/schema.ts";
import type { LaunchPart } from "./recipe/job.ts";
import type { Translation } from "./variants/support.ts";

export interface RouterPlan {
  recipe: Recipe;
  row: Row;
  /** The id of the lane's engine. */
  engine: string;
  port: number;
  workers: Process[];
  /** As given to `bindLocalValues`. */
  dataRanks: number;
}

/** The part of a launch that changes with its router. */
export type Serving = Pick<Launch, "processes" | "install">;

/** Everything that differs by router. Register a new one in `routers/index.ts`. */
export interface Router {
  /** A launch's `router`. An engine's own router has the engine's id, as does a worker that serves by itself. */
  id: string;
  /** The ids of the engines whose workers it can stand in front of. */
  engines: string[];
  /** The module or command that identifies its process of kind `router`, in a launch, a script or a log. */
  program?: string;
  /** Recognises its processes, where it has no `program`. */
  runs?(process: Process): boolean;
  /** The header by which this process keeps a conversation on one worker, if it is set to do so. */
  sessionHeader?(process: Process): string | undefined;
  /** What a worker behind it needs before the name of a tool-call parser, where that is not the engine's own flag. */
  toolParserFlags?: string;
  /** How srt-slurm starts it. */
  recipe: {
    /** The recipe's `frontend.type`. */
    frontend: string;
    startsBeforeWorkers?(engine: string): boolean;
    /** Its process, before placement. Undefined where a lone worker serves by itself. */
    front(plan: RouterPlan): LaunchPart | undefined;
    /** What must run or be installed before anything else. */
    infrastructure?(recipe: Recipe): LaunchPart;
    workerEnv?(recipe: Recipe): Process["env"];
    /** Variables that the launcher sets on workers for its own use, which are recorded as removed. */
    bookkeeping?: string[];
  };
  /** Puts it in front of the engine's plain workers, or throws Underivable. Absent where it is never derived. */
  addTo?(plain: Serving, translation: Translation): Serving;
  /** Turns its workers and services into plain ones. Absent where they are plain already. */
  removeFrom?(serving: Serving, translation: Translation): Serving;
  /** Takes its variables out of a service that moves to another launch. */
  detach?(service: Process): Process;
}
