import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diffSchema } from "../../src/model/report.ts";
import { describeLaneChanges, diffOutputs, isEmptyDiff } from "../../src/report/diff.ts";
import { arbitraryOutput } from "../support/arbitrary-output.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aProcess, aProvenance, aWorker } from "../support/builders.ts";

const outputOf = (...lanes) => anOutput({ pages: [aPage({ lanes })] });
const diffPoints = (before, after) =>
  diffOutputs(outputOf(aLane({ points: before })), outputOf(aLane({ points: after })));
const withWorker = (worker, point = {}) => aPoint({ launch: aLaunch({ processes: [aWorker(worker)] }), ...point });
const withFile = (name, content) => aPoint({ launch: aLaunch({ files: [{ name, content }] }) });
const withFlags = (...args) => withWorker({ args });

describe("properties", () => {
  it("the diff of a thing with itself is empty", () => {
    const property = fc.property(arbitraryOutput, (output) => {
      expect(isEmptyDiff(diffOutputs(output, structuredClone(output)))).toBe(true);
      for (const { points } of output.pages.flatMap(({ lanes }) => lanes)) {
        expect(describeLaneChanges(points, structuredClone(points))).toEqual([]);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 50 });
  });

  it("any diff fits its schema, and counts each command set once", () => {
    const property = fc.property(arbitraryOutput, arbitraryOutput, (before, after) => {
      const { submitted, derived } = diffSchema.parse(diffOutputs(before, after)).commandSets;
      const points = after.pages.flatMap(({ lanes }) => lanes.flatMap((lane) => lane.points));
      expect(submitted.identical + submitted.changed + submitted.added).toBe(points.length);
      expect(derived.identical + derived.changed + derived.added).toBe(
        points.flatMap(({ variants }) => variants).length,
      );
    });
    fc.assert(property, { seed: 3, numRuns: 50 });
  });
});

it.each([
  ["an image", aPoint({ image: "a:1" }), aPoint({ image: "a:2" }), ["image: a:1 → a:2"]],
  [
    "flags",
    withFlags(["--a", "1"], ["--b"]),
    withFlags(["--a", "2"], ["--c", "3"]),
    ["--a: 1 → 2", "--c: added as 3", "--b: removed"],
  ],
  ["the order of flags", withFlags(["--a"], ["--b"]), withFlags(["--b"], ["--a"]), []],
  ["a repeated flag", withFlags(["--u", "1"], ["--u", "2"]), withFlags(["--u", "2"]), ["--u: 1, 2 → 2"]],
  ["how a value is split", withFlags(["--a", "x y"]), withFlags(["--a", "x", "y"]), ["--a: 'x y' → x y"]],
  ["a variable", withWorker({ env: { A: "1" } }), withWorker({ env: { A: "0" } }), ["A: 1 → 0"]],
  [
    "a key in JSON",
    withFlags(["--j", '{"a":{"b":[{"c":1}]},"d":2}']),
    withFlags(["--j", '{"d":2,"a":{"b":[{"c":3}]}}']),
    ["--j a.b[0].c: 1 → 3"],
  ],
  [
    "a type in JSON",
    withFlags(["--j", '{"a":1,"b":null}']),
    withFlags(["--j", '{"a":"1"}']),
    ['--j a: 1 → "1"', "--j b: removed, was null"],
  ],
  ["the spacing of JSON", withFlags(["--j", '{"a": 1}']), withFlags(["--j", '{"a":1}']), []],
  [
    "a YAML file",
    withFile("e.yaml", "a:\n  b: 1\nc: 2\n"),
    withFile("e.yaml", "a:\n  b: 4\nc: 2\n"),
    ["e.yaml a.b: 1 → 4"],
  ],
  [
    "a text file",
    withFile("n.conf", "x 1;\ny 2;\n"),
    withFile("n.conf", "x 1;\ny 3;\nz;\n"),
    ["n.conf: y 2; → y 3;", "n.conf: added as z;"],
  ],
  [
    "the acceptance",
    aPoint(),
    aPoint({ launch: aLaunch({ syntheticAcceptance: 3 }) }),
    ["synthetic acceptance: added as 3"],
  ],
  [
    "the spelling of a number",
    withFlags(["--a", "0.9"], ["--b", "10.0"]),
    withFlags(["--a", "0.90"], ["--b", "10"]),
    [],
  ],
  [
    "a version",
    withWorker({ env: { X_VERSION: "3.1" } }),
    withWorker({ env: { X_VERSION: "3.10" } }),
    ["X_VERSION: 3.1 → 3.10"],
  ],
  [
    "a list that grew",
    withFlags(["--bs", "1", "2", "4", "8"]),
    withFlags(["--bs", "1", "2", "4", "8", "16", "32"]),
    ["--bs: 4 values, 1 … 8 → the same, plus 16, 32"],
  ],
  [
    "a list in another order",
    withFlags(["--bs", "1,2,4,8"]),
    withFlags(["--bs", "2,1,4,8,9"]),
    ["--bs: 1,2,4,8 → 2,1,4,8,9"],
  ],
  ["a relabelled deployment", aPoint(), aPoint({ deployment: "Agg TP4·EP4" }), ["deployment: Agg TP4 → Agg TP4·EP4"]],
])("describes %s", (_, before, after, lines) => {
  expect(describeLaneChanges([before], [after])).toEqual(lines.map((line) => `${line} (all points)`));
});

it("survives JSON that is nested very deeply", () => {
  const nested = (leaf) => withFlags(["--j", `${"[".repeat(50_000)}${leaf}${"]".repeat(50_000)}`]);
  expect(describeLaneChanges([nested(1)], [nested(2)])).toHaveLength(1);
});

it("states a change once, with its processes and points", () => {
  const point = (conc, value) => {
    const processes = [...["prefill", "decode"].map((role) => aWorker({ role, args: [["--a", value]] })), aProcess()];
    return aPoint({ concs: [conc], launch: aLaunch({ processes }) });
  };
  const diff = diffPoints(
    [point(1, "x"), point(2, "x"), point(4, "x"), point(8, "x")],
    [point(2, "y"), point(4, "y"), point(8, "x"), point(9, "x")],
  );
  const at = (...concs) => [{ deployment: "Agg TP4", deploymentId: "heron-b300-sglang#0", concs, whole: false }];
  expect(diff.lanes).toMatchObject([{ kind: "changed", pointsAdded: at(9), pointsRemoved: at(1) }]);
  expect(diff.lanes[0].changes).toEqual([
    {
      kind: "flag",
      name: "--a",
      before: "x",
      after: "y",
      processes: ["prefill worker", "decode worker"],
      points: at(2, 4),
      scope: "some",
      variants: [],
    },
  ]);
  expect(diff.commandSets.submitted).toEqual({ identical: 1, changed: 2, added: 1, removed: 1 });
});

it("sees no difference in a point that was split, or in twins that changed places", () => {
  expect(isEmptyDiff(diffPoints([aPoint({ concs: [4, 8] })], [aPoint({ concs: [4] }), aPoint({ concs: [8] })]))).toBe(
    true,
  );
  const twins = ["a", "b"].map((detail) => withWorker({ args: [[`--${detail}`]] }, { detail }));
  expect(isEmptyDiff(diffPoints(twins, twins.toReversed()))).toBe(true);
});

it("keeps derived changes apart, and does not repeat inherited ones", () => {
  const point = (shared, ratio) => {
    const processes = [
      aWorker({
        args: [
          ["--shared", shared],
          ["--ratio", ratio],
        ],
      }),
    ];
    const variants = ["sglang", "dynamo"].map((router) => aLaunch({ router, kv: "hicache", processes }));
    return withWorker({ args: [["--shared", shared]] }, { variants });
  };
  const derivedChanges = [{ name: "--ratio", variants: ["sglang/hicache", "dynamo/hicache"] }];
  expect(diffPoints([point("1", "1")], [point("2", "2")]).lanes).toMatchObject([
    { changes: [{ name: "--shared" }], derivedChanges },
  ]);
  const diff = diffPoints([point("1", "1")], [point("1", "2")]);
  expect(diff.lanes).toMatchObject([{ kind: "derived-only", changes: [], derivedChanges }]);
  expect(diff.commandSets).toMatchObject({ submitted: { identical: 1 }, derived: { changed: 2 } });
});

it("keeps a new run of the same commands apart", () => {
  const diff = diffPoints([aPoint()], [aPoint({ provenance: aProvenance({ run: "9002" }) })]);
  expect(diff.lanes).toMatchObject([
    { kind: "provenance-only", provenanceChanges: [{ name: "run", before: "9001", after: "9002" }] },
  ]);
  expect(diff.commandSets.submitted.identical).toBe(1);
});

it("puts a retired key beside its replacements, and compares their points", () => {
  const heirs = [
    aLane({ key: "a", points: [aPoint({ image: "new" })] }),
    aLane({ key: "b", points: [aPoint({ concs: [64] })] }),
  ];
  const diff = diffOutputs(
    outputOf(aLane({ key: "old" })),
    outputOf(...heirs, aLane({ key: "other", hardware: "h200" })),
  );
  expect(diff.lanes).toMatchObject([
    { lane: "a", kind: "added", replaces: ["old"], changes: [{ kind: "image", after: "new" }] },
    { lane: "b", kind: "added", replaces: ["old"], changes: [] },
    { lane: "other", kind: "added", replaces: [] },
    { lane: "old", kind: "removed", replacedBy: ["a", "b"] },
  ]);
  expect(diff.pages).toMatchObject([
    { before: { lanes: 1, hardware: ["B300"] }, after: { lanes: 3, points: 3, hardware: ["B300", "H200"] } },
  ]);
});
