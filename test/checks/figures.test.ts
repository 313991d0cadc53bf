import { describe, expect, it } from "vitest";
import { figuresCheck } from "../../src/checks/figures.ts";
import { readOutput } from "../../src/index.ts";
import { upstreamWith } from "../support/upstream.ts";

const MISLABELLED = { args: { "enable-hierarchical-cache": true, "hicache-ratio": 2 } };
const disclosures = (sets) => sets.flatMap(({ notes }) => notes).filter(({ code }) => code === "kv-label");

describe("the figures check", () => {
  it("reports a lane once, and discloses it on each measured point alone", async () => {
    const upstream = upstreamWith({ "heron-b300": MISLABELLED, "heron-b200": {} });
    const { report } = await upstream.sync();
    expect(report.findings).toMatchObject([
      { code: "kv-label", lane: "heron-b300", message: expect.stringMatching(/^At concurrency 4, 8: .*dram, hicache/) },
    ]);
    expect(disclosures(upstream.sets({ lane: "heron-b300" }))).toHaveLength(2);
    expect(disclosures(upstream.sets({ lane: "heron-b200" }))).toEqual([]);
    expect(upstream.sets({ derived: true })).not.toEqual([]);
    expect(disclosures(upstream.sets({ derived: true }))).toEqual([]);
    expect(figuresCheck.run({ output: readOutput(`${upstream.workspace}/output`) })).toMatchObject({
      passed: 2,
      failed: 2,
    });

    const before = upstream.files("output/v1");
    await upstream.sync({ lanes: ["heron-b200"] });
    expect(upstream.files("output/v1")).toEqual(before);
  });

  it("does not count a lane as an overlay's for its disclosure", async () => {
    const upstream = upstreamWith({ "heron-b300": MISLABELLED, "heron-b200": {} });
    upstream.pull(7, { "heron-b300": MISLABELLED, "heron-b200": { concs: [4] } });
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays).toMatchObject([{ changed: ["heron-b200"] }]);
  });
});
