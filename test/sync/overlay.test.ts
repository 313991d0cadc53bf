import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { upstreamWith } from "../support/upstream.ts";

const [A, B, C] = ["heron-b300", "heron-b200", "heron-h200"];
const tuned = (size) => ({ args: { "page-size": size } });
const NONE = { added: [], changed: [], retired: [], stale: [], alreadyOnMain: [] };

describe("the three-way rule", () => {
  it.each([
    ["takes a changed lane", { [A]: tuned(32), [B]: {} }, undefined, { applied: true, changed: [A] }],
    ["takes a new image", { [A]: { image: "acme/engine:2" }, [B]: {} }, undefined, { applied: true, changed: [A] }],
    ["takes an added lane", { [A]: {}, [B]: {}, [C]: {} }, undefined, { applied: true, added: [C] }],
    ["retires a deleted lane", { [A]: {} }, undefined, { applied: true, retired: [B] }],
    ["ignores a change of telemetry", { [A]: { args: { "enable-metrics": true } }, [B]: {} }, undefined, {}],
    ["ignores what only main changed", { [A]: tuned(32), [B]: {} }, { [A]: {}, [B]: tuned(64) }, { changed: [A] }],
    [
      "sees a change that main has too",
      { [A]: tuned(32), [B]: {} },
      { [A]: tuned(32), [B]: {} },
      { alreadyOnMain: [A] },
    ],
    ["refuses a change to a retired lane", { [A]: tuned(32), [B]: {} }, { [B]: {} }, { applied: false, stale: [A] }],
    [
      "refuses a key that main added differently",
      { [A]: {}, [B]: {}, [C]: tuned(32) },
      { [A]: {}, [B]: {}, [C]: tuned(64) },
      { applied: false, stale: [C] },
    ],
  ])("%s", async (_, atHead, onMain, expected) => {
    const upstream = upstreamWith({ [A]: {}, [B]: {} });
    const head = upstream.pull(7, atHead);
    if (onMain) upstream.main(onMain);
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays).toMatchObject([{ pr: 7, head, ...NONE, ...expected }]);
  });

  it("refuses a stale pull request whole, says what it would undo, and finishes the rest", async () => {
    const upstream = upstreamWith({ [A]: tuned(16), [B]: {} });
    upstream.pull(7, { [A]: tuned(32), [B]: tuned(32) });
    const head = upstream.pull(8, { [A]: tuned(16), [B]: {}, [C]: {} });
    upstream.main({ [A]: tuned(64), [B]: {} });
    const { report, needsAttention } = await upstream.sync({ overlays: [7, 8] });
    expect(needsAttention).toBe(true);
    expect(report.overlays[0].wouldUndo).toEqual([{ lane: A, changes: [expect.stringContaining("16 → 64")] }]);
    expect([upstream.flag(A, "--page-size"), upstream.flag(B, "--page-size")]).toEqual(["64", undefined]);
    expect(upstream.sets({ lane: C })[0]).toMatchObject({ status: "in-progress", provenance: { commit: head, pr: 8 } });
  });

  it("says when a retired lane has changed on main, and keeps it as a donor of last resort", async () => {
    const hicache = { args: { "enable-hierarchical-cache": true, "hicache-ratio": 2 } };
    const upstream = upstreamWith({ [A]: {}, [`${A}-old`]: {} });
    upstream.pull(7, { [A]: {} });
    upstream.main({ [A]: {}, [`${A}-old`]: hicache });
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays[0].remarks).toEqual([expect.stringContaining("main has changed since")]);
    expect(upstream.sets({ lane: `${A}-old` })).toEqual([]);
    expect(upstream.sets({ derived: true, kv: "hicache" })[0].donor).toMatchObject({
      lane: `${A}-old`,
      lastResort: true,
    });
  });

  it("compares a lane that it cannot render by its files", async () => {
    const upstream = upstreamWith({ [A]: { recipe: "a: [" }, [B]: { recipe: "b: [" } });
    upstream.pull(7, { [A]: { recipe: "a: [[" }, [B]: { recipe: "b: [" } });
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays[0].changed).toEqual([A]);
    expect(report.findings).toMatchObject([{ code: "nothing-rendered" }, { code: "overlay-lane-skipped", lane: A }]);
  });
});

describe("several syncs", () => {
  it("remembers an overlay, follows its head, and lets it be dropped", async () => {
    const upstream = upstreamWith({ [A]: tuned(16) });
    upstream.pull(7, { [A]: tuned(32) });
    await upstream.sync({ overlays: [7] });
    upstream.pull(7, { [A]: tuned(64) });
    await upstream.sync();
    expect(upstream.flag(A, "--page-size")).toBe("64");
    const { report } = await upstream.sync({ dropOverlays: [7] });
    expect(report.overlays).toMatchObject([{ pr: 7, state: "dropped", ended: true }]);
    expect(upstream.flag(A, "--page-size")).toBe("16");
    expect((await upstream.sync()).written).toEqual([]);
  });

  it("refuses the later of two overlays that take one lane, until the first is dropped", async () => {
    const upstream = upstreamWith({ [A]: {} });
    upstream.pull(7, { [A]: tuned(32) });
    upstream.pull(8, { [A]: tuned(64) });
    const { report } = await upstream.sync({ overlays: [8, 7] });
    expect(report.overlays).toMatchObject([
      { pr: 8, applied: true },
      { pr: 7, refusal: expect.stringContaining(A) },
    ]);
    await upstream.sync({ overlays: [8] });
    expect(upstream.flag(A, "--page-size")).toBe("64");
    await upstream.sync({ dropOverlays: [8] });
    expect(upstream.flag(A, "--page-size")).toBe("32");
  });

  it.each([
    [
      [7, 8],
      ["32", "32"],
    ],
    [[8, 7], []],
  ])("refuses the later of %j, where one takes a lane and the other retires it", async (overlays, pageSizes) => {
    const upstream = upstreamWith({ [A]: {}, [B]: {} });
    upstream.pull(7, { [A]: tuned(32), [B]: {} });
    upstream.pull(8, { [B]: {} });
    const { report } = await upstream.sync({ overlays });
    expect(report.overlays).toMatchObject([{ applied: true }, { applied: false, refusal: expect.stringContaining(A) }]);
    expect(upstream.sets({ lane: A }).map(() => upstream.flag(A, "--page-size"))).toEqual(pageSizes);
  });

  it("remembers skipped lanes and findings without the report", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: { recipe: "b: [" } });
    upstream.pull(7, { [A]: {}, [B]: { recipe: "b: [" }, [C]: { recipe: "c: [" } });
    const first = await upstream.sync({ overlays: [7] });
    expect(first.report.skipped.map(({ lane }) => lane)).toEqual([B, C]);
    rmSync(`${upstream.workspace}/output/report.json`);
    const { report, written } = await upstream.sync({ lanes: [A] });
    expect([report.skipped, report.findings]).toEqual([first.report.skipped, first.report.findings]);
    expect(written.filter((path) => !path.includes("report."))).toEqual([]);
  });

  it("takes skipped lanes from the report where the snapshot is too old to hold them", async () => {
    const upstream = upstreamWith({ [A]: {}, [B]: { recipe: "b: [" } });
    await upstream.sync();
    const path = `${upstream.workspace}/snapshots/0001.json`;
    const { skipped, findings, unmeasuredPoints, overlayOutcomes, ...old } = JSON.parse(readFileSync(path, "utf8"));
    writeFileSync(path, JSON.stringify(old));
    upstream.main({ [A]: tuned(32), [B]: { recipe: "b: [" } });
    expect((await upstream.sync({ lanes: [A] })).report.skipped).toEqual(skipped);
  });

  it("holds main's version of a lane that an overlay breaks", async () => {
    const upstream = upstreamWith({ [A]: tuned(16) });
    upstream.pull(7, { [A]: { recipe: "roles: [" } });
    const { needsAttention } = await upstream.sync({ overlays: [7] });
    expect(needsAttention).toBe(true);
    expect(upstream.sets()[0]).toMatchObject({ status: "unattributed", held: expect.stringContaining("overlay 7") });
  });

  it("holds an overlay's lanes when its master config stops parsing", async () => {
    const upstream = upstreamWith({ [A]: tuned(16) });
    upstream.pull(7, { [A]: tuned(32) });
    await upstream.sync({ overlays: [7] });
    upstream.repo.pull(7, { "inferencex-e2e/configs/nvidia-master.yaml": "<<<<<<< ours\n[" });
    const { report } = await upstream.sync();
    expect(report.overlays).toMatchObject([{ applied: false, unread: true }]);
    expect(report.held).toMatchObject([{ lane: A }]);
    expect(upstream.flag(A, "--page-size")).toBe("32");
  });
});
