import type { RawLaunch } from "./launch.ts";
import type { Declared } from "./page.ts";

/** The files of one commit. Paths start at the repository's root. */
export interface Tree {
  readonly commit: string;
  /** The id of a file's content, following links that stay inside the tree; undefined where there is no such file. */
  blobId(path: string): string | undefined;
  /** The commit that a submodule is pinned to. */
  submodule?(path: string): string | undefined;
  /** Every file below a folder, sorted. The empty string is the root. */
  list(folder: string): string[];
  /** Throws a LaneError for a file that is missing, too large, or a link that leaves the tree. */
  read(path: string): Promise<string>;
}

export interface Component {
  name: string;
  version?: string;
}

/** A search-space row of the master config, with defaults applied. */
export interface Row {
  /** Counted across the lane's blocks. */
  index: number;
  concs: number[];
  /** An aggregated row has only `agg`, however upstream spelled it. */
  declared: Declared;
  specDecoding: string;
  /** `none` or `dram`; in the oldest layout, the value of `offloading`. */
  kvOffloading: string;
  /** The row has the oldest layout's `offloading` field. */
  legacyOffloading: boolean;
  kvBackend?: Component;
  router?: Component;
  dramUtilization?: number;
  duration?: number;
  numNodes?: number;
  /** `srt-recipe`, as written. */
  recipe?: string;
  /** `additional-settings` of every role; decode's win. */
  settings: Record<string, string>;
  /** Present on rows of fixed-sequence scenarios. */
  sequence?: { isl: number; osl: number };
}

/** A master-config key. */
export interface LaneConfig {
  key: string;
  masterConfig: string;
  vendor: string;
  /** As written: it may use `registry#path`. */
  image: string;
  checkpoint: string;
  modelPrefix: string;
  precision: string;
  framework: string;
  runner: string;
  hardware: string;
  multinode: boolean;
  disagg: boolean;
  recipeDir?: string;
  rows: Row[];
}

/** One concurrency of a single-node row, or a whole multi-node row. */
export interface RawPoint {
  row: number;
  concs: number[];
  source: { kind: "recipe" | "script"; path: string; override?: string };
  launch: RawLaunch;
  /** The variables that the recipe or script gives the replay client. */
  client?: Record<string, string>;
}

/** The files that rendering a lane may read, found without running anything. */
export interface LaneInputs {
  /** Its recipes or scripts, and the files that they name. */
  own: string[];
  /** Libraries, launchers, runner tables and golden curves. */
  shared: string[];
}

/** From the path in a point's provenance, which does not store the kind. */
export function sourceKindOf(path: string): RawPoint["source"]["kind"] {
  return /\.ya?ml$/.test(path) ? "recipe" : "script";
}
