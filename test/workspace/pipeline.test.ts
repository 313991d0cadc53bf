import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { UsageError } from "../../src/model/errors.ts";
import { packagedPath } from "../../src/sources/installation.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { tempFolder } from "../support/temp.ts";

const defaults = loadPipeline();

function load(files) {
  const pipelineDir = tempFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(pipelineDir, name), content);
  return loadPipeline({ pipelineDir });
}

function faultOf(files) {
  try {
    load(files);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    return error.message;
  }
  throw new Error("The files were accepted.");
}

const idsOf = (pipeline) => pipeline.settings.rules.map(({ id }) => id);

describe("extending the defaults", () => {
  it("gives the defaults to a workspace without pipeline/", () => {
    expect(loadPipeline({ pipelineDir: join(tempFolder(), "pipeline") })).toEqual(defaults);
  });

  it("changes nothing for an edited copy of the defaults", () => {
    const folder = packagedPath("pipeline");
    const copies = readdirSync(folder).map((name) => [name, `# Ours.\n${readFileSync(join(folder, name), "utf8")}`]);
    expect(load(Object.fromEntries(copies))).toEqual(defaults);
  });

  it("merges maps by key, and keeps their order", () => {
    const pipeline = load({
      "pages.yaml": "pages:\n  heron: { title: Heron }\n  dsv4: { title: V4 }\n",
      "tiers.yaml": "engines: { sglang: { tiers: { hicache: { title: Ours } } } }",
    });
    const { pages } = pipeline.pages;
    const { hicache } = defaults.tiers.engines.sglang.tiers;
    expect(pipeline.tiers.engines.sglang.tiers.hicache).toEqual({ ...hicache, title: "Ours" });
    expect(pages.dsv4.title).toBe("V4");
    expect(Object.keys(pages)).toEqual([...Object.keys(defaults.pages.pages), "heron"]);
  });

  it("puts a workspace's rules first, in place of a default with the same id", () => {
    const rules = "rules:\n- { id: ours, action: keep, match: A }\n- { id: telemetry, action: keep, match: [B, C] }\n";
    const pipeline = load({ "settings.yaml": rules });
    expect(idsOf(pipeline)).toEqual(["ours", "telemetry", ...idsOf(defaults).filter((id) => id !== "telemetry")]);
    expect(pipeline.settings.rules[1]).toEqual({ id: "telemetry", action: "keep", match: ["B", "C"] });
  });

  it("switches defaults off", () => {
    const pipeline = load({
      "settings.yaml": "rules:\n  - !remove telemetry\n",
      "pages.yaml": "hardware:\n  h100: !remove\n",
      "upstream.yaml": "discover:\n  labels: !replace [ours]\npinnedLanes: !replace {}\n",
    });
    expect(idsOf(pipeline)).toEqual(idsOf(defaults).filter((id) => id !== "telemetry"));
    expect(pipeline.pages.hardware).not.toHaveProperty("h100");
    expect(pipeline.upstream).toMatchObject({ discover: { labels: ["ours"] } });
    expect(pipeline.upstream.pinnedLanes).toEqual({});
  });

  it("puts the example's files between the defaults and the workspace's", () => {
    const pipelineDir = tempFolder();
    writeFileSync(join(pipelineDir, "upstream.yaml"), "dashboardUrl: https://ours.example/api");
    const { upstream } = loadPipeline({ pipelineDir, example: true });
    expect(upstream.repository).not.toBe(defaults.upstream.repository);
    expect(upstream.dashboardUrl).toBe("https://ours.example/api");
  });

  it("follows aliases and merge keys", () => {
    const text = "rules:\n- &shared { id: a, action: keep, match: A }\n- { id: b, <<: *shared }\n";
    expect(load({ "settings.yaml": text }).settings.rules[1]).toEqual({ id: "b", action: "keep", match: ["A"] });
  });
});

describe("files as people save them", () => {
  const text = "# Café\nbranch: next\ndiscover:\n  include: [4673]\n";
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");

  it.each([
    ["a BOM", `\ufeff${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CR", text.replaceAll("\n", "\r")],
    ["UTF-16", utf16],
    ["UTF-16 without a BOM", utf16.subarray(2)],
    ["big-endian UTF-16", Buffer.from(utf16).swap16()],
    ["Latin-1", Buffer.from(text, "latin1")],
    ["no-break spaces", text.replaceAll(" ", "\u00a0")],
    ["a tab after the colon", text.replace(": ", ":\t")],
    ["a quoted #", text.replace("4673", '"#4673"')],
    ["a URL", text.replace("4673", "https://github.com/acme/bench/pull/4673/files")],
    ["a comment that names a pull request", `${text}  exclude: [] # as agreed in #4000\n`],
  ])("reads %s", (_, content) => {
    expect(load({ "upstream.yaml": content }).upstream).toMatchObject({
      branch: "next",
      discover: { include: [4673] },
    });
  });

  it.each(["", "\n", "# Nothing yet.\n", "---\n", "rules:\n  # - id: later\n"])("takes %j for no change", (content) => {
    expect(load({ "settings.yaml": content })).toEqual(defaults);
  });

  it("reads .yml, and leaves other files alone", () => {
    const files = { "upstream.yml": "branch: next", "README.md": "x", "pages.yaml~": "[", ".pages.yaml": "[" };
    expect(load(files).upstream.branch).toBe("next");
  });

  it("keeps the spelling of text that YAML takes for a number or a boolean", () => {
    const [digits, exponent] = ["0123456789".repeat(4), `${"1".repeat(37)}e10`];
    const pinned = (name, commit) => `  ${name}: { use: donor, commit: ${commit}, run: 7 }\n`;
    const pipeline = load({
      "upstream.yaml": `branch: 1.10\nmassDropShare: 0.50\npinnedLanes:\n${pinned("a", digits)}${pinned("b", exponent)}`,
      "pages.yaml": "pages:\n  3.10: { title: 3.10 }\n",
      "clusters.yaml": "facts:\n- { id: ours, when: { hardware: 4090 }, env: { A: True, B: 010 } }\n",
    });
    expect(pipeline.upstream).toMatchObject({ branch: "1.10", massDropShare: 0.5 });
    expect(pipeline.upstream.pinnedLanes).toMatchObject({ a: { commit: digits }, b: { commit: exponent } });
    expect(pipeline.pages.pages["3.10"]).toEqual({ title: "3.10" });
    expect(pipeline.clusters.facts[0]).toMatchObject({ when: { hardware: ["4090"] }, env: { A: "True", B: "010" } });
  });
});

describe("faults", () => {
  it.each([
    ["discover:\n  include:\n    - #4673\n", ":3: YAML reads #4673 as a comment"],
    ["discover:\n  include: [#4673]\n", ":2: YAML reads #4673 as a comment"],
    ["discover:\n  include: [4672, #4673\n  ]\n", ":2: YAML reads #4673 as a comment"],
    ["discover:\n  include: #4673\n", ":2: YAML reads #4673 as a comment"],
    ["discover:\n\tinclude: [1]\n", /:2: .*Indent with spaces/],
    ["branch: a\nbranch: b\n", /:2: .*Keep one/],
    ["branch: a\n---\nbranch: b\n", /:2: .*Remove the second/],
    ["\ndiscover:\n  inclde: [1]\n", ':3: discover: unknown key "inclde". Did you mean "include"?'],
    ["colour: red\n", /:1: unknown key "colour". The keys here are repository, /],
    ["discover:\n  include:\n    - 1\n    - soon\n", /:4: discover.include: expected a pull request.*found "soon"/],
    ["discover:\n  include: 4673\n", ":2: discover.include: expected a list"],
    ["discover:\n  labels: [*sweep]\n", ':2: YAML reads *sweep as an alias. Write "*sweep" in quotes'],
    ["discover:\n  labels: [!remove nope]\n", ':2: "!remove nope" matches no default'],
    ["discover:\n  labels: !clear []\n", ":2: Unknown tag !clear"],
    ["pinnedLanes:\n  nope: !remove\n", ':2: "nope: !remove" matches no default'],
    ["pinnedLanes:\n  a:\n    use: donor\n    run: 7\n", ":2: pinnedLanes.a.commit: is missing"],
    ["massDropShare: 25%\n", ':1: massDropShare: expected a number; found "25%"'],
    ["- a\n", ":1: expected a map"],
    ["discover: &a\n  labels: *a\n", "nests too deeply"],
  ])("names the file and line of %j", (content, message) => {
    const fault = faultOf({ "upstream.yaml": content });
    expect(fault).toMatch(/upstream\.yaml:\d+: /);
    expect(fault).toMatch(message);
  });

  it.each([
    ["{ id: a, action: remove, match: A }", 'rules.reason: is missing; a "remove" rule needs it'],
    ["{ id: a, action: drop, match: A }", /rules.action: .*"remove"/],
    ["{ id: a, action: keep, match: A=1 }", "which A=1 is not"],
    ["{ id: a, action: replace, match: A, placeholder: $MINE }", "expected a known placeholder"],
    ["{ id: a, action: keep, match: A, when: { modle: x } }", 'Did you mean "model"?'],
    ["{ id: first, action: keep, match: B }", "an id that no other entry has"],
  ])("refuses the rule %s", (rule, message) => {
    const fault = faultOf({ "settings.yaml": `rules:\n  - { id: first, action: keep, match: A }\n  - ${rule}\n` });
    expect(fault).toMatch(/settings\.yaml:3: /);
    expect(fault).toMatch(message);
  });

  it.each(["setings.yaml", "Settings.yaml", "settings.yaml.txt", "settings.json"])("does not ignore %s", (name) => {
    expect(faultOf({ [name]: "" })).toContain("Did you mean settings.yaml?");
  });

  it("refuses two files of one name", () => {
    expect(faultOf({ "pages.yaml": "", "pages.yml": "" })).toContain("both exist");
  });

  it("names a file that cannot be read", () => {
    const pipelineDir = tempFolder();
    mkdirSync(join(pipelineDir, "pages.yaml"));
    expect(() => loadPipeline({ pipelineDir })).toThrow(/Cannot read .*pages\.yaml/);
  });
});
