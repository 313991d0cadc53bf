// The API's types stand apart from the code that uses them, so that its declarations name nothing internal.

import type { Progress } from "./progress.ts";
import type { Report } from "./report.ts";

/** Narrows a command to some lanes. Each list holds patterns, in which `*` is any text. */
export interface ScopeChoices {
  engines?: string[];
  vendors?: string[];
  /** Limits the output that changes to these lanes. */
  lanes?: string[];
}

export interface SyncChoices extends ScopeChoices {
  /** Each is a pull request's number or URL. `@SHA` after it pins the overlay to that commit. */
  overlays?: (number | string)[];
  dropOverlays?: (number | string)[];
  discover?: boolean;
  /** False asks no registry, and keeps the last verdicts. */
  images?: boolean;
  force?: boolean;
  progress?: Progress;
}

/** Where the outside world is, when it is not where the pipeline and the process's environment say. */
export interface Connections {
  /** InferenceX, as a URL or a local clone. */
  repo?: string;
  dashboardUrl?: string;
  fetch?: typeof fetch;
  /** Holds the GitHub token and addresses. */
  env?: Record<string, string | undefined>;
}

export interface SyncOptions extends SyncChoices, Connections {
  /** The commit to pin; by default the tip of main. */
  ref?: string;
  keepPin?: boolean;
  /** A checkout of SGLang, or one of its data files, to take the pin and the overlays from. */
  like?: string;
  /** What the report compares with: a folder or a git revision. */
  base?: string;
  /** The number or path of a snapshot to rebuild. */
  replay?: string;
  gitOnly?: boolean;
  dryRun?: boolean;
}

export interface SyncResult {
  report: Report;
  /** The files that changed, from the workspace's root. Empty in a dry run. */
  written: string[];
  /** An overlay was refused, a lane is held or could not be looked up, or there is a finding. */
  needsAttention: boolean;
  warnings: string[];
}
