import type { Launch, LaunchFile, Process, RawLaunch, Role } from "../model/launch.ts";
import type { Drafting } from "../upstream/golden.ts";
import type { RecipeSupport } from "./recipe/support.ts";
import type { VariantSupport } from "./variants/support.ts";

/** How one worker is parallelised, by its engine's own rules. */
export interface Topology {
  /** As the master config counts it: tensor size, times the data size where the engine keeps them apart. */
  tp: number;
  /** The tensor size of one data-parallel rank, where the engine keeps them apart. */
  rankTp?: number;
  ep: number;
  /** Data-parallel attention ranks; 1 without DP attention. */
  dp: number;
  pp: number;
  dcp: number;
  gpus: number;
}

export interface Speculation extends Drafting {
  /** Such as `MTP 3-1-4`. */
  label: string;
}

/** A program that starts a process of this engine. */
interface EngineProgram {
  /** The words that identify it, after any interpreter: a module, or a command with its subcommand. */
  entry: string;
  kind: "worker" | "router";
}

/** Everything that differs by engine. Register a new one in `engines/index.ts`. */
export interface Engine {
  id: string;
  title: string;
  /** Master-config `framework` values that run this engine. */
  frameworks: string[];
  /** The frameworks that upstream shortens in the names of its jobs, by their short names. */
  abbreviations?: Record<string, string>;
  /** Where another engine prefills for it: that engine, and the row's setting that names its image. */
  prefill?: { engine: Engine; imageSetting: string };
  /** Shows decode context parallelism in a point's detail and not in its label, so that published links keep working. */
  labelOmitsDcp?: boolean;
  /** An engine lists its workers; `engines/index.ts` adds its routers. The first that matches counts. */
  programs: EngineProgram[];
  /** The worker's HTTP port flag, and the port that mirrored commands use. */
  port: { flag: string; value: number };
  /** What a worker needs before the name of a tool-call parser. */
  toolParserFlags?: string;
  recipe: RecipeSupport;
  topology(worker: Process, files: LaunchFile[]): Topology;
  speculation(worker: Process, files: LaunchFile[], prefill?: Process): Speculation | undefined;
  /** Takes synthetic acceptance out of a worker, recording each removal, and gives the length that it forced. */
  withoutAcceptance(worker: Process): { worker: Process; length?: number };
  kvTier(launch: RawLaunch): Launch["kv"];
  /** Absent where only submitted launches are mirrored. */
  variants?: VariantSupport;
}

/** The engine whose command a role's workers run. */
export function engineOfRole(engine: Engine, role: Role): Engine {
  return (role === "prefill" && engine.prefill?.engine) || engine;
}
