import type { Output } from "../../model/page.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";

/** A command as some docs show it. */
export interface DocumentedCommand {
  lane?: string;
  /** Commands can stand for each other only if this is the same: the GPU and the model. */
  scope: string;
  concs: number[];
  /** Values by name, such as `decode worker --page-size`. A switch has an empty value. */
  settings: Map<string, string>;
}

export interface DocsComparison {
  /** What the checkout would show after an export of the lanes. */
  wanted: DocumentedCommand[];
  shown: DocumentedCommand[];
  /** Why an export leaves a lane out. */
  refused: { lane: string; reason: string }[];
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
