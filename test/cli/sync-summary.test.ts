import { expect, it } from "vitest";
import { syncSummary } from "../../src/cli/sync-summary.ts";
import { anOverlay, reportOf } from "../report/reports.ts";

it("names the overlays that someone asked for, and counts the discovered ones and the new decisions", () => {
  const stale = { applied: false, refusal: "it is stale", stale: ["a"] };
  const overlays = [
    anOverlay(1),
    anOverlay(2, stale),
    ...[3, 4].map((pr) => anOverlay(pr, { discovered: true })),
    anOverlay(5, { ...stale, discovered: true }),
    anOverlay(6, { applied: false, ended: true, refusal: "it was closed" }),
  ];
  const text = syncSummary({ report: reportOf({ overlays }), written: ["a"] }, { outputDir: "output" }, {});
  expect(text.split("\n").slice(2, -2)).toEqual([
    "Overlay 1: 1 lane changed.",
    "Discovered pull requests: 2 applied, 1 not applied.",
    "PR 2 is stale: main has since changed a. Ask its author to merge main.",
    "Overlay 6 is not applied: it was closed.",
    'The report has 1 new decision under "To decide".',
  ]);
});
