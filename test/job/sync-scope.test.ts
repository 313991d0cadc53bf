import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/temp.ts";
import { A, B, published, scene, tuned } from "./scene.ts";

describe("the scope", () => {
  const lanesOf = (sets) => [...new Set(sets().map(({ lane }) => lane))];

  it("in the pipeline limits the lanes, discovery, the report and the exit code", async () => {
    const { sync, main, pull, github, workspace, sets } = await scene();
    const lanes = { [A]: tuned(16), [B]: {}, "heron-h200": {} };
    main(lanes);
    github.pulls[0] = { number: 7, head: pull(7, { ...lanes, [A]: { recipe: "[" } }), labels: ["sweep-enabled"] };
    writeFiles(workspace, { "pipeline/upstream.yaml": "scope: { hardware: B2*, engine: [sglang] }" });
    const { report, needsAttention } = await sync({ discover: true });
    expect([lanesOf(sets), report.overlays, report.skipped, needsAttention]).toEqual([[B], [], [], false]);
  });

  it("keeps no merged overlay waiting for a lane outside it", async () => {
    const { sync, main, pull, first, github, dashboard, workspace } = await scene();
    writeFiles(workspace, { "pipeline/upstream.yaml": "scope: { hardware: b300 }" });
    const lanes = { [A]: tuned(32), [B]: tuned(8) };
    const head = pull(7, lanes);
    github.pulls[0].head = head;
    await sync({ overlays: [7] });
    const mergeCommit = main(lanes);
    Object.assign(github.pulls[0], { state: "merged", mergeCommit });
    dashboard.runs.push({ ...published(78, "b300", head, { base: first, head: mergeCommit }), date: "2026-11-03" });
    expect((await sync()).report.overlays).toMatchObject([{ ended: true }]);
  });

  it("on the command line takes patterns, and leaves other lanes their data", async () => {
    const { sync, sets, flag } = await scene();
    await sync({ lanes: ["*-b3*"], vendors: ["nvidia"] });
    expect(lanesOf(sets)).toEqual([A]);
    await sync({ lanes: [B], overlays: [7] });
    expect([lanesOf(sets).sort(), flag(A, "--page-size")]).toEqual([[B, A], "16"]);
  });

  it.each([
    [{ engines: ["sglnag"] }, "no engine sglnag"],
    [{ vendors: ["amd"] }, "No AgentX lane"],
    [{ engines: ["vllm"], lanes: [A] }, "outside the scope"],
    [{ overlays: ["https://github.com/acme/other/pull/7"] }, "pull request of acme/other"],
    [{ overlays: ["7@main"] }, "hex digits"],
    [{ overlays: ["7@1234567"] }, "no revision 1234567"],
  ])("%j is refused", async (options, message) => {
    const { sync } = await scene();
    await expect(sync(options)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
  });
});

describe("--lane", () => {
  it("forgets nothing about other lanes: neither what an overlay covers, nor their findings", async () => {
    const { sync, pull, github } = await scene();
    github.pulls[0].head = pull(7, { [A]: tuned(32), [B]: {}, "heron-h200": { recipe: "[" } });
    expect((await sync({ overlays: [7] })).report.findings).toMatchObject([{ lane: "heron-h200" }]);
    expect((await sync({ lanes: [B] })).written).toEqual([]);
  });

  it("keeps a finding about rows that it does not read, until a whole sync finds them gone", async () => {
    const { sync, dashboard } = await scene();
    dashboard.runs[0].points.push({ conc: 4, tp: 8 });
    expect((await sync()).report.findings).toMatchObject([{ code: "row-unmatched", lane: "" }]);
    expect((await sync({ lanes: [B] })).written).toEqual([]);
    dashboard.runs[0].points.pop();
    expect((await sync()).report.findings).toEqual([]);
  });
});
