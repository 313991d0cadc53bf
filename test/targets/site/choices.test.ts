import { expect, test } from "vitest";
import { choicesOf, pathAfter, resolve } from "../../../src/targets/site/browser/explorer/choices.ts";
import { aLane, aLaunch, aPage, aPoint } from "../../support/builders.ts";

function pointOf(deploymentId, concs, kv, other) {
  return aPoint({ deploymentId, concs, launch: aLaunch({ kv }), variants: [aLaunch({ kv: other })] });
}

const points = [
  pointOf("a#0", [4], "none", "hicache"),
  pointOf("a#0", [8], "hicache", "none"),
  pointOf("a#2", [4, 64], "hicache", "none"),
];
const choices = choicesOf([aPage({ lanes: [aLane({ points })] })]);

test.each([
  ["another concurrency stays submitted", { conc: "4", kv: "none" }, "conc", "8", ["8", "hicache", false]],
  ["another deployment stays submitted", { conc: "4", kv: "none" }, "deployment", "a#2", ["4", "hicache", false]],
  ["a tier that the reader chose is kept", { conc: "8", kv: "none" }, "conc", "4", ["4", "none", false]],
  ["a derived tier must be asked for", { conc: "4", kv: "none" }, "kv", "hicache", ["4", "hicache", true]],
  ["a missing concurrency gives the nearest", { conc: "8" }, "deployment", "a#2", ["4", "hicache", false]],
])("%s", (_, from, facet, value, expected) => {
  const { path, set } = resolve(choices, pathAfter(resolve(choices, { deployment: "a#0", ...from }), facet, value));
  expect([path.conc, path.kv, set.derived]).toEqual(expected);
});

test("two points of a deployment at one concurrency can both be reached", () => {
  const twins = choicesOf([aPage({ lanes: [aLane({ points: [aPoint(), aPoint({ image: "other" })] })] })]);
  expect(twins.map(({ path }) => resolve(twins, path).set.image)).toEqual([aPoint().image, "other"]);
});

test("without a link, a verified launch of a live page comes first", () => {
  const lanes = [aLane({ key: "open", points: [aPoint({ status: "in-progress" })] }), aLane({ key: "measured" })];
  const { set } = resolve(choicesOf([aPage({ id: "old", frozen: "Gone." }), aPage({ lanes })]), {});
  expect(set).toMatchObject({ page: "heron", lane: "measured" });
});
