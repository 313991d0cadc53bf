import { describe, expect, it } from "vitest";
import { withPin } from "../../src/lanes/pin.ts";
import { lintPull } from "../../src/lint/lint.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { A, B, scene, tuned } from "../job/scene.ts";
import { runCli } from "../support/cli.ts";
import { lanesAsFiles, upstreamWith } from "../support/upstream.ts";

const MAIN = { "heron-b300": {} };
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const copies = (count, lane) => Object.fromEntries(upTo(count).map((n) => [`heron-b200-${100 + n}`, lane]));
const wordy = (points) => ({ concs: upTo(points), args: { "chat-template-name": "a".repeat(100_000) } });

describe("the budget", () => {
  it("costs a lane that is too large, and no other", async () => {
    const upstream = upstreamWith(MAIN);
    upstream.pull(7, { ...MAIN, "heron-b200": wordy(1000), "heron-h200": {} });
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.skipped).toMatchObject([
      { lane: "heron-b200", reason: expect.stringMatching(/of launches for one lane/) },
    ]);
    expect(new Set(upstream.sets().map(({ lane }) => lane))).toEqual(new Set(["heron-b300", "heron-h200"]));
  });

  it.each([
    ["characters of launches", copies(30, wordy(30)), "heron-b200-114"],
    ["points", copies(30, { concs: upTo(1000) }), "heron-b200-111"],
  ])("refuses a pull request for its %s, with a cold cache or a warm one", async (unit, lanes, key) => {
    const upstream = upstreamWith(MAIN);
    upstream.pull(7, { ...MAIN, ...lanes });
    upstream.pull(8, { ...MAIN, "heron-h200": {} });
    const reason = expect.stringContaining(`${unit} for one pull request, from ${key} on`);
    for (const _ of ["cold", "warm"]) {
      const { report } = await upstream.sync({ overlays: [7, 8], dryRun: true });
      expect(report.overlays).toMatchObject([
        { pr: 7, applied: false, refusal: reason },
        { pr: 8, applied: true },
      ]);
    }
    const pipeline = loadPipeline();
    const { findings } = await withPin({ repo: upstream.repo.dir }, pipeline, (pinned) =>
      lintPull(pinned, pipeline, 7),
    );
    expect(findings).toContainEqual(expect.objectContaining({ code: "over-budget", message: reason }));
  });

  it("refuses a pull request that edits only a file which many lanes read", async () => {
    const upstream = upstreamWith(copies(15, { concs: upTo(30) }));
    const shared = `environment: {NAME: ${"a".repeat(100_000)}}`;
    upstream.repo.pull(7, { "inferencex-e2e/configs/srt-recipes/agentic.yaml": shared });
    const { report } = await upstream.sync({ overlays: [7], dryRun: true });
    expect(report.overlays[0].refusal).toContain("characters of launches for one pull request");
  });

  it("holds for status and --discover", async () => {
    const { pull, github, sync, repo, workspace } = await scene();
    const main = { [A]: tuned(16), [B]: {} };
    const head = pull(8, { ...main, ...copies(11, { concs: upTo(1000) }) });
    github.pulls.push({ number: 8, head, labels: ["sweep-enabled"] });
    github.pulls[0].labels = ["sweep-enabled"];
    const reason = expect.stringContaining("10,000 points for one pull request");
    const { stdout } = await runCli(["status", "--repo", repo.dir, "--json"], { cwd: workspace, env: github.env });
    expect(JSON.parse(stdout).pulls).toMatchObject([{ state: "ready" }, { pr: 8, state: "unreadable", reason }]);
    const { report } = await sync({ discover: true });
    expect(report.overlays).toMatchObject([{ applied: true }, { pr: 8, applied: false, refusal: reason }]);
  });

  it("does not count a /use run whose commit is over it", async () => {
    const { pull, github, sync, use, sets } = await scene();
    const main = { [A]: tuned(16), [B]: {} };
    use({ commit: pull(8, { ...main, ...copies(11, { concs: upTo(1000) }) }) });
    github.pulls[0].head = pull(7, { ...main, ...copies(11, {}) });
    await sync({ overlays: [7] });
    expect(sets({ lane: "heron-b200-101" })[0]).toMatchObject({
      status: "in-progress",
      provenance: { reason: expect.stringMatching(/run 77 does not count: .* points for one pull request/) },
    });
  });

  it("bounds what small files can grow to, by aliases or by links", async () => {
    const upstream = upstreamWith(MAIN);
    const tenOf = (item) => `[${Array(10).fill(item)}]`;
    const recipe = `a: &a ${tenOf(1)}\nb: &b ${tenOf("*a")}\nc: &c ${tenOf("*b")}\nd: ${tenOf("*c")}`;
    upstream.repo.pull(7, lanesAsFiles({ ...MAIN, "heron-b200": { recipe } }));
    const links = upTo(20).map((n) => [`inferencex-e2e/configs/v${n}-master.yaml`, { link: "nvidia-master.yaml" }]);
    upstream.repo.pull(8, Object.fromEntries(links));
    const { report } = await upstream.sync({ overlays: [7, 8] });
    expect(report.skipped).toMatchObject([{ reason: expect.stringContaining("it expands to more than") }]);
    expect(report.overlays[1].refusal).toBe("there are more than 20 master configs");
  });

  it("counts new lanes although as many are deleted", async () => {
    const upstream = upstreamWith({ ...MAIN, "heron-h100": {}, "heron-h200": {} });
    upstream.pull(7, copies(201, {}));
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays[0].refusal).toBe("it adds over 200 lanes");
  });
});
