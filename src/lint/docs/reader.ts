import type { Output } from "../../model/page.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { LaunchSettings } from "../settings.ts";

/** A command as some docs show it. */
export interface DocumentedCommand {
  lane?: string;
  /** Commands can stand for each other only if this is the same: the GPU, the model and the workers' roles. */
  scope: string;
  concs: number[];
  image: string;
  settings: LaunchSettings;
}

export interface DocsComparison {
  /** What the checkout would show after an export of the lanes. */
  wanted: DocumentedCommand[];
  shown: DocumentedCommand[];
  /** Why a difference in a lane is for a person to judge. */
  doubts: { lane: string; reason: string }[];
}

/** Reads an export target's docs with that target's own code. */
export interface DocsReader {
  target: string;
  engine: string;
  /** What `export` needs to write a lane that has not run yet. */
  exportFlags?: string[];
  recognizes(folder: string): boolean;
  compare(folder: string, output: Output, pipeline: Pipeline): Promise<DocsComparison>;
}
