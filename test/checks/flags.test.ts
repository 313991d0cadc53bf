import { expect, test } from "vitest";
import { accepts } from "../../src/checks/engine-flags.ts";
import { flagsCheck } from "../../src/checks/flags.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../support/builders.ts";
import { engineSource, mockHosts, SGLANG_FILE } from "./mock-hosts.ts";

const launchWith = (flags, worker = {}) =>
  aLaunch({ processes: [aWorker({ args: flags.map((flag) => [flag]), ...worker })] });
const check = (hosts, point, lane = {}) =>
  flagsCheck.run({
    ...hosts,
    output: anOutput({ pages: [aPage({ lanes: [aLane({ points: [aPoint(point)], ...lane })] })] }),
  });

test.each([
  ["--tp-size", false, true],
  ["--tp", false, true],
  ["--t", false, false],
  ["--tp_size", false, false],
  ["--tp_size", true, true],
  ["--tp-size.inner_key", true, true],
])("%s with flexible=%s is accepted: %s", (flag, flexible, expected) => {
  expect(accepts(["--tp-size", "--timeout"], flag, { flexible })).toBe(expected);
});

test("submitted, derived and other ranks' flags are checked, but not a wrapper's own", async () => {
  const hosts = await mockHosts();
  hosts.files[`v0.5.22/${SGLANG_FILE}`] = engineSource();
  const variants = [
    launchWith(["--port", "--dyn-parser"], { cmd: "python3 -m dynamo.sglang" }),
    launchWith(["--lent"]),
  ];
  const launch = launchWith(["--port"], { otherRanks: { add: [["--typo"]], drop: [] } });
  const result = await check(hosts, { launch, variants });
  expect(result).toMatchObject({ passed: 1, failed: 2, unchecked: [] });
  expect(result.findings.map(({ message }) => message.split(" is ")[0])).toEqual([
    "The submitted flag --typo",
    "The derived flag --lent",
  ]);
});

test.each([
  ["a commit that is not served", {}, {}, "not found at v0.5.22"],
  ["a tag without a commit", { image: "acme/engine:dev" }, {}, "name the engine's commit"],
  ["an engine without a source", {}, { engine: "atom" }, "no source for atom"],
])("%s is no pass and no finding", async (_, point, lane, reason) => {
  const result = await check(await mockHosts(), point, lane);
  expect(result).toMatchObject({ passed: 0, failed: 0, unchecked: [{ reason: expect.stringContaining(reason) }] });
});

test("flags that main lacks are listed", async () => {
  const hosts = await mockHosts();
  hosts.files["aaaaaaa/vllm/engine/arg_utils.py"] = engineSource("--fresh");
  hosts.files["main/vllm/engine/arg_utils.py"] = engineSource();
  const point = { image: "vllm/vllm-openai:nightly-aaaaaaa", launch: launchWith(["--port", "--fresh"]) };
  const result = await check(hosts, point, { engine: "vllm" });
  expect(result).toMatchObject({ passed: 1, remarks: ["--fresh is not on vllm's main. Used by heron-b300-sglang."] });
});
