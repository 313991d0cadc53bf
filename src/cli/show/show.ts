import type { CommandSet } from "../../model/command-set.ts";
import { UsageError } from "../../model/errors.ts";
import type { Output } from "../../model/page.ts";
import { printable } from "../../model/plain-text.ts";
import { nearestWord } from "../../model/suggest.ts";
import type { Workspace } from "../../model/workspace.ts";
import { outputFiles } from "../../workspace/output-files.ts";
import { noOutput, readPages } from "../../workspace/read-pages.ts";
import { laneListing, overview } from "./listing.ts";
import { oneLaunchText } from "./one-launch.ts";
import { type Filters, matchingPoints, noMatch } from "./select.ts";

const SUGGESTIONS = 8;

/** What `show` prints: JSON lines, one launch, the points of one lane, or every lane. */
export async function show(workspace: Workspace, filters: Filters & { json?: boolean }): Promise<string> {
  const output = await readLanes(workspace, filters.lane);
  const matches = matchingPoints(output, filters);
  if (filters.json) return matches.flatMap(({ sets }) => sets.map(jsonLine)).join("");
  if (output.pages.length === 0) return "No lane is mirrored. The report, report.md, says why.\n";
  if (matches.length === 0) throw noMatch(output, filters);
  const isNarrowed = filters.lane !== undefined && filters.conc !== undefined;
  const isFiltered = [filters.lane, filters.conc, filters.deployment].some((filter) => filter !== undefined);
  if (isNarrowed || (isFiltered && matches.length === 1)) return oneLaunchText(matches, filters, output.repoUrl);
  const command = `agentx-mirror show${workspace.example ? " --example" : ""}`;
  const lines = filters.lane === undefined ? overview(output, matches, command) : laneListing(matches, command);
  return lines.map((line) => `${printable(line)}\n`).join("");
}

/** Schemas are slow to load, so they are imported only for a file that was edited, or for an error. */
export async function readLanes(workspace: Workspace, lane: string | undefined): Promise<Output> {
  const stored = readPages(outputFiles(workspace), lane === undefined ? undefined : [lane]);
  if (!stored) throw noOutput(workspace);
  if (lane !== undefined && !stored.laneKeys.includes(lane)) throw await unknownLane(workspace, lane, stored.laneKeys);
  if (stored.edited.length > 0) {
    const { validateEditedPage } = await import("../../workspace/format/validate.ts");
    stored.edited.forEach(validateEditedPage);
  }
  return stored.decode();
}

async function unknownLane(workspace: Workspace, lane: string, keys: string[]): Promise<UsageError> {
  const { readReport } = await import("../../workspace/read-output.ts");
  const skipped = readReport(workspace)?.skipped.find((entry) => entry.lane === lane);
  if (skipped) return new UsageError(`The lane ${lane} is not mirrored: ${printable(skipped.reason)}`);
  const words = lane.toLowerCase().split(/[\s-]+/);
  const partial = keys.filter((key) => words.every((word) => key.toLowerCase().includes(word)));
  const similar = partial.length > 0 ? partial.slice(0, SUGGESTIONS) : [nearestWord(lane, keys) ?? []].flat();
  const hint = similar.length > 0 ? ` Did you mean:${similar.map((key) => `\n  ${printable(key)}`).join("")}\n` : " ";
  return new UsageError(`There is no lane ${lane}.${hint}\`agentx-mirror show\` lists the lanes.`);
}

/** The fields that identify a command set come first. */
function jsonLine(set: CommandSet): string {
  const { page, lane, engine, hardware, checkpoint, image, deployment, gpus, concs, kv, router, derived, status } = set;
  const identity = {
    page,
    lane,
    engine,
    hardware,
    checkpoint,
    image,
    deployment,
    gpus,
    concs,
    kv,
    router,
    derived,
    status,
  };
  return `${JSON.stringify({ ...identity, ...set })}\n`;
}
