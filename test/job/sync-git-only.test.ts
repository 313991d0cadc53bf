import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { readOutput, sync } from "../../src/index.ts";
import { runCli } from "../support/cli.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { MASTER, recipePath, upstreamWith } from "../support/upstream.ts";

const [A, B, OTHER] = ["heron-b300", "heron-b200", "kestrel-b300"];
const tuned = (size) => ({ args: { "page-size": size } });
const removeRule = (match) => ({
  "pipeline/settings.yaml": `rules:\n  - { id: mine, action: remove, reason: mine, match: ${match} }\n`,
});

describe("what is written", () => {
  it("writes nothing when only the pin moves, and only the changed page otherwise", async () => {
    const upstream = upstreamWith({ [A]: {}, [OTHER]: {} });
    await upstream.sync();
    const before = upstream.files();
    upstream.repo.commit({ "README.md": "news" });
    expect((await upstream.sync()).written).toEqual([]);
    expect(upstream.files()).toEqual(before);
    upstream.main({ [A]: tuned(32), [OTHER]: {} });
    const { written } = await upstream.sync();
    expect(written).toEqual(expect.arrayContaining(["output/v1/heron.json", "snapshots/0002.json"]));
    expect(written).not.toContain("output/v1/kestrel.json");
  });

  it("gives the same bytes from a URL as from a local clone", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: {} });
    upstream.pull(7, { [A]: tuned(32), [B]: {} });
    await upstream.sync({ overlays: [7] });
    const workspace = tempFolder();
    await upstream.sync({ workspace, repo: upstream.repo.url, overlays: [7] });
    expect(readFiles(workspace)).toEqual(upstream.files());
  });

  it("writes nothing in a dry run, and keeps the pin when asked", async () => {
    const upstream = upstreamWith({ [A]: {} });
    expect((await upstream.sync({ dryRun: true })).report.diff.lanes).toHaveLength(1);
    expect(upstream.files()).toEqual({});
    await upstream.sync();
    upstream.main({ [A]: tuned(32) });
    expect((await upstream.sync({ keepPin: true })).written).toEqual([]);
  });

  it("reports against git HEAD across several syncs", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: {} });
    await upstream.sync();
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: upstream.workspace,
      });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "sync"],
    ])
      git(...args);
    upstream.main({ [A]: tuned(32), [B]: {} });
    await upstream.sync();
    upstream.main({ [A]: tuned(32), [B]: tuned(32) });
    const { report } = await upstream.sync();
    expect(report.diff.lanes.map(({ lane }) => lane).sort()).toEqual([B, A]);
  });

  it("changes only the lanes that --lane names, and still reads donors", async () => {
    const donor = { args: { "enable-hierarchical-cache": true, "hicache-ratio": 2 } };
    const upstream = upstreamWith({ [A]: {}, [`${A}-cache`]: donor, [B]: tuned(16) });
    await upstream.sync({ lanes: [A] });
    expect(new Set(upstream.sets().map(({ lane }) => lane))).toEqual(new Set([A]));
    expect(upstream.sets({ derived: true, kv: "hicache" })[0].donor.lane).toBe(`${A}-cache`);
    await upstream.sync();
    upstream.main({ [A]: tuned(32), [`${A}-cache`]: donor, [B]: tuned(32) });
    await upstream.sync({ lanes: [A] });
    expect([upstream.flag(A, "--page-size"), upstream.flag(B, "--page-size")]).toEqual(["32", "16"]);
  });
});

describe("lanes that fail or leave", () => {
  it("skips a broken or unsupported lane with its reason, and mirrors the rest", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: { recipe: "roles: [" }, [OTHER]: { framework: "llmd-vllm" } });
    const { report, needsAttention } = await upstream.sync();
    expect(report.skipped).toMatchObject([
      { lane: B, reason: expect.stringContaining(recipePath(B)) },
      { lane: OTHER, reason: expect.stringContaining("llmd-vllm") },
    ]);
    expect([upstream.sets().length, needsAttention]).toEqual([2, false]);
  });

  it("holds a lane that breaks, and releases it once it is mended", async () => {
    const upstream = upstreamWith({ [A]: tuned(16) });
    await upstream.sync();
    upstream.main({ [A]: { recipe: "roles: [" } });
    const { report, needsAttention } = await upstream.sync();
    expect([report.held[0].lane, needsAttention, upstream.flag(A, "--page-size")]).toEqual([A, true, "16"]);
    expect((await upstream.sync()).written).toEqual([]);
    upstream.main({ [A]: tuned(32) });
    expect((await upstream.sync()).report.held).toEqual([]);
  });

  it("removes a deleted key, and freezes a page that loses its last", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: {}, [OTHER]: {} });
    await upstream.sync();
    upstream.main({ [A]: {} });
    await upstream.sync();
    upstream.main({ [A]: tuned(32) });
    await upstream.sync();
    const pages = readOutput(`${upstream.workspace}/output`).pages;
    expect(pages.map(({ id, frozen, lanes }) => [id, Boolean(frozen), lanes.length])).toEqual([
      ["heron", false, 1],
      ["kestrel", true, 1],
    ]);
  });

  it("does not freeze a page when the pin goes back to before its model", async () => {
    const upstream = upstreamWith({ [A]: {} });
    upstream.main({ [A]: {}, [OTHER]: {} });
    await upstream.sync();
    await upstream.sync({ ref: upstream.first });
    expect(Object.keys(upstream.files("output/v1"))).not.toContain("kestrel.json");
  });

  it("shows a lane that the pipeline pins as frozen, with its run", async () => {
    const upstream = upstreamWith({ [A]: {}, [OTHER]: {} });
    upstream.main({ [A]: {} });
    const pin = `pinnedLanes:\n  ${OTHER}: { use: frozen, commit: "${upstream.first}", run: 55, pr: 5 }\n`;
    writeFiles(upstream.workspace, { "pipeline/upstream.yaml": pin });
    expect((await upstream.sync()).report.frozen).toMatchObject([{ page: "kestrel" }]);
    expect(upstream.sets({ lane: OTHER })[0]).toMatchObject({ status: "verified", provenance: { run: "55", pr: 5 } });
    expect((await upstream.sync()).written).toEqual([]);
  });
});

describe("replay", () => {
  it("rebuilds the data files byte for byte, with lanes that were kept under older rules", async () => {
    const upstream = upstreamWith({ [A]: tuned(16), [B]: tuned(16), [OTHER]: {} });
    await upstream.sync();
    upstream.main({ [A]: tuned(16), [B]: tuned(16), [OTHER]: { recipe: "[" } });
    upstream.pull(7, { [A]: { concs: [2], ...tuned(32) }, [B]: tuned(16), [OTHER]: { recipe: "[" } });
    await upstream.sync({ overlays: [7] });
    writeFiles(upstream.workspace, removeRule("--page-size"));
    await upstream.sync({ lanes: [A] });
    expect([upstream.flag(A, "--page-size"), upstream.flag(B, "--page-size")]).toEqual([undefined, "16"]);

    const workspace = writeFiles(tempFolder(), removeRule("--page-size"));
    const { warnings } = await sync({
      workspace,
      repo: upstream.repo.dir,
      replay: `${upstream.workspace}/snapshots/0003.json`,
    });
    expect(readFiles(`${workspace}/output/v1`)).toEqual(upstream.files("output/v1"));
    expect(warnings).toEqual([]);
  });

  it("restores deleted output without a new snapshot, and says when the rules have changed", async () => {
    const upstream = upstreamWith({ [A]: {} });
    await upstream.sync();
    const data = upstream.files("output/v1");
    rmSync(`${upstream.workspace}/output`, { recursive: true });
    await upstream.sync({ replay: "1" });
    expect([upstream.files("output/v1"), Object.keys(upstream.files("snapshots"))]).toEqual([data, ["0001.json"]]);
    writeFiles(upstream.workspace, removeRule("--page-size"));
    expect((await upstream.sync({ replay: "1" })).warnings).toEqual([expect.stringContaining("rules have changed")]);
  });
});

describe("the render cache", () => {
  const script = "inferencex-e2e/benchmarks/single_node/agentic/heron_fp4_mi355x.sh";
  const library = (size) => ({
    "inferencex-e2e/benchmarks/benchmark_lib.sh": `PAGE=${size}\nrun_benchmark_serving() { :; }\n`,
  });
  const scriptLane = {
    ...library(16),
    "inferencex-e2e/runners/launch_mi355x-lab.sh":
      'srun --container-image="$IMAGE" --export=ALL bash benchmarks/single_node/agentic/heron_fp4_mi355x.sh\n',
    [script]: `source "$(dirname "$0")/../../benchmark_lib.sh"
python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP" --page-size "$PAGE" &
run_benchmark_serving\n`,
  };

  it.each([
    [
      "a recipe",
      A,
      (upstream) =>
        upstream.repo.commit({
          [recipePath(A)]: upstream.repo.git("show", `main:${recipePath(A)}`).replace("16", "32"),
        }),
      "32",
    ],
    ["a sourced library", "heron-mi355x", (upstream) => upstream.repo.commit(library(32)), "32"],
    ["a rule", A, (upstream) => writeFiles(upstream.workspace, removeRule("--page-size")), undefined],
  ])("gives a warm sync the cold one's result after %s changes", async (_, lane, change, expected) => {
    const upstream = upstreamWith({ [A]: tuned(16), "heron-mi355x": { rows: [{ "srt-recipe": null }] } }, scriptLane);
    await upstream.sync();
    expect(upstream.flag(lane, "--page-size")).toBe("16");
    change(upstream);
    const fresh = async () => {
      for (const folder of ["output", "snapshots"]) rmSync(`${upstream.workspace}/${folder}`, { recursive: true });
      await upstream.sync();
      return upstream.files();
    };
    const warm = await fresh();
    expect(upstream.flag(lane, "--page-size")).toBe(expected);
    vi.stubEnv("XDG_CACHE_HOME", tempFolder());
    expect(await fresh()).toEqual(warm);
  });

  it("ignores entries that are corrupt", async () => {
    const cache = tempFolder();
    vi.stubEnv("XDG_CACHE_HOME", cache);
    const upstream = upstreamWith({ [A]: tuned(16) });
    await upstream.sync();
    const entries = Object.entries(readFiles(cache));
    expect(entries.some(([, text]) => text.includes('"16"'))).toBe(true);
    writeFiles(cache, Object.fromEntries(entries.map(([path, text]) => [path, text.replaceAll('"16"', '"61"')])));
    expect((await upstream.sync()).written).toEqual([]);
  });
});

describe("bad input", () => {
  it.each([
    [["--overlay", "99"], 2, /no pull request 99/],
    [["--overlay", "soon"], 2, /number or URL/],
    [["--drop-overlay", "7"], 2, /not an overlay of the last sync/],
    [["--ref", "nowhere"], 2, /nowhere/],
    [["--ref=--upload-pack=x"], 2, /--upload-pack/],
    [["--lane", "heron-b30"], 2, /Did you mean heron-b300/],
    [["--keep-pin"], 2, /needs an earlier sync/],
    [["--discover"], 2, /--git-only/],
    [["--replay", "4"], 2, /no snapshot 4/],
    [["--base", "nothing"], 2, /nothing/],
  ])("%j exits with %i and writes nothing", async (args, code, message) => {
    const { repo, workspace, files } = upstreamWith({ [A]: {} });
    const result = await runCli(["sync", "--repo", repo.dir, "--git-only", ...args], { cwd: workspace });
    expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
    expect(files()).toEqual({});
  });

  it("refuses a repository that is not InferenceX", async () => {
    const upstream = upstreamWith({ [A]: {} });
    upstream.repo.commit({ [MASTER]: null });
    await expect(upstream.sync()).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining("-master.yaml"),
    });
  });
});

it("does not take main's work since a kept pin for that of newer pull requests", async () => {
  const tuned = { args: { "page-size": 32 } };
  const { sync, main, pull } = upstreamWith({ [A]: {}, [B]: {} });
  await sync();
  main({ [A]: tuned, [B]: {} });
  pull(7, { [A]: tuned, [B]: tuned });
  pull(8, { [A]: tuned, [B]: {}, "ibis-h200": {} });
  expect((await sync({ keepPin: true, overlays: [7, 8] })).report.overlays).toMatchObject([
    { applied: true, changed: [B], added: [] },
    { applied: true, changed: [], added: ["ibis-h200"] },
  ]);
});

describe("a hostile pull request", () => {
  const bomb = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"];
  for (let level = 1; level < 12; level++) bomb.push(`a${level}: &a${level} [${`*a${level - 1},`.repeat(9)}]`);

  it.each([
    ["an alias bomb", { recipe: bomb.join("\n") }, /expands to more/],
    ["deep nesting", { recipe: `a: ${"[".repeat(5000)}${"]".repeat(5000)}` }, /cannot be read as YAML/],
    ["a __proto__ key", { recipe: "__proto__: { polluted: true }" }, /__proto__/],
    ["a huge file", { recipe: `a: ${"x".repeat(9_000_000)}` }, /large|more than/],
    ["a link out of the tree", { recipe: { link: "../../../../../../../etc/passwd" } }, /agentic\.yaml/],
    ["a path out of the tree", { rows: [{ "srt-recipe": "../../../../../../x.yaml" }] }, /x\.yaml/],
    ["shell in a variable's name", { env: { "A;touch x": "1" } }, /name/],
  ])("loses only its lane to %s", async (_, lane, reason) => {
    const upstream = upstreamWith({ [A]: {} });
    upstream.pull(7, { [A]: {}, [B]: lane });
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.skipped).toMatchObject([{ lane: B, reason: expect.stringMatching(reason) }]);
    expect(upstream.sets({ lane: A })).toHaveLength(2);
  });
});
