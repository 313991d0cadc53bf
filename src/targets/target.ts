import type { Output } from "../model/page.ts";
import type { TargetSettings } from "../model/pipeline/targets.ts";
import type { Diff } from "../model/report.ts";

/** The files of a checkout. Paths start at its root, and one that leaves it is a UsageError. */
export interface CheckoutFiles {
  /** Every file below a folder, sorted. */
  list(folder: string): string[];
  read(path: string): Promise<string | undefined>;
}

/** A lane that the filters select, but that is not exported. */
export interface Refusal {
  page: string;
  lane: string;
  reason: string;
}

export interface ExportRequest {
  /** Only the lanes to export. */
  output: Output;
  /** Lanes already removed from `output`. The target must leave their entries in the checkout alone. */
  refused: Refusal[];
  /** Every lane of the workspace, to tell a retired lane from one that is filtered out. */
  unfiltered: Output;
  /** Whether the output is the packaged example's. */
  example: boolean;
  settings: TargetSettings;
  checkout: CheckoutFiles;
  /** The checkout at git `HEAD`, or as it is without git. A pull request's body compares with this. */
  committed: CheckoutFiles;
  /** `--force`, and the target's own options. */
  options: Record<string, unknown>;
}

/** What a target wants of a checkout. The `export` command decides whether it is written. */
export interface ExportPlan {
  /** The whole text of every file that the target maintains, changed or not, by path. */
  files: Map<string, string>;
  /** Why writing would lose someone's work, what would be lost, and how to proceed. Any of these stops the export. */
  conflicts: string[];
  /** Lanes that this target cannot express. */
  refused: Refusal[];
  /** Lanes of which it writes nothing, although it does not refuse them. */
  omitted?: string[];
  /** Plain text for the terminal. */
  remarks: string[];
  /** The target's own sections of the pull request's body, in Markdown. `body.ts` adds the rest. */
  body: string;
  /** The lanes whose entries differ from the committed ones, removed lanes included. */
  changedLanes: string[];
  /** Against the committed files, where those can be read back as lanes. */
  diff?: Diff;
  /** In Markdown, where there is no `diff` to sum up. */
  summary?: string;
  /** The target's own checks, as shell commands to run in the checkout. */
  validators: string[];
}

/** Docs that lanes are exported to. It is loaded at start-up, so `plan` imports its work. */
export interface Target {
  id: string;
  description: string;
  /** Where the pull request goes, as owner/name, and the folders there that an export reads. */
  docs: { repository: string; folders: string[] };
  options: { flags: string; description: string }[];
  /** Reads and computes, and writes nothing. A malformed file in the checkout is a UsageError. */
  plan(request: ExportRequest): Promise<ExportPlan>;
}
