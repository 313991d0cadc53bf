import { expect, test } from "vitest";
import { UnreachableError } from "../../../src/model/errors.ts";
import { aWorld, GONE, key, points, row, summary } from "./world.ts";

const lane = { a: key([row([4])]) };
const originOf = (result) => result.measured.get("a")[0].origin;

test("of two pull requests that name a key on one date, the one whose run has the rows counts", async () => {
  const world = await aWorld();
  const first = world.merge(lane, points(4), { date: "2026-11-20" });
  world.merge(lane, [], { date: "2026-11-20" });
  expect(originOf(await world.sync())).toMatchObject({ pr: 101, commit: first.commit });
});

test("a lane spans append-only runs, each point indexing the rows of its own commit", async () => {
  const world = await aWorld();
  const first = world.merge(lane, points(4));
  const second = world.merge({ a: key([row([16], { tp: 8 }), row([4, 8])]) }, [{ conc: 16, tp: 8 }, { conc: 8 }], {
    appendOnly: true,
  });
  const result = await world.sync();
  expect(result.measured.get("a").map(({ row, concs, origin }) => [row, concs, origin.commit])).toEqual([
    [0, [4], first.commit],
    [0, [16], second.commit],
    [1, [8], second.commit],
  ]);
  expect(result.unmeasuredPoints).toEqual([]);
});

test("a point that an append-only run repeats takes the newer run", async () => {
  const world = await aWorld();
  world.merge(lane, points(4));
  world.merge(lane, points(4), { appendOnly: true });
  const first = await world.sync();
  expect(summary(first)).toEqual({ a: ["4@2"] });
  expect(await world.sync({ after: first })).toEqual(first);
});

test.each([
  [["a"], ["a"], 102],
  [["a"], ["b"], 101],
])("of two merges that publish one run, naming %o then %o, the pull request is %i", async (first, second, pr) => {
  const world = await aWorld();
  const run = world.merge(lane, points(4), { names: first });
  run.merge = [world.merge(lane, [], { names: second }).merge, run.merge];
  expect(originOf(await world.sync()).pr).toBe(pr);
});

test("a missing link is taken from the entry that the merge added", async () => {
  const world = await aWorld();
  const files = { "perf-changelog.yaml": "- config-keys: [a]\n  pr-link: https://github.com/acme/bench/pull/77\n" };
  world.merge(lane, points(4), { files }).merge.pr = null;
  expect(originOf(await world.sync()).pr).toBe(77);
});

test("runs merged after the pin are left for the next sync, even on the pin's day", async () => {
  const world = await aWorld();
  const date = "2026-11-20";
  const pin = world.merge({ ...lane, b: key([row([8])]) }, points(4), { date }).merge.head;
  world.merge({ ...lane, b: key([row([8])]) }, points(4, 8), { date });
  const newest = await world.sync();
  expect(summary(newest)).toEqual({ a: ["4@2"], b: ["8@2"] });
  const result = await world.sync({ pin, after: newest });
  expect(summary(result)).toEqual({ a: ["4@1"] });
  expect(result.unmeasured[0].reason).toBe("not measured at the pin: run 2 was merged after it");
  expect(result.failed.size).toBe(0);
});

test("a merge that the clone does not have yet is after the pin", async () => {
  const world = await aWorld();
  const { merge } = world.merge(lane, points(4));
  world.dashboard.runs.push({
    id: 9,
    date: "2026-12-01",
    commit: GONE,
    merge: { base: merge.head, head: GONE },
    points: points(4),
  });
  expect(summary(await world.sync())).toEqual({ a: ["4@1"] });
});

test("a commit that is no longer served is approximated by its merge, unless the last sync had it", async () => {
  const world = await aWorld();
  const run = world.merge(lane, points(4));
  const before = await world.sync();
  run.commit = originOf(before).commit = GONE;
  const fresh = await world.sync();
  expect(originOf(fresh)).toMatchObject({ commit: run.merge.head, approximate: true });
  expect(fresh.remarks).toEqual([expect.stringContaining("a is approximate")]);
  expect((await world.sync({ after: before })).failed.get("a")).toContain("no longer served");
});

test("a run that had main's newer image is rendered at its merge", async () => {
  const world = await aWorld();
  const atMerge = { a: key([row([4])], { image: "acme/engine:2" }) };
  const run = world.merge(lane, [{ conc: 4, image: "acme/engine:2" }], { atMerge });
  const first = await world.sync();
  expect(originOf(first)).toMatchObject({ commit: run.merge.head, approximate: true });
  expect(await world.sync({ after: first })).toEqual(first);
});

test("a sweep of main itself is exact", async () => {
  const world = await aWorld();
  const run = world.merge(lane, points(4));
  run.commit = run.merge.head;
  expect(originOf(await world.sync())).toEqual(expect.not.objectContaining({ approximate: true }));
});

async function aForkRun() {
  const world = await aWorld();
  const run = world.merge(lane, points(4));
  const head = run.commit;
  run.commit = run.merge.base;
  return { world, run, head, title: `e2e Test - External PR #101 @ ${head.slice(0, 12)}` };
}

test("a fork's run is rendered at the commit in its title", async () => {
  const { world, run, head, title } = await aForkRun();
  run.title = title;
  expect(originOf(await world.sync()).commit).toBe(head);
  world.repo.pull(101, { moved: "on" });
  expect(originOf(await world.sync())).toMatchObject({ commit: run.merge.head, approximate: true });
  world.github.expandCommit = async () => head;
  expect(originOf(await world.sync()).commit).toBe(head);
});

test("a fork's commit that only GitHub knew survives the run's expiry, and GitHub's outage", async () => {
  const { world, run, head, title } = await aForkRun();
  run.title = "End-to-End Tests";
  world.github.run = async () => ({ title, commit: run.commit });
  const before = await world.sync();
  expect(originOf(before).commit).toBe(head);
  world.github.run = async () => undefined;
  expect(await world.sync({ after: before })).toEqual(before);
  expect(originOf(await world.sync()).approximate).toBe(true);
  world.github.run = () => Promise.reject(new UnreachableError("GitHub failed"));
  expect(await world.sync({ after: before })).toEqual(before);
  expect((await world.sync()).failed.get("a")).toContain("GitHub failed");
});
