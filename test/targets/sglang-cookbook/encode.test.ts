import { describe, expect, test } from "vitest";
import { dialectOf, NEWEST_DIALECT } from "../../../src/targets/sglang-cookbook/dialect.ts";
import { replacedLines } from "../../../src/targets/sglang-cookbook/replaced-lines.ts";
import { aPoint, aProvenance, COMMIT } from "../../support/builders.ts";
import { exported, fullPoint, heronOutput, laneOf, launchWith, outputWith } from "./fixtures.ts";

const row = (index) => ({ provenance: aProvenance({ row: index }) });
const labelled = (conc, deployment, overrides) => fullPoint(conc, { deployment, ...overrides });

/** Two deployments with one env, which the lane therefore shares. */
function laneSharing(key, env, conc) {
  return laneOf(key, [
    labelled(conc, `Agg TP${conc}`, { env }),
    labelled(conc + 1, `Agg DEP${conc}`, { env, ...row(1) }),
  ]);
}

describe("compression", () => {
  test("the derived router inherits, later points are patches, and shared provenance is stated once", () => {
    const [cell] = exported(heronOutput()).stored.cells;
    const diff = { args: { "--request-plane": ["tcp"] } };
    expect(cell.routers.dynamo.blocks[2]).toEqual({ from: 0, cmd: "python3 -m dynamo.sglang", diff });
    const patch = { args: { "--max-running-requests": ["16"] } };
    expect(cell.points[1]).toEqual({
      concs: [8],
      item: 0,
      kv: "none",
      patch: { sglang: [patch, null], dynamo: [null, null, patch] },
    });
    expect(cell.prov).toEqual({
      sha: COMMIT,
      recipe: "recipes/heron.yaml",
      run: "9001/attempts/1",
      pr: "101",
      status: "verified",
      date: "2026-11-02",
    });
  });

  test.each([
    ["its own env", { NEW: "1" }],
    ["another lane's shared env", { OLD: "1" }],
    ["another lane's inline env", { ALONE: "1" }],
  ])("a lane that comes first, with %s, removes no line of the others", (_, env) => {
    const lanes = [
      laneSharing("heron-old", { OLD: "1" }, 8),
      laneOf("heron-alone", [fullPoint(64, { env: { ALONE: "1" } })]),
    ];
    const before = exported(outputWith(...lanes));
    const after = exported(outputWith(laneSharing("heron-new", env, 1), ...lanes), NEWEST_DIALECT, before.stored.envs);
    expect(before.stored.envs).toEqual([{ NCCL_CUMEM_ENABLE: "1", OLD: "1" }]);
    expect(after.stored.cells.slice(2)).toEqual(before.stored.cells);
    expect(replacedLines(before.text, after.text).filter((line) => line.startsWith("-"))).toEqual([]);
  });

  test("a removed lane leaves a gap in the envs, which the next new one fills", () => {
    const [a, b, c] = ["A", "B", "C"].map((name, index) =>
      laneSharing(`heron-${name}`, { [name]: "1" }, 2 + 2 * index),
    );
    const envsOf = (lanes, previous) => exported(outputWith(...lanes), NEWEST_DIALECT, previous).stored.envs;
    const both = envsOf([a, b], []);
    expect(envsOf([b], both)).toEqual([{}, both[1]]);
    expect(envsOf([a], both)).toEqual([both[0]]);
    expect(envsOf([b, c], [{}, both[1]])).toEqual([{ C: "1", NCCL_CUMEM_ENABLE: "1" }, both[1]]);
  });
});

describe("cells", () => {
  test("are ordered by hardware, checkpoint, lowest concurrency, label and key; twins add their keys", () => {
    const output = outputWith(
      laneOf("heron-z", [fullPoint(16), fullPoint(4)]),
      laneOf("heron-a", [fullPoint(4)]),
      laneOf("heron-dep", [labelled(4, "Agg DEP4")]),
      laneOf("heron-first", [labelled(1, "Agg TP8")]),
      laneOf("heron-fp8", [fullPoint(1, { checkpoint: "acme/Heron-FP8" })]),
      laneOf("heron-gb", [fullPoint(99)], { hardware: "gb300" }),
      laneOf("heron-new", [fullPoint(1)], { hardware: "a1" }),
    );
    const { cells, hardware } = exported({
      ...output,
      hardware: [{ id: "gb300", label: "GB300" }, { id: "h100", label: "H100" }, ...output.hardware],
    }).stored;
    expect(cells.map(({ id }) => id.slice(6))).toEqual(["gb#0", "first#0", "dep#0", "a#0", "z#0", "fp8#0", "new#0"]);
    expect(cells.slice(2, 5).map(({ detail }) => detail)).toEqual([
      "no spec",
      "no spec · heron-a",
      "no spec · heron-z",
    ]);
    expect(cells[4].points.map(({ concs }) => concs)).toEqual([[4], [16]]);
    expect(hardware.map(({ label }) => label)).toEqual(["GB300", "B300", "A1"]);
  });

  test("points that ran in different images never share a cell", () => {
    const { cells } = exported(
      outputWith(laneOf("heron-a", [fullPoint(4), fullPoint(8, { image: "acme/new:1" })])),
    ).stored;
    expect(cells.map(({ id, image }) => [id, image])).toEqual([
      ["heron-a#0", "lmsysorg/sglang:v0.5.22"],
      ["heron-a#0-2", "acme/new:1"],
    ]);
  });

  test("list under Dynamo only the install lines that are Dynamo's", () => {
    const launch = launchWith({ router: "dynamo", install: ["pip install ai-dynamo", "pip install x"] });
    const point = aPoint({ launch, variants: [launchWith({ install: ["pip install x"] })] });
    const [cell] = exported(outputWith(laneOf("heron-a", [point]))).stored.cells;
    expect([cell.routers.dynamo.install, cell.routers.sglang.install]).toEqual([["pip install ai-dynamo"], []]);
    expect(cell.setup).toEqual([{ command: "pip install x", reason: "the launch needs it." }]);
  });

  test("carry disclosures, and notes with the points that they hold for", () => {
    const notes = [
      { code: "chat-template", text: "Ours." },
      { code: "model-revision", text: "It ran at abc." },
    ];
    const setup = [{ command: "pip install x", reason: "From the launcher." }];
    const first = aPoint({ launch: launchWith({ syntheticAcceptance: 2.99, notes, setup }) });
    const [cell] = exported(
      outputWith(laneOf("heron-a", [first, aPoint({ concs: [8], launch: launchWith({ setup }) })])),
    ).stored.cells;
    expect(cell.disclosures).toEqual(["synthetic-acceptance", "chat-template"]);
    expect(cell.points.map(({ goldenAL }) => goldenAL)).toEqual(["2.99", undefined]);
    expect(cell.setup).toEqual([
      ...setup,
      { note: "model-revision", script: "model revision", reason: "It ran at abc. (Only at c4.)" },
    ]);
  });

  test.each([
    ["pruned", { "linux/amd64": "0123456789abcdef" }, { imageStatus: "pruned", imageCommit: "01234567" }],
    ["ok", { "linux/amd64": "v0.5.22" }, { imageStatus: "ok", imageCommit: null }],
    ["unknown", {}, {}],
  ])("state an image that is %s", (status, commits, expected) => {
    const images = [{ image: "lmsysorg/sglang:v0.5.22", status, commits }];
    const [{ imageStatus, imageCommit }] = exported({ ...heronOutput(), images }).stored.cells;
    expect({ imageStatus, imageCommit }).toEqual(expected);
  });
});

test("the header names the pin and this page's overlays, and the date is the newest run's", () => {
  const pending = fullPoint(8, { status: "in-progress", provenance: aProvenance({ run: null, pr: 205, date: null }) });
  const { text, stored } = exported(
    outputWith(laneOf("heron-a", [fullPoint(4)]), laneOf("heron-b", [pending], { overlay: 205 })),
  );
  expect(text.split("\n").slice(2, 4)).toEqual([
    "// Source: acme/bench main@111111111111 plus open PRs #205.",
    "export const agentx = {",
  ]);
  expect(stored.source.prs).toEqual({ 205: { run: null, sha: COMMIT, status: "in-progress" } });
  expect(stored.generatedOn).toBe("2026-11-02");
});

test("hostile text stays text when the file is run as JavaScript", async () => {
  const evil = '"};\nthrow 1;//</script>`$1`\u2028*/';
  const output = {
    ...outputWith(laneOf(evil, [fullPoint(4, { deployment: evil, image: evil })])),
    repoUrl: evil,
    pin: evil,
  };
  const { text } = exported(output);
  const { agentx } = await import(`data:text/javascript;base64,${Buffer.from(text).toString("base64")}`);
  expect(agentx.cells[0]).toMatchObject({ configKey: evil, label: evil, image: evil });
  expect(text).not.toMatch(/[<\u2028]/);
});

describe("dialects", () => {
  const routerOf = (component) =>
    exported(heronOutput(), dialectOf(component)).stored.cells[0].routers.sglang.blocks[1];

  test.each([
    [undefined, "sgl-router", "sgl-router"],
    ['titles = { "sgl-router": "Router" }', "sgl-router", "sgl-router"],
    ['kind === "sglang-router" || kind === "sgl-router"', "sgl-router", "sgl-router"],
    ['titles = { "sglang-router": "Router" }', "sglang-router", "python3 -m sglang_router.launch_router"],
  ])("the component %s reads the kind %s", (component, kind, cmd) => {
    expect(routerOf(component)).toMatchObject({ kind, cmd });
  });

  test("a component without `prov` gets addresses on every point", () => {
    const [cell] = exported(heronOutput(), dialectOf("link(point.runUrl)")).stored.cells;
    expect(cell.prov).toBeUndefined();
    expect(cell.points[1]).toMatchObject({
      status: "verified",
      runUrl: "https://github.com/acme/bench/actions/runs/9001/attempts/1",
    });
  });

  test("a point with other files names them, or gets its own cell where the component would not read that", () => {
    const withFile = (conc) =>
      aPoint({ concs: [conc], launch: launchWith({ files: [{ name: "a.json", content: `${conc}` }] }) });
    const output = outputWith(laneOf("heron-a", [withFile(4), withFile(8)]));
    const { cells, files } = exported(output).stored;
    expect(files[cells[0].points[1].files.sglang[0]]).toEqual({ name: "a.json", content: "8" });
    expect(exported(output, dialectOf("routerData.files.map(show)")).stored.cells).toHaveLength(2);
  });
});

test("a point that is not rendered at its run's own commit says so", () => {
  const output = heronOutput();
  expect(exported(output).text).not.toContain("own commit is gone");
  output.pages[0].lanes[0].points[0].provenance.approximate = true;
  expect(exported(output).text).toContain("own commit is gone");
});
