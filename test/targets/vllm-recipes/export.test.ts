import { describe, expect, it } from "vitest";
import { buildReport } from "../../../src/report/build-report.ts";
import { GUIDE, HEAD, KEY, laneOf, outputOf, PATH, point, RECIPE, setUp, TP, twoPoints } from "./fixtures.ts";

const THEIRS = `presets:\n  # Tuned by hand.\n  theirs:\n    label: Theirs\n    source: { key: ibis-b300-by-hand }\n`;
const OTHER = "heron-fp8-b300-vllm-agentic";
const onlySglang = () => laneOf([point(4)], "heron-fp4-b300-sglang", { engine: "sglang" });
const elsewhere = () => laneOf([point(4, "", { checkpoint: "acme/Ibis" })], "ibis-b300", { modelPrefix: "ibis" });

describe("export vllm-recipes", () => {
  it.each([PATH, "models/acme/Heron.yaml"])(
    "finds %s by a variant's checkpoint, and is then up to date",
    async (path) => {
      const { run, data, files, record } = setUp({ [path]: RECIPE });
      expect(await run(twoPoints(), { check: true })).toEqual({
        code: 1,
        text: expect.stringContaining(`Out of date: ${path}`),
      });
      expect(files()).toEqual({ [path]: RECIPE });
      expect(await run(twoPoints())).toEqual({ code: 0, text: expect.stringContaining("validate-source.mjs") });
      expect(data(path).presets[TP]).toMatchObject({
        variants: ["nvfp4"],
        source: { key: KEY, revision: "1".repeat(40) },
      });
      expect(record()).toMatchObject({ files: [path], body: expect.stringContaining(`Added the preset \`${TP}\``) });
      const first = files();
      expect((await run(twoPoints(), { check: true })).code).toBe(0);
      expect((await run(twoPoints())).text).toContain("Up to date");
      expect(files()).toEqual(first);
    },
  );

  it("writes lists and the source on one line, and the builder's ids bare", async () => {
    const { run, text } = setUp();
    const flags = Array.from({ length: 20 }, (_, at) => `--flag-${at} auto`).join(" ");
    await run(outputOf(laneOf([point(4, flags)])));
    for (const line of [
      /^ {4}args: \["--flag-0", "auto", .*"--flag-19", "auto"\]$/m,
      /^ {4}source: \{ .* \}$/m,
      /^ {4}strategy: single_node_tp$/m,
      /^ {4}select: \{ frontend: python, kv_offload: false \}$/m,
    ]) {
      expect(text()).toMatch(line);
    }
  });

  it.each([
    ["2026-01-01 # Last", "2026-11-02 # Last"],
    ['"2026-01-01"', '"2026-11-02"'],
    ["2026-12-01", "2026-12-01"],
  ])("moves date_updated %s forward to the run's day", async (before, after) => {
    const meta = (day) => `meta:\n  date_added: 2026-01-01\n  date_updated: ${day}\n`;
    const { run, text } = setUp({ [PATH]: meta(before) + RECIPE });
    await run(twoPoints());
    expect(text()).toContain(meta(after));
    expect((await run(twoPoints(), { check: true })).code).toBe(0);
  });

  it("writes a lane in progress only with --unmeasured, and does not call it refused", async () => {
    const { run, text, data } = setUp();
    const output = outputOf(laneOf([point(4, "", { status: "in-progress" })]));
    await run(output, { unmeasured: true, guide: true });
    expect(data().presets[TP].points.c4.label).toBe("4 (not measured)");
    expect(await run(output, { guide: true })).toEqual({ code: 0, text: expect.stringContaining("Pass --unmeasured") });
    expect(text()).toBe(RECIPE);
  });

  it("keeps a measured preset while the lane's next version is in progress", async () => {
    const { run, text } = setUp();
    await run(twoPoints());
    const measured = text();
    expect((await run(outputOf(laneOf([point(4, "--new", { status: "in-progress" })])))).text).toContain("is kept");
    expect(text()).toBe(measured);
  });

  it("puts in a runbook only the notes for readers, as pipeline/ words them", async () => {
    const notes = [
      { code: "kept", text: "Kept." },
      { code: "internal", text: "Internal.", audience: "maintainer" },
      { code: "numa-bind", text: "Dropped." },
      { code: "chat-template", text: "Old." },
    ];
    const { run, data } = setUp(undefined, {
      "pipeline/targets.yaml": "vllm-recipes: { notes: { numa-bind: false, chat-template: New. } }",
    });
    await run(outputOf(laneOf([point(4, "", { launch: { notes } })])));
    expect(data().presets[TP].runbook.match(/^- .*/gm)).toEqual(["- Kept.", "- New."]);
  });

  it("says which points changed", async () => {
    const { run, record } = setUp();
    await run(twoPoints());
    await run(twoPoints(32));
    expect(record().body).toContain(`Changed the preset \`${TP}\`: changed c8.`);
    expect(record().body).toMatch(/### Changed lanes\n\n- `[^`]+` is written from .*run \d+/);
    await run(outputOf(laneOf([point(4, "--max-num-seqs 8")])));
    expect(record().body).toContain(`### Summary\n\n- \`${PATH}\`: 1 preset changed, **1 point removed**.`);
  });

  it("tells the recipes' reviewers nothing of a lane without a preset, or of a loss that they never had", async () => {
    const notes = [{ code: "gpu-count", text: "Miscounted.", audience: "maintainer" }];
    const waiting = laneOf([point(4, "--odd", { status: "in-progress", launch: { notes } })], `${KEY}-next`);
    const output = outputOf(laneOf([point(4)]), waiting);
    const lists = {
      overlays: [],
      skipped: [],
      held: [],
      unmeasuredPoints: [],
      departures: [],
      remarks: [],
      checks: [],
    };
    const outcome = {
      ...lists,
      gitOnly: false,
      newSettings: [{ name: "--odd", values: [], lanes: [waiting.key] }],
      findings: [{ code: "gpu-count", lane: waiting.key, message: "Miscounted.", fix: "" }],
    };
    const report = buildReport({ base: { label: "", output: twoPoints() }, output, outcome });
    const { run, record } = setUp(undefined, { "output/report.json": JSON.stringify(report) });
    await run(output);
    expect(record().body).toContain("### To decide\n\nNothing.");
    expect(record().body).not.toMatch(/Miscounted|--odd/);
  });

  it.each([
    ["plain", RECIPE],
    ["CRLF", RECIPE.replaceAll("\n", "\r\n")],
    ["a byte order mark and document markers", `\ufeff---\n${RECIPE}...\n`],
    ["indented by four", RECIPE.replace(/^ {2}/gm, "    ")],
    ["an indented root", RECIPE.replace(/^(?=.)/gm, "   ")],
    ["a list at the margin", RECIPE.replace(/ \[single.*/, "\n- single_node_tp\n- single_node_dep")],
    ["a guide with an indentation indicator", RECIPE.replace("|\n", "|2-\n      code\n\n")],
    ["lines of spaces before the guide", `${HEAD}${" ".repeat(12)}\n${GUIDE}`],
    ["no blank line before the references", RECIPE.replace("Text.\n\n", "Text.\n")],
    ["a guide before other keys", `${GUIDE}# Comment\n${HEAD}`],
    ["someone else's presets", HEAD + THEIRS.replace(/^ {2}/gm, "     ") + GUIDE],
  ])("keeps every other byte: %s", async (_, original) => {
    const { run, text, data } = setUp({
      [PATH]: original,
      "recipes/models/acme/Ibis.yaml": RECIPE.replaceAll("Heron", "Ibis"),
    });
    expect((await run(twoPoints(), { guide: true })).code).toBe(0);
    expect(data().presets[TP].points.c8.args).toEqual(["--max-num-seqs", "16"]);
    expect(data().guide).toContain("\n### Aggregate serving on B300\n");
    expect(/(?<!\r)\n/.test(text())).toBe(!original.includes("\r"));
    expect((await run(twoPoints(), { guide: true, check: true })).code).toBe(0);
    await run(outputOf(onlySglang(), elsewhere()), { guide: true });
    expect(text()).toBe(original);
  });

  it.each([`${HEAD}presets: {} # None yet\n${GUIDE}`, `${HEAD}presets:\n${GUIDE}`, HEAD.trimEnd()])(
    "fills empty or absent presets: %#",
    async (original) => {
      const { run, data, text } = setUp({ [PATH]: original });
      await run(twoPoints());
      expect(Object.keys(data().presets)).toEqual([TP]);
      expect(text().includes("# None yet")).toBe(original.includes("# None yet"));
    },
  );

  it.each([
    ["not valid YAML", `${RECIPE}bad: [`],
    ["not valid YAML", `${RECIPE}model: 1\n`],
    ["not a block of keys", ""],
    ["base_args", RECIPE.replace("['--trust-remote-code']", "7")],
    ["not a plain block", `${HEAD}presets: { a: { label: A } }\n`],
    ["not valid UTF-8", RECIPE.replace("Text", "\ufffd")],
    ["not a literal block", `${HEAD}guide: "Text"\n`],
    ["code fence may be open", RECIPE.replace("Text.", "```")],
  ])("leaves a malformed recipe untouched: %s", async (cause, original) => {
    const path = "recipes/models/acme/Heron-FP4.yaml";
    const { run, files } = setUp({ [path]: original });
    const { code, text } = await run(twoPoints(), { guide: true });
    expect([code, text]).toEqual([2, expect.stringMatching(`^Cannot update ${path}: .*${cause}`)]);
    expect(files()).toEqual({ [path]: original });
  });

  it("does not mind a malformed recipe of another model", async () => {
    expect((await setUp({ [PATH]: RECIPE, "recipes/models/a/b.yaml": "[" }).run(twoPoints())).code).toBe(0);
  });

  it("rejects a folder without recipes", async () => {
    expect(await setUp({}).run(twoPoints())).toEqual({ code: 2, text: expect.stringContaining("no recipe below") });
  });

  it.each([
    ["Write recipes/models/acme/Ibis.yaml", elsewhere()],
    ["unattributed", laneOf([point(4, "", { status: "unattributed" })], OTHER)],
    ["profile of z1", laneOf([point(4)], OTHER, { hardware: "z1" })],
    ["the router smg", laneOf([point(4, "", { launch: { router: "smg" } })], OTHER)],
    ["value of --home", laneOf([point(4, "--home $HOME")], OTHER)],
  ])("refuses a lane and exports the rest: %s", async (reason, lane) => {
    const { run, data, record } = setUp();
    expect(await run(outputOf(laneOf([point(4)]), lane))).toEqual({ code: 1, text: expect.stringContaining(reason) });
    expect(Object.keys(data().presets)).toEqual([TP]);
    expect(record().body).toContain(`Not exported\n\n- \`${lane.key}\``);
  });

  it("reports a point that no preset can hold", async () => {
    const { run, data, record } = setUp();
    await run(outputOf(laneOf([point(4), point(8, "--home $HOME")])));
    expect(Object.keys(data().presets[TP].points)).toEqual(["c4"]);
    expect(record().body).toMatch(/Points without a preset\n\n.*TP4 at 8/);
  });

  it("asks which of several recipes is meant", async () => {
    const files = { [PATH]: RECIPE, "recipes/models/acme/Twin.yaml": RECIPE };
    expect((await setUp(files).run(twoPoints())).text).toContain("Several recipes serve acme/Heron-FP4");
    const { run, text } = setUp(files, {
      "pipeline/targets.yaml": "vllm-recipes: { files: { heron: acme/Twin.yaml } }",
    });
    await run(twoPoints());
    expect([text(), text("recipes/models/acme/Twin.yaml")]).toEqual([RECIPE, expect.stringContaining(TP)]);
  });
});

describe("ownership", () => {
  const both = () => outputOf(laneOf([point(4)]), laneOf([point(8)], OTHER));

  it.each([
    ["a value", '"16"', '"17"', "17"],
    ["a comment", "    tp: 4", "    # Why four?\n    tp: 4", "# Why four?"],
    ["the mark", / # Generated.*/, "", "written by someone else"],
  ])("stops for an edit to %s, unless forced", async (_, from, replacement, shown) => {
    const { run, edit, text } = setUp();
    await run(twoPoints());
    const ours = text();
    edit(from, replacement);
    const edited = text();
    expect(await run(twoPoints())).toEqual({ code: 4, text: expect.stringContaining(shown) });
    expect(text()).toBe(edited);
    await run(twoPoints(), { force: true });
    expect(text()).toBe(ours);
  });

  it("removes a retired lane's preset, unless it was edited", async () => {
    const { run, data, edit } = setUp();
    await run(both());
    expect(Object.values(data().presets).map(({ label }) => label)).toEqual(["AgentX TP4 (FP4)", "AgentX TP4 (FP8)"]);
    edit("concurrency: 8", "concurrency: 9");
    expect((await run(twoPoints())).code).toBe(4);
    edit("concurrency: 9", "concurrency: 8");
    await run(twoPoints());
    expect(Object.keys(data().presets)).toEqual([TP]);
  });

  it.each([
    ["filtered out", laneOf([point(8)], OTHER, { engine: "other" })],
    ["unattributed", laneOf([point(8, "", { status: "unattributed" })], OTHER)],
  ])("keeps what it wrote for a lane that is %s", async (_, lane) => {
    const { run, data } = setUp();
    await run(both(), { guide: true });
    expect((await run(outputOf(laneOf([point(4)]), lane), { guide: true })).text).toContain("is kept as it was");
    expect([Object.keys(data().presets).length, data().guide.match(/^### /gm).length]).toEqual([2, 2]);
  });

  it("keeps the presets of a model that the workspace does not follow", async () => {
    const { run, text } = setUp();
    await run(twoPoints());
    const ours = text();
    await run(outputOf(elsewhere()));
    expect(text()).toBe(ours);
  });
});
