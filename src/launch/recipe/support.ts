import type { Arg, LaunchFile, Note, Process, Role } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import type { Recipe, RecipeRole } from "../../upstream/recipe/schema.ts";

/** A map as the YAML reader gives it. */
export type Values = Record<string, unknown>;

/** By a setting's name: what a single-node recipe states, and what its row requires. */
export type Constraints = Record<string, [stated: unknown, required: unknown, weight?: "preferred"]>;

/** One role of a recipe, placed on its nodes. */
export interface WorkerPlan {
  recipe: Recipe;
  role: Role;
  settings: RecipeRole;
  /** The keys of the role's `engine` map, and the role's own NUMA settings. */
  knobs: Values;
  checkpoint: string;
  servedName: string;
  /** Per worker. */
  nodes: number;
  gpus: number;
  sharesNode: boolean;
}

/** A Dynamo process that runs beside a worker's own server. */
export interface SidecarCommand extends Pick<WorkerCommand, "words" | "args"> {
  /** How many nodes of each worker run one. */
  nodes: number;
}

/** What an engine contributes to a process. Ports that differ on one node are written as in `LOCAL`. */
export interface WorkerCommand extends Pick<Process, "preamble" | "otherRanks" | "placement"> {
  /** The program and its positional arguments. */
  words: string[];
  args: Arg[];
  env?: Record<string, string>;
  files?: LaunchFile[];
  install?: string[];
  notes?: Note[];
  /** Settings that the launcher adds for its own use, which are recorded as removed. */
  bookkeeping?: string[];
  /** A type of service that the worker needs on its node. It starts even if the recipe does not declare it. */
  service?: string;
  sidecar?: SidecarCommand;
}

/** How srt-slurm starts one engine. */
export interface RecipeSupport {
  /** The keys of a recipe's `engine` map that are modelled. Any other refuses the lane. */
  knobs: string[];
  /** Whether `frontend.type` may be the engine's id, for one worker without a router. */
  servesAlone?: boolean;
  /** Whether Dynamo's sidecar mode is modelled. */
  sidecars?: boolean;
  worker(plan: WorkerPlan): WorkerCommand;
  drafting(args: Values): Drafting | undefined;
  /** What else the benchmark changed where it forced an acceptance length. */
  acceptanceNote?: string;
  constraints(args: Values, row: DeclaredWorker): Constraints;
}
