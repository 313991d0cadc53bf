import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

const A = "heron-b300";
const tuned = (size) => ({ [A]: { args: { "page-size": size } } });
const RULE = {
  "pipeline/settings.yaml": "rules:\n  - { id: mine, action: remove, reason: mine, match: --page-size }\n",
};

async function repeated(change = () => {}, options = {}) {
  const upstream = upstreamWith(tuned(16));
  upstream.pull(7, tuned(32));
  await upstream.sync({ overlays: [7] });
  change(upstream);
  const steps = [];
  const { written } = await upstream.sync({ overlays: [7], ...options, progress: (step) => steps.push(step) });
  return { rendered: steps.includes("Rendering lanes"), written };
}

describe("a repeated git-only sync", () => {
  it("renders nothing while its inputs and the workspace are the same", async () => {
    expect(await repeated()).toEqual({ rendered: false, written: [] });
  });

  it.each([
    ["main", (upstream) => upstream.main(tuned(64))],
    ["an overlay's head", (upstream) => upstream.pull(7, tuned(64))],
    ["a rule", (upstream) => writeFiles(upstream.workspace, RULE)],
    ["a data file", (upstream) => rmSync(`${upstream.workspace}/output/v1/heron.json`)],
    ["the options", undefined, { overlays: [], dropOverlays: [7] }],
  ])("does its work after a change to %s", async (_, change, options) => {
    const { rendered, written } = await repeated(change, options);
    expect([rendered, written.includes("output/v1/heron.json")]).toEqual([true, true]);
  });
});
