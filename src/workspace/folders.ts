import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";

export function workspaceAt(folder: string, { example = false }: { example?: boolean } = {}): Workspace {
  const root = resolve(folder);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The workspace ${root} is not a folder. Create it, or give another with -C.`);
  }
  const below = example ? "example" : "";
  return {
    root,
    pipelineDir: join(root, "pipeline"),
    outputDir: join(root, "output", below),
    snapshotsDir: join(root, "snapshots", below),
    example,
  };
}
