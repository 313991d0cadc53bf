import { expect, test } from "vitest";
import { changedLinks, configSlugs } from "../../../src/targets/sglang-cookbook/deep-links.ts";
import { aPoint } from "../../support/builders.ts";
import { aStoredCell, exported, fullPoint, laneOf, outputWith } from "./fixtures.ts";

test.each([
  [[{ label: "Agg TP4·EP4" }], ["agg-tp4-ep4"]],
  [[{ label: "Disagg 1P4D · prefill TP8 (2 nodes) · decode DEP8" }], ["disagg-1p4d-p-tp8-2n-d-dep8"]],
  [
    [{}, { hw: "h200" }, { ckpt: "acme/Other" }],
    ["agg-tp4", "agg-tp4", "agg-tp4"],
  ],
  [
    [{ detail: "MTP 3-1-4" }, {}],
    ["agg-tp4-mtp-3-1-4", "agg-tp4-no-spec"],
  ],
  [
    [{ submitted: "dynamo" }, { detail: "no spec · heron-b300-sglang" }],
    ["agg-tp4-no-spec-dynamo", "agg-tp4-no-spec-sglang"],
  ],
  [
    [{}, {}],
    ["agg-tp4-no-spec-sglang-1", "agg-tp4-no-spec-sglang-2"],
  ],
])("the cells %j are linked as %j", (cells, slugs) => {
  expect([...configSlugs(cells.map(aStoredCell)).values()]).toEqual(slugs);
});

const tp4 = (key = "heron-tp4", conc = 4, overrides = {}) => laneOf(key, [fullPoint(conc, overrides)]);
const tp8 = laneOf("heron-tp8", [fullPoint(1, { deployment: "Agg TP8" })]);
const changes = (before, after) =>
  changedLinks(exported(outputWith(...before)).decoded, exported(outputWith(...after)).decoded);

test.each([
  ["a new deployment", [tp4()], [tp4(), tp8]],
  ["a new key for the same deployment", [tp4(), tp8], [tp4("heron-renamed"), tp8]],
  ["other speculation", [tp4(), tp8], [tp4("heron-tp4", 4, { detail: "MTP 3-1-4" }), tp8]],
  ["a lost slug that falls back on the same cell", [tp4()], [tp4(), tp4("heron-twin", 8)]],
])("%s changes no link", (_, before, after) => {
  expect(changes(before, after)).toEqual([]);
});

test.each([
  ["a removed deployment", [tp8], "now opens Agg TP8 (no spec; heron-tp8)."],
  [
    "a new twin",
    [tp8, tp4(), tp4("heron-twin", 8, { detail: "MTP 3-1-4" })],
    "It has moved to ax_cfg=agg-tp4-no-spec.",
  ],
  ["a removed point", [tp8, tp4("heron-tp4", 6)], "With ax_c=4,"],
  ["lost variants", [tp8, laneOf("heron-tp4", [aPoint()])], "ax_kv=hicache or ax_kv=mooncake or ax_router=dynamo"],
])("%s is reported", (_, after, change) => {
  const query = "?ax_hw=b300&ax_ckpt=heron-fp4&ax_cfg=agg-tp4";
  expect(changes([tp8, tp4()], after)).toEqual([{ query, change: expect.stringContaining(change) }]);
});

test("twins that swap places swap their links", () => {
  const found = changes([tp4("heron-a", 4), tp4("heron-b", 8)], [tp4("heron-a", 16), tp4("heron-b", 8)]);
  expect(found.map(({ change }) => change.split("moved to ")[1])).toEqual([
    "ax_cfg=agg-tp4-no-spec-sglang-2.",
    "ax_cfg=agg-tp4-no-spec-sglang-1.",
  ]);
});

test("a point's DCP neither splits its cell nor changes a link", () => {
  const twins = (detail) => [
    laneOf("heron-tp4", [fullPoint(4), fullPoint(8, { detail })]),
    tp4("heron-twin", 16, { detail: detail.replace("no spec", "MTP 3-1-4") }),
  ];
  const slugs = (detail) => [...configSlugs(exported(outputWith(...twins(detail))).decoded.cells).values()];
  expect(slugs("no spec · DCP4")).toEqual(["agg-tp4-no-spec", "agg-tp4-mtp-3-1-4"]);
});
