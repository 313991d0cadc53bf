import { describe, expect, it } from "vitest";
import { withPin } from "../../src/lanes/pin.ts";
import { lintPull } from "../../src/lint/lint.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { upstreamWith } from "../support/upstream.ts";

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

  it("counts new lanes although as many are deleted", async () => {
    const upstream = upstreamWith({ ...MAIN, "heron-h100": {}, "heron-h200": {} });
    upstream.pull(7, copies(201, {}));
    const { report } = await upstream.sync({ overlays: [7] });
    expect(report.overlays[0].refusal).toBe("it adds over 200 lanes");
  });
});
