import fc from "fast-check";
import { expect, test } from "vitest";
import { paretoFrontier } from "../../../src/model/frontier.ts";
import { axisUpTo } from "../../../src/targets/site/browser/explorer/plot-math.ts";

test("the frontier is exactly the positions that no other dominates", () => {
  const position = fc.record({ x: fc.nat(6), y: fc.nat(6) });
  const dominates = (a, b) => a.x >= b.x && a.y >= b.y && (a.x > b.x || a.y > b.y);
  fc.assert(
    fc.property(fc.array(position), (all) => {
      const undominated = all.filter((each) => !all.some((other) => dominates(other, each)));
      expect(paretoFrontier(all)).toEqual(undominated.sort((a, b) => a.x - b.x));
    }),
    { seed: 1 },
  );
});

test.each([
  [342, [0, 100, 200, 300]],
  [90_000, [0, 20_000, 40_000, 60_000, 80_000]],
  [100, [0, 25, 50, 75, 100]],
  [2, [0, 0.5, 1, 1.5, 2]],
])("an axis up to %d", (largest, ticks) => {
  const axis = axisUpTo(largest, 5);
  expect(axis.ticks).toEqual(ticks);
  expect(axis.end).toBeGreaterThan(largest);
});
