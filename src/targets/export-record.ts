import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, UsageError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";

const listingSchema = z.object({
  title: z.string(),
  files: z.array(z.string()),
  changedLanes: z.array(z.string()).optional(),
});

/** What a pull request needs of the last export. `files` are all that the target maintains, from the checkout's root. */
export type ExportRecord = z.infer<typeof listingSchema> & { body: string };

export function recordPaths(workspace: Workspace, target: string): { body: string; listing: string } {
  const stem = join(workspace.outputDir, "exports", target);
  return { body: `${stem}.md`, listing: `${stem}.json` };
}

/** The record's text, by absolute path. */
export function recordFiles(workspace: Workspace, target: string, record: ExportRecord): Map<string, string> {
  const { body, ...listing } = record;
  const paths = recordPaths(workspace, target);
  return new Map([
    [paths.body, body],
    [paths.listing, `${JSON.stringify(listing, null, 2)}\n`],
  ]);
}

export function readExportRecord(workspace: Workspace, target: string): ExportRecord {
  const paths = recordPaths(workspace, target);
  try {
    const listing = listingSchema.parse(JSON.parse(readFileSync(paths.listing, "utf8")));
    return { ...listing, body: readFileSync(paths.body, "utf8") };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(`Cannot read ${paths.listing}: ${cause}. Run \`agentx-mirror export ${target}\` first.`);
  }
}
