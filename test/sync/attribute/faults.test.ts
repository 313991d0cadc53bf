import { expect, test } from "vitest";
import { UnreachableError } from "../../../src/model/errors.ts";
import { aWorld, key, points, row, summary } from "./world.ts";

const keys = { a: key([row([4, 8])]), b: key([row([16])]), wren: key([row([4])], { "model-prefix": "wren" }) };
const measured = [...points(4, 8, 16), { conc: 4, model: "wren" }];

async function aSyncedWorld() {
  const world = await aWorld();
  world.merge(keys, measured, { date: "2026-11-01" });
  world.merge(keys, measured, { date: "2026-11-02" });
  return { world, before: await world.sync() };
}

const onHeron = (routes, change) => (route, body, query) =>
  routes.test(route) && query.get("model") === "heron-name" ? change(body) : undefined;
const eachRow = (change) => onHeron(/benchmarks/, (rows) => [200, rows.map(change)]);

test.each([
  ["fails", onHeron(/benchmarks/, () => [503, "<html>busy</html>"]), "HTTP 503"],
  ["sends a page", onHeron(/benchmarks/, () => [200, "<html>hello</html>"]), "/benchmarks failed"],
  ["returns nothing", onHeron(/benchmarks/, () => [200, []]), "no longer shows"],
  ["forgets the model", onHeron(/benchmarks/, () => [400, { error: "Unknown model" }]), "no longer shows"],
  ["wraps its rows", onHeron(/benchmarks/, (rows) => [200, { rows }]), "changed shape"],
  ["renames a field", eachRow(({ conc, ...rest }) => ({ ...rest, users: conc })), "cannot be read (conc"],
  ["renames the workload", eachRow((each) => ({ ...each, benchmark_type: "agentx" })), "no longer shows"],
  ["renames the hardware", eachRow((each) => ({ ...each, hardware: "B300" })), "no longer shows"],
  ["drops its links", eachRow((each) => ({ ...each, run_url: null })), "no GitHub Actions run"],
])("a dashboard that %s holds that model's lanes only", async (_, intercept, reason) => {
  const { world, before } = await aSyncedWorld();
  world.dashboard.intercept = intercept;
  const result = await world.sync({ after: before });
  expect(Object.fromEntries(result.failed)).toEqual({ a: expect.stringContaining(reason), b: expect.any(String) });
  expect(summary(result)).toEqual({ wren: ["4@2"] });
  expect(result.unmeasured).toEqual([]);
});

test("a dashboard that is down is unreachable", async () => {
  const { world, before } = await aSyncedWorld();
  world.dashboard.intercept = () => [502, ""];
  await expect(world.sync({ after: before })).rejects.toThrow(UnreachableError);
  world.dashboard.intercept = (route) => (route === "/views/options" ? undefined : [500, {}]);
  await expect(world.sync({ after: before })).rejects.toThrow(/cannot be reached.*--git-only/);
});

test("without its table of models, the names in the pipeline serve", async () => {
  const world = await aWorld();
  world.merge({ ...keys, a: key([row([4])], { "model-prefix": "kimik3" }) }, [{ conc: 4, model: "kimik3" }]);
  const rows = await (await fetch(`${world.dashboard.url}/benchmarks?model=kimik3-name`)).json();
  world.dashboard.intercept = (route, _, query) => {
    if (route === "/views/options") return [404, {}];
    return query.get("model") === "Kimi-K3" ? [200, rows] : undefined;
  };
  const result = await world.sync();
  expect(summary(result)).toEqual({ a: ["4@1"] });
  expect([...result.failed.keys()]).toEqual(["b", "wren"]);
});

test.each([
  ["fails", [500, {}]],
  ["does not list the run yet", [200, { runs: [], changelogs: [], runConfigs: [] }]],
  ["changes shape", [200, { runs: 3 }]],
])("a list of runs that %s holds their lanes", async (_, reply) => {
  const { world, before } = await aSyncedWorld();
  world.merge(keys, points(4, 8, 16), { date: "2026-11-03" });
  world.dashboard.intercept = (route, _, query) => (query.get("date") === "2026-11-03" && route ? reply : undefined);
  const result = await world.sync({ after: before });
  expect([...result.failed.keys()]).toEqual(["a", "b"]);
  expect(summary(result)).toEqual({ wren: ["4@2"] });
});

test("a run that lost its commit and changelog keeps what the last sync resolved", async () => {
  const { world, before } = await aSyncedWorld();
  Object.assign(world.dashboard.runs[1], { commit: null, merge: undefined });
  expect(await world.sync({ after: before })).toEqual(before);
});

test("a stale reply with an older run holds the lanes, but a purge lets them fall back", async () => {
  const { world, before } = await aSyncedWorld();
  const history = await (await fetch(`${world.dashboard.url}/benchmarks/history?model=heron-name`)).json();
  world.dashboard.intercept = onHeron(/benchmarks$/, () => [200, history.slice(0, 3)]);
  expect((await world.sync({ after: before })).failed.get("a")).toContain("disagree with its history");
  world.dashboard.intercept = undefined;
  world.dashboard.runs.pop();
  const result = await world.sync({ after: before });
  expect(summary(result)).toEqual({ a: ["4,8@1"], b: ["16@1"], wren: ["4@1"] });
  expect(result.withdrawals[0].reason).toMatch(/withdrawn 2 points of run 2; .* run 1/);
});

test("a reply that lacks some rows of a run holds their lanes", async () => {
  const { world, before } = await aSyncedWorld();
  world.dashboard.intercept = onHeron(/benchmarks$/, (rows) => [200, rows.slice(1)]);
  expect([...(await world.sync({ after: before })).failed.keys()]).toEqual(["a"]);
  world.dashboard.intercept = onHeron(/benchmarks$/, (rows) => [200, rows.filter(({ conc }) => conc !== 16)]);
  expect([...(await world.sync({ after: before })).failed.keys()]).toEqual(["b"]);
});

test("rows that the history lacks too are withdrawn, and their lane leaves", async () => {
  const { world, before } = await aSyncedWorld();
  world.dashboard.intercept = onHeron(/benchmarks/, (rows) => [200, rows.filter(({ conc }) => conc !== 16)]);
  const result = await world.sync({ after: before });
  expect([summary(result), result.failed.size]).toEqual([{ a: ["4,8@2"], wren: ["4@2"] }, 0]);
  expect(result.withdrawals).toMatchObject([{ lane: "b", cause: "withdrawn", run: "2", pr: 102, points: 1 }]);
});

test("a newer run of the same day replaces rows", async () => {
  const { world, before } = await aSyncedWorld();
  world.merge(keys, points(4), { date: "2026-11-02" });
  const result = await world.sync({ after: before });
  expect(summary(result)).toEqual({ a: ["4@3"], b: ["16@2"], wren: ["4@2"] });
  expect([result.failed.size, result.withdrawals]).toEqual([0, []]);
});

test("a bad row is reported, and holds the lane that would lose a point by it", async () => {
  const { world, before } = await aSyncedWorld();
  world.dashboard.intercept = eachRow((each) => (each.conc === 8 ? { ...each, decode_tp: "four" } : each));
  const result = await world.sync({ after: before });
  expect([...result.failed.keys()]).toEqual(["a"]);
  expect(result.findings).toMatchObject([
    { code: "row-unreadable", message: expect.stringMatching(/row 201 .*decode_tp/) },
  ]);
  expect(summary(await world.sync())).toMatchObject({ a: ["4@2"], b: ["16@2"] });
});

test("a kept pin is held while the history is down", async () => {
  const { world, before } = await aSyncedWorld();
  const pin = world.dashboard.runs[1].merge.head;
  world.merge(keys, points(4));
  expect(summary(await world.sync({ pin, after: before }))).toEqual(summary(before));
  world.dashboard.intercept = onHeron(/history/, () => [500, {}]);
  expect([...(await world.sync({ pin, after: before })).failed.keys()]).toEqual(["a", "b"]);
});
