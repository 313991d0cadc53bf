import { join } from "node:path";
import { expect, it } from "vitest";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { latestSnapshot, readSnapshot, snapshotFile } from "../../src/workspace/snapshots.ts";
import { aLane, COMMIT } from "../support/builders.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const origin = { commit: COMMIT, run: "9001", attempt: 1, pr: null, date: null };
const pin = (conc, overrides) => ({
  row: 0,
  concs: [conc],
  status: "verified",
  origin,
  measurements: [],
  ...overrides,
});

function aSnapshot(sequence) {
  const measurements = [{ conc: 8, rowId: "5", metrics: { tput_per_gpu: 1.5 } }];
  const lanes = [
    {
      key: "a",
      page: "heron",
      use: "shown",
      points: [pin(1, { origin: { ...origin, run: "7" } }), pin(4), pin(8, { measurements })],
    },
    { key: "b", page: "heron", use: "shown", held: "down", points: [], kept: aLane() },
  ];
  const versions = { format: 1, tool: "0.1.0", rules: "abc" };
  return {
    ...versions,
    sequence,
    parent: null,
    pin: COMMIT,
    gitOnly: false,
    overlays: [],
    images: [],
    missingDonors: [],
    lanes,
  };
}

function workspaceOf(sequences, more = {}) {
  const files = sequences
    .map((sequence) => snapshotFile(aSnapshot(sequence)))
    .map(({ name, text }) => [`snapshots/${name}`, text]);
  return workspaceAt(writeFiles(tempFolder(), { ...Object.fromEntries(files), ...more }));
}

it("reads back a snapshot by number, name or path", () => {
  const workspace = workspaceOf([3]);
  for (const name of [3, "3", "0003.json", "snapshots/0003.json", join(workspace.snapshotsDir, "0003.json")]) {
    expect(readSnapshot(workspace, name)).toEqual(aSnapshot(3));
  }
});

it("states a lane's usual origin once", () => {
  const snapshot = aSnapshot(1);
  expect(snapshotFile({ ...snapshot, lanes: snapshot.lanes.slice(0, 1) }).text.match(/9001/g)).toHaveLength(1);
});

it("finds the latest by number, ignoring the example's and other files", () => {
  const others = { "snapshots/example/20000.json": "", "snapshots/30000 copy.json": "", "snapshots/notes.md": "" };
  expect(latestSnapshot(workspaceOf([9999, 10000], others)).sequence).toBe(10000);
  expect(latestSnapshot(workspaceOf([]))).toBeUndefined();
});

it.each([
  [7, {}, /no snapshot 7\. The latest in .* is 1/],
  [2, { "snapshots/0002.json": '{"format": 2}' }, /0002\.json is in format 2/],
  [2, { "snapshots/0002.json": '{"format": 1}' }, /0002\.json is damaged: at sequence/],
])("explains why snapshot %s cannot be read (%#)", (number, files, message) => {
  expect(() => readSnapshot(workspaceOf([1], files), number)).toThrow(message);
});
