import { expect, test } from "vitest";
import { StoppedError } from "../../../src/model/errors.ts";
import {
  dialectOf,
  LEGACY_LINKER_CONFIG,
  LINKER_CONFIG,
  NEWEST_DIALECT,
} from "../../../src/targets/sglang-cookbook/dialect.ts";
import { verify } from "../../../src/targets/sglang-cookbook/verify.ts";
import { aProcess } from "../../support/builders.ts";
import { exported, fullPoint, heronOutput, laneOf, outputWith, TIER_ARGS } from "./fixtures.ts";

function verified(output, dialect = NEWEST_DIALECT) {
  const { deployments, decoded, stored } = exported(output, dialect);
  return { ...verify(deployments, decoded, dialect), stored };
}

/** The point with one more flag on the workers of a tier. */
function withTierArg(point, kv, arg) {
  for (const launch of [point.launch, ...point.variants].filter((each) => each.kv === kv)) {
    launch.processes.find(({ kind }) => kind === "worker").args.push(arg);
  }
  return point;
}

test("every router, tier and point decodes to our command set", () => {
  const { commandSets, identical, deviations, stored } = verified(heronOutput());
  expect({ commandSets, identical, deviations }).toEqual({ commandSets: 18, identical: 18, deviations: [] });
  expect(stored.cells[0].kv.hicache).toEqual({ args: TIER_ARGS.hicache, donor: "heron-donor", donorHardware: "gb200" });
  expect(stored.kvMooncake).toMatchObject({
    args: TIER_ARGS.mooncake,
    env: { MOONCAKE_MASTER: "$MOONCAKE_MASTER_IP:8700" },
  });
});

test("leaving a measured Mooncake tier takes its master and its variables along", () => {
  expect(verified(outputWith(laneOf("heron-a", [fullPoint(4, { kv: "mooncake" })])))).toMatchObject({
    identical: 6,
    deviations: [],
  });
});

test("a flag that comes with HiCache is stored with it", () => {
  const point = withTierArg(fullPoint(4), "hicache", ["--page-size", "64"]);
  const { stored, deviations } = verified(outputWith(laneOf("heron-a", [point])));
  expect(stored.cells[0].kv.hicache.args).toContainEqual(["--page-size", "64"]);
  expect(deviations).toEqual([]);
});

test("a cell holds one HiCache recipe: the point that has another is reported", () => {
  const points = [4, 8, 16].map((conc) =>
    withTierArg(fullPoint(conc), "hicache", ["--hicache-ratio", conc === 4 ? "3" : "2"]),
  );
  const { identical, deviations } = verified(outputWith(laneOf("heron-a", points)));
  const difference = "the agg worker has --hicache-ratio 2 for our 3";
  expect(deviations).toEqual([
    { lane: "heron-a", variants: ["sglang/hicache", "dynamo/hicache"], concs: [4], difference },
  ]);
  expect(identical).toBe(16);
});

test("a process that the component does not add is reported", () => {
  const point = fullPoint(4);
  point.variants.find(({ kv }) => kv === "mooncake").processes.push(aProcess({ kind: "mooncake-store" }));
  expect(verified(outputWith(laneOf("heron-a", [point]))).deviations).toMatchObject([
    { difference: "the mooncake-store is missing" },
  ]);
});

test("a tier that one point lacks is not offered for its cell, with that point's reason", () => {
  const lacking = fullPoint(8, { unavailable: [{ kv: "mooncake", reason: "the image is too old" }] });
  lacking.variants = lacking.variants.filter(({ kv }) => kv !== "mooncake");
  const { stored, deviations } = verified(outputWith(laneOf("heron-a", [fullPoint(4), lacking])));
  expect(stored.cells[0].kv).toMatchObject({
    available: ["none", "hicache"],
    unavailable: { mooncake: "the image is too old" },
  });
  expect(stored.kvMooncake).toBeNull();
  expect(deviations).toMatchObject([{ concs: [4], difference: expect.stringContaining("not offered") }]);
});

test("images that spell the linker's config differently share a file only where the component renames it", () => {
  const lane = (key, flag) => laneOf(key, [withTierArg(fullPoint(4), "mooncake", [flag, "{}"])]);
  const output = outputWith(lane("heron-new", LINKER_CONFIG), lane("heron-old", LEGACY_LINKER_CONFIG));
  const newest = verified(output);
  expect(newest.deviations).toEqual([]);
  expect(newest.stored.cells.map((cell) => cell.legacyLinkerConfig)).toEqual([undefined, true]);
  const difference = `the agg worker adds ${LINKER_CONFIG}, lacks ${LEGACY_LINKER_CONFIG}`;
  expect(verified(output, dialectOf(LINKER_CONFIG)).deviations).toMatchObject([{ lane: "heron-old", difference }]);
});

test("a component that does not know the linker's new flag keeps it in other tiers, which is reported", () => {
  const output = outputWith(
    laneOf("heron-a", [withTierArg(fullPoint(4, { kv: "mooncake" }), "mooncake", [LINKER_CONFIG, "{}"])]),
  );
  expect(verified(output, dialectOf(LINKER_CONFIG)).deviations).toEqual([]);
  expect(verified(output, dialectOf("")).deviations).toMatchObject([
    { difference: `the agg worker adds ${LINKER_CONFIG}` },
  ]);
});

test("a submitted launch that would decode to something else stops the export", () => {
  const { deployments, decoded } = exported(heronOutput());
  decoded.cells[0].points[1].launches.sglang.blocks[0].args.pop();
  expect(() => verify(deployments, decoded, NEWEST_DIALECT)).toThrow(StoppedError);
});
