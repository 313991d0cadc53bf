import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { indexFileSchema, pageFileSchema } from "../../src/model/data-file.ts";
import { UsageError } from "../../src/model/errors.ts";
import { encodeDataFiles } from "../../src/workspace/data-files.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { outputIn, readOutput, requireOutput } from "../../src/workspace/read-output.ts";
import { arbitraryOutput } from "../support/arbitrary-output.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aProcess, aWorker } from "../support/builders.ts";
import { tempFolder } from "../support/temp.ts";
import { workspaceWith } from "../support/written-output.ts";

const decode = (files) => outputIn({ read: (path) => files.get(path), nameOf: String, settle() {} });
const pageText = (...lanes) => encodeDataFiles(anOutput({ pages: [aPage({ lanes })] })).get("v1/heron.json");

function pointAt(conc, extra = []) {
  const worker = aWorker({ args: [["--batch", String(conc)], ...extra, ...aWorker().args], env: { B: "1", A: "2" } });
  const derived = [aProcess({ kind: "etcd", cmd: "etcd" }), { ...worker, cmd: "python3 -m dynamo.sglang" }];
  const variants = [aLaunch({ router: "dynamo", processes: derived })];
  return aPoint({ concs: [conc], launch: aLaunch({ processes: [worker] }), variants });
}

/** The lines of `after` that were inserted, or undefined if a line of `before` was rewritten. */
function insertedLines(before, after) {
  const linesOf = (text) => text.split("\n").map((line) => line.replace(/,$/, ""));
  const waiting = linesOf(before);
  const inserted = linesOf(after).filter((line) => line !== waiting[0] || waiting.shift() === undefined);
  return waiting.length === 0 ? inserted : undefined;
}

describe("encoding", () => {
  it("keeps the stored text of a page only while its data is the same", () => {
    const outputAt = (conc) => anOutput({ pages: [aPage({ lanes: [aLane({ points: [pointAt(conc)] })] })] });
    const stored = { output: outputAt(4), texts: new Map([["heron", "as stored"]]) };
    expect(encodeDataFiles(outputAt(4), stored).get("v1/heron.json")).toBe("as stored");
    expect(encodeDataFiles(outputAt(8), stored)).toEqual(encodeDataFiles(outputAt(8)));
  });

  it("loses nothing, fits its schemas, and gives the same bytes for what it decodes", () => {
    const roundTrip = fc.property(arbitraryOutput, (output) => {
      const files = encodeDataFiles(output);
      const decoded = decode(files);
      expect(decoded).toEqual(output);
      expect(encodeDataFiles(decoded)).toEqual(files);
      indexFileSchema.parse(JSON.parse(files.get("v1/index.json")));
      for (const { id } of output.pages) pageFileSchema.parse(JSON.parse(files.get(`v1/${id}.json`)));
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 50 });
  });

  it("does not depend on the order in which fields were set", () => {
    const lane = aLane({ points: [pointAt(4), pointAt(8)] });
    const reverse = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    expect(pageText(JSON.parse(JSON.stringify(lane), reverse))).toBe(pageText(lane));
  });

  it("states a shared setting once, on a line of its own", () => {
    const text = pageText(aLane({ points: [4, 8, 16].map((conc) => pointAt(conc)) }));
    expect(text.match(/^ *"--tensor-parallel-size": "4",?$/gm)).toHaveLength(1);
    expect(text.match(/dynamo\.sglang/g)).toHaveLength(1);
  });

  it.each([
    ["a point at the end", (points) => [aLane({ points: [...points, pointAt(32)] })]],
    ["a point with another flag", (points) => [aLane({ points: points.toSpliced(1, 0, pointAt(6, [["--new"]])) })]],
    ["a deployment", (points) => [aLane({ points: [...points, { ...pointAt(64), deploymentId: "x#3", gpus: 8 }] })]],
    ["a lane", (points) => [aLane({ key: "another" }), aLane({ points })]],
  ])("only inserts lines for %s", (_, lanesWith) => {
    const points = [4, 8, 16].map((conc) => pointAt(conc));
    expect(insertedLines(pageText(aLane({ points })), pageText(...lanesWith(points)))?.length).toBeGreaterThan(0);
  });

  it("keeps the pin out of the pages", () => {
    const [before, after] = ["a", "b"].map((pin) => encodeDataFiles(anOutput({ pin })));
    expect([...after.keys()].filter((path) => after.get(path) !== before.get(path))).toEqual(["v1/index.json"]);
  });

  it("gives every page a file of its own, whatever its id", () => {
    const output = anOutput({ pages: ["index", "Heron", "heron", "../up"].map((id) => aPage({ id })) });
    const files = encodeDataFiles(output);
    expect([...files.keys()].filter((path) => !path.includes("schemas/"))).toEqual(
      ["index+2", "Heron", "heron+2", "_._up", "index"].map((name) => `v1/${name}.json`),
    );
    expect(decode(files)).toEqual(output);
  });

  it("ships the JSON Schema that each file names, open to later fields", () => {
    const files = encodeDataFiles(anOutput());
    for (const name of ["index", "heron"])
      expect(files.has(`v1/${JSON.parse(files.get(`v1/${name}.json`)).$schema}`)).toBe(true);
    for (const name of ["index", "page", "report", "snapshot"]) {
      const schema = JSON.parse(files.get(`v1/schemas/${name}.schema.json`));
      expect(schema.properties.format.const).toBe(1);
      expect(schema.additionalProperties).toBeUndefined();
    }
  });
});

describe("reading", () => {
  function edited(name, edit) {
    const folder = join(workspaceWith(anOutput()), "output");
    const file = join(folder, "v1", name);
    writeFileSync(file, edit(readFileSync(file, "utf8")));
    return folder;
  }

  it("tells an empty workspace what to run", () => {
    const workspace = workspaceAt(tempFolder());
    expect(readOutput(workspace)).toBeUndefined();
    expect(() => requireOutput(workspace)).toThrow(/Run `agentx-mirror sync` first/);
  });

  it("reads a page that was edited, or saved with a BOM and CRLF", () => {
    const folder = edited("heron.json", (text) => `\uFEFF${text.replace('"30000"', '"1"').replaceAll("\n", "\r\n")}`);
    expect(readOutput(folder).pages[0].lanes[0].points[0].launch.processes[0].args).toContainEqual(["--port", "1"]);
  });

  it.each([
    ["index.json", (text) => text.replace('"format": 1', '"format": 2'), /index\.json is in format 2.*Upgrade/],
    ["heron.json", (text) => text.replace('"format": 1', '"format": 2'), /heron\.json is in format 2.*Upgrade/],
    ["heron.json", (text) => text.slice(0, 200), /heron\.json is damaged: it is not JSON/],
    ["heron.json", (text) => `<<<<<<< HEAD\n${text}`, /merge conflict/],
    ["heron.json", (text) => text.replace('"gpus": 4', '"gpus": "4"'), /damaged: at lanes\.0\.shared\.gpus/],
    [
      "heron.json",
      (text) => text.replace(/"cmd": .*/, ""),
      /damaged: at lanes\.0\.points\.0\.launch\.processes\.0\.cmd/,
    ],
    ["index.json", (text) => text.replace("heron.json", "../../secret.json"), /`pages` is missing or malformed/],
    ["index.json", () => "[]", /states no format/],
  ])("refuses a bad %s (%#)", (name, edit, message) => {
    const folder = edited(name, edit);
    expect(() => readOutput(folder)).toThrow(message);
    expect(() => readOutput(folder)).toThrow(UsageError);
  });

  it("never reads a missing page, or a later format's folder, as no lanes", () => {
    const folder = edited("heron.json", String);
    rmSync(join(folder, "v1/heron.json"));
    expect(() => readOutput(folder)).toThrow(/heron\.json is missing/);
    renameSync(join(folder, "v1"), join(folder, "v2"));
    expect(() => readOutput(folder)).toThrow(/v2 is in format 2/);
  });

  it("starts again if a sync replaces the files between the index and a page", () => {
    const next = anOutput({ pin: "new", pages: [aPage({ title: "New" })] });
    const [before, after] = [anOutput(), next].map(encodeDataFiles);
    let reads = 0;
    expect(
      outputIn({ read: (path) => (reads++ === 0 ? before : after).get(path), nameOf: String, settle() {} }),
    ).toEqual(next);
  });
});
