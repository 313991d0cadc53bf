import { describe, expect, it } from "vitest";
import { GUIDE, HEAD, KEY, laneOf, outputOf, PATH, point, pointOf, setUp, TP, twoPoints, worker } from "./fixtures.ts";

const theirs = (strategy = "single_node_tp") => `  theirs:
    label: Theirs
    hardware: b300
    strategy: ${strategy}
    default: true
    source: { key: ${KEY} }
    args: ["--by-hand"]
    points:
      fast: { label: "4", concurrency: 4 }
      busy: { label: "8", concurrency: 8, default: true }
`;
const recipeWith = (presets) => ({ [PATH]: `${HEAD}presets:\n${presets}${GUIDE}` });
const adopt = { adopt: true };

describe("someone else's preset for the lane", () => {
  it.each([{}, { force: true }])("gets no twin, and stays: %o", async (options) => {
    const { run, files } = setUp(recipeWith(theirs()));
    expect(await run(twoPoints(), options)).toEqual({ code: 0, text: expect.stringContaining("Pass --adopt") });
    expect(files()).toEqual(recipeWith(theirs()));
  });

  it("is adopted with its key, point ids and defaults, and is ours from then on", async () => {
    const { run, data, edit } = setUp(recipeWith(theirs()));
    await run(twoPoints(), adopt);
    expect((await run(twoPoints(), { check: true })).code).toBe(0);
    await run(twoPoints(32));
    expect(Object.keys(data().presets)).toEqual(["theirs"]);
    expect(data().presets.theirs).toMatchObject({
      default: true,
      points: { fast: { args: ["--max-num-seqs", "8"] }, busy: { args: ["--max-num-seqs", "32"], default: true } },
    });
    expect(data().presets.theirs.args).toBeUndefined();
    edit('"32"', '"33"');
    expect((await run(twoPoints(), adopt)).code).toBe(4);
  });

  it("stands only for the preset of its strategy", async () => {
    const { run, data } = setUp(recipeWith(theirs("single_node_dep")));
    const dep = pointOf([worker("--data-parallel-size 8 --enable-expert-parallel")], { concs: [64] });
    await run(outputOf(laneOf([point(4), dep])), adopt);
    expect(Object.entries(data().presets).map(([key, { strategy }]) => [key, strategy])).toEqual([
      ["theirs", "single_node_dep"],
      [TP, "single_node_tp"],
    ]);
  });

  it("is known by its concurrencies under another strategy, whose default it does not become", async () => {
    const { run, data } = setUp(recipeWith(theirs("single_node_tep")));
    await run(twoPoints(), adopt);
    expect([Object.keys(data().presets), data().presets.theirs.default]).toEqual([["theirs"], undefined]);
  });

  it("takes the place of a twin that was written earlier", async () => {
    const { run, data, edit } = setUp();
    await run(twoPoints());
    edit("presets:\n", `presets:\n${theirs()}`);
    await run(twoPoints());
    expect(Object.keys(data().presets)).toEqual(["theirs", TP]);
    await run(twoPoints(), adopt);
    expect(Object.keys(data().presets)).toEqual(["theirs"]);
  });
});
