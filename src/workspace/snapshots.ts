import { join, resolve } from "node:path";
import { ascending } from "../model/collections.ts";
import { type SnapshotFile, snapshotFileSchema } from "../model/data-file.ts";
import { UsageError } from "../model/errors.ts";
import { sameData } from "../model/same-data.ts";
import { type LaneRecord, SNAPSHOT_FORMAT, type Snapshot, snapshotSchema } from "../model/snapshot.ts";
import type { Workspace } from "../model/workspace.ts";
import { decodeLane } from "./format/decode-lane.ts";
import { encodeLane } from "./format/encode-lane.ts";
import { parseVersioned } from "./format/json-file.ts";
import { jsonText, spread } from "./format/json-text.ts";
import { commonestOf, type Doc } from "./format/patch.ts";
import { validated } from "./format/validate.ts";
import { listIfPresent, readIfPresent } from "./output-files.ts";
import { settleWorkspace } from "./transaction.ts";

export function snapshotFile(snapshot: Snapshot): { name: string; text: string } {
  const text = jsonText(spread({ ...snapshot, lanes: snapshot.lanes.map(encodeRecord) }));
  return { name: fileName(snapshot.sequence), text };
}

export function latestSnapshot(workspace: Workspace): Snapshot | undefined {
  const latest = sequenceNumbers(workspace).at(-1);
  return latest === undefined ? undefined : readSnapshot(workspace, latest);
}

/** Takes a number, a name in the snapshots folder, or a path. */
export function readSnapshot(workspace: Workspace, numberOrPath: number | string): Snapshot {
  const numbers = sequenceNumbers(workspace);
  const given = String(numberOrPath);
  const paths = /^\d+$/.test(given)
    ? [join(workspace.snapshotsDir, fileName(Number(given)))]
    : [resolve(given), resolve(workspace.root, given), resolve(workspace.snapshotsDir, given)];
  for (const path of paths) {
    const text = readIfPresent(path);
    if (text !== undefined) return parseSnapshot(text, path);
  }
  const hint =
    numbers.length > 0 ? `The latest in ${workspace.snapshotsDir} is ${numbers.at(-1)}.` : "This workspace has none.";
  throw new UsageError(`There is no snapshot ${given}. ${hint} Give a snapshot's number or path.`);
}

function fileName(sequence: number): string {
  return `${String(sequence).padStart(4, "0")}.json`;
}

function sequenceNumbers(workspace: Workspace): number[] {
  settleWorkspace(workspace);
  const names = listIfPresent(workspace.snapshotsDir);
  return ascending(
    names.map((name) => Number.parseInt(name, 10)).filter((number, at) => names[at] === fileName(number)),
  );
}

function parseSnapshot(text: string, file: string): Snapshot {
  const stored = validated(snapshotFileSchema, parseVersioned(text, file, SNAPSHOT_FORMAT), file);
  return validated(snapshotSchema, { ...stored, lanes: stored.lanes.map(decodeRecord) }, file);
}

/** One line a point, which states its origin only where that is not the lane's usual one. */
function encodeRecord({ points, kept, ...record }: LaneRecord): Doc {
  const usual = commonestOf(points.map(({ origin }) => origin));
  const lines = points.map(({ origin, measurements, ...point }) => ({
    ...point,
    origin: sameData(origin, usual) ? undefined : origin,
    measurements: measurements.length > 0 ? measurements : undefined,
  }));
  return spread({ ...record, origin: usual, points: lines, kept: kept && encodeLane(kept) });
}

function decodeRecord({ origin, points, kept, ...record }: SnapshotFile["lanes"][number]): unknown {
  const pins = points.map((point) => ({ origin, measurements: [], ...point }));
  return { ...record, points: pins, ...(kept && { kept: decodeLane(kept) }) };
}
