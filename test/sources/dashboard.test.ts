import { expect, test } from "vitest";
import { createDashboard } from "../../src/sources/dashboard.ts";
import { createHttp } from "../../src/sources/http.ts";
import { fakeDashboard } from "../support/fake-dashboard.ts";

async function connect(data) {
  const fake = await fakeDashboard(data);
  return { fake, dashboard: createDashboard(createHttp({ sleep: async () => {} }), `${fake.url}/`) };
}

test("ids may be numbers, other workloads are left out, and bad rows are kept apart", async () => {
  const points = [
    { conc: 1, id: 7, unheard_of: true },
    { conc: 2, benchmark_type: "single_turn", image: 3 },
    { conc: 2.5 },
  ];
  const { fake, dashboard } = await connect({
    runs: [{ id: 1, date: "2026-11-02", points }],
    intercept: (_, rows) => [200, [...rows, null]],
  });
  const { rows, unreadable } = await dashboard.rows("heron-name");
  expect(rows.map(({ id }) => id)).toEqual(["7"]);
  expect(unreadable.map(({ id }) => id)).toEqual(["102", undefined]);
  await dashboard.rows("heron-name");
  expect(fake.requests).toEqual(["/benchmarks?model=heron-name"]);
});

test("a log is read in chunks, up to a limit", async () => {
  const chunk = (query) => {
    const offset = Number(query.get("offset"));
    return { serverLog: String(offset), nextOffset: query.get("file") === "short" && offset === 2 ? null : offset + 1 };
  };
  const { dashboard } = await connect({ intercept: (_route, _body, query) => [200, chunk(query)] });
  expect(await dashboard.logText("1", "short")).toBe("012");
  expect(await dashboard.logText("1", "endless")).toBe("01234567");
});

test("a dashboard that keeps failing is left alone", async () => {
  const { fake, dashboard } = await connect({ intercept: () => [403, "<html>no</html>"] });
  const results = await Promise.allSettled(Array.from({ length: 200 }, (_, id) => dashboard.logs(String(id))));
  expect(results.every(({ reason }) => reason.isOutage)).toBe(true);
  expect(new Set(fake.requests).size).toBeLessThan(50);
});
