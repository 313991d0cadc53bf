import { describe, expect, it } from "vitest";
import { decisionsOf } from "../../src/report/decisions.ts";
import { reportForLanes } from "../../src/report/for-lanes.ts";
import { reportMarkdown, reportSections } from "../../src/report/markdown.ts";
import { aLane, aPoint, aProvenance } from "../support/builders.ts";
import { aCheck, aFinding, anOverlay, outputOf, pointWith, reportOf, reportOfPoints } from "./reports.ts";

const textsOf = (report) => decisionsOf(report).map(({ text }) => text);
const unlinked = (report) => reportMarkdown(report).replace(/\[([^\]]*)\]\(https[^)]*\)/g, "$1");
const KEY = aLane().key;

it("sums a lane up with its pull request and run", () => {
  const report = reportOfPoints(
    [aPoint()],
    [aPoint({ image: "new", provenance: aProvenance({ pr: 7, run: "9002" }) })],
  );
  expect(unlinked(report)).toContain("- **Heron B300 SGLang** (PR 7, verified by run 9002): new image.");
  expect(reportSections(report).summary).toMatch(/pull\/7\).*runs\/9002\)/);
});

describe("a loss of verified points", () => {
  it("is told once, with counts", () => {
    const trial = pointWith(1, [["--a"]], { status: "in-progress", provenance: aProvenance({ pr: 7, run: null }) });
    const overlays = [anOverlay(7, { hides: [{ lane: KEY, concs: [1, 2, 4], run: "9001", pr: 101 }] })];
    expect(textsOf(reportOfPoints([pointWith([1, 2, 4], [])], [trial], { lane: { overlay: 7 }, overlays }))).toEqual([
      "PR 7: verified points fall by 3, from 3 to 0; all points fall by 2, from 3 to 1. Publish its unmeasured points, or wait for its `/use` run.",
    ]);
  });

  const measuredBy = (key, concs, pr, more = {}) =>
    aLane({ key, points: [aPoint({ concs, provenance: aProvenance({ pr, run: `900${pr}` }) })], ...more });

  it("is one decision for all of main's new runs, and names both sides of an overlay that ends", () => {
    const before = outputOf([
      measuredBy("a", [1, 2, 4], 1),
      measuredBy("b", [1, 2], 1),
      measuredBy("c", [1, 2], 2, { overlay: 2 }),
    ]);
    const after = outputOf([measuredBy("a", [1], 3), measuredBy("b", [1], 4), measuredBy("c", [1], 5)]);
    expect(textsOf(reportOf({ before, after }))).toEqual([
      "PR 5, in place of PR 2: verified points fall by 1, from 2 to 1.",
      "On main, verified points fall by 2, from 3 to 1, with PR 3; by 1, from 2 to 1, with PR 4.",
    ]);
  });

  it("of a replacement is not counted again for the lane that it replaces", () => {
    const before = outputOf([measuredBy("old", [8, 16], 1), measuredBy("heir", [1, 2, 4], 1)]);
    const departures = [
      { lane: "old", cause: "deleted", reason: "main deleted the key in PR 5", pr: 5, run: null, points: 2 },
    ];
    expect(textsOf(reportOf({ before, after: outputOf([measuredBy("heir", [8], 6)]), departures }))).toEqual([
      "Main deleted the key in PR 5: verified points fall by 2, from 2 to 0.",
      "On main, verified points fall by 2, from 3 to 1, with PR 6.",
    ]);
  });

  it("includes a withdrawn run where the lane stays", () => {
    const reason = "the dashboard has withdrawn run 9001";
    const departures = [{ lane: KEY, cause: "withdrawn", reason, pr: 101, run: "9001", points: 1 }];
    const report = reportOfPoints([aPoint()], [aPoint({ provenance: aProvenance({ run: "8000" }) })], { departures });
    expect(textsOf(report)).toEqual(["The dashboard has withdrawn run 9001: the points fall back to an older run."]);
  });

  it.each([
    ["deleted", "main deleted the key in PR 5", "| Retired |"],
    ["overlay-ended", "overlay 5 was dropped", "| Removed |"],
  ])("is none where a replacement makes up for a lane that is %s", (cause, reason, label) => {
    const departures = [{ lane: KEY, cause, reason, pr: 5, run: null, points: 1 }];
    const report = reportOf({ after: outputOf([aLane({ key: "heir" })]), departures });
    expect(textsOf(report)).toEqual([]);
    expect(unlinked(report)).toContain(`${label} \`${KEY}\` (${reason}; it came from PR 101, verified by run 9001)`);
  });
});

it("asks about a conflict and a named stale overlay, but not a discovered stale one", () => {
  const refused = (pr, more) => anOverlay(pr, { applied: false, refusal: "no", ...more });
  const overlays = [
    refused(1, { stale: ["a"], discovered: true }),
    refused(2, { stale: ["a"] }),
    ...[3, 4].map((pr) => refused(pr, { lostTo: 9, discovered: true })),
  ];
  const report = reportOf({ overlays });
  expect(textsOf(report)).toEqual([
    expect.stringMatching(/^PR 2 is refused as stale/),
    expect.stringContaining("PR 9 is preferred to PR 3, PR 4."),
  ]);
  expect(unlinked(report)).toContain("| PR 1 | Stale |");
});

describe("what the base's report had already", () => {
  const loser = (pr, lostTo) => anOverlay(pr, { applied: false, refusal: "no", discovered: true, lostTo });
  const hider = (pr) => anOverlay(pr, { hides: [{ lane: `lane${pr}`, concs: [1], run: "9001", pr: 101 }] });
  const setting = (name) => ({ name, values: [], lanes: [KEY] });

  it.each([
    ["a conflict", "overlays", loser(1, 2), loser(3, 4), /PR 3/, /PR 1/],
    ["hidden points", "overlays", hider(1), hider(3), /PR 3/, /PR 1/],
    ["a setting", "newSettings", setting("--old"), setting("--new"), /--new/, /--old/],
    [
      "a held lane",
      "held",
      { lane: "a", reason: "a timeout" },
      { lane: "b", reason: "an outage" },
      /outage/,
      /timeout/,
    ],
  ])("is folded apart from the new: %s", (_, field, old, added, newText, oldText) => {
    const report = reportOf({ report: reportOf({ [field]: [old] }), [field]: [old, added] });
    const [open, folded] = reportSections(report).decisions.split("<summary>1 earlier decision still open");
    expect([newText.test(open), oldText.test(open)]).toEqual([true, false]);
    expect([newText.test(folded), oldText.test(folded)]).toEqual([false, true]);
  });

  it("is new again where a conflict has another winner, but not where a finding's points move", () => {
    const at = (concs, winner) => ({
      overlays: [loser(1, winner)],
      findings: [aFinding(`At concurrency ${concs}: wrong`)],
    });
    const report = reportOf({ report: reportOf(at("1, 2", 2)), ...at("1, 2, 4", 3) });
    expect(decisionsOf(report).map(({ text, isNew }) => [text.slice(0, 9), isNew])).toEqual([
      ["Pull requ", true],
      ["`topology", false],
    ]);
  });
});

describe("performance", () => {
  const curve = (...positions) =>
    positions.map(([p90_intvty, tput_per_gpu], at) =>
      aPoint({
        concs: [at + 1],
        measurements: [{ conc: at + 1, rowId: `${tput_per_gpu}`, metrics: { p90_intvty, tput_per_gpu } }],
      }),
    );
  const before = curve([20, 1000], [100, 200], [50, 100]);

  it("is interpolated along the frontier, inside the range that both sides measured", () => {
    const report = reportOfPoints(before, curve([40, 1200], [200, 400], [50, 100]));
    expect(report.diff.lanes[0].performance).toMatchObject({
      peakThroughput: { before: 1000, after: 1200 },
      bestInteractivity: { before: 100, after: 200 },
      matched: [{ interactivity: 70, before: 500, after: 1050 }],
    });
    expect(textsOf(report)).toEqual([]);
    expect(reportMarkdown(report)).toContain(
      "| 1,000 → 1,200 (+20.0%) | 100 → 200 (+100.0%) | at 70.0: 500 → 1,050 (+110.0%) |",
    );
  });

  it("is summed up with whatever falls", () => {
    expect(reportSections(reportOfPoints(before, curve([20, 2020], [60, 540]))).summary).toContain(
      "throughput +102.0% at its peak and +60.0% to −10.0% at matched interactivity; best interactivity −40.0%",
    );
  });

  it("is not matched where the ranges are apart, and absent where a side is unmeasured", () => {
    expect(reportOfPoints(before, curve([150, 2000])).diff.lanes[0].performance.matched).toEqual([]);
    expect(reportOfPoints(before, [aPoint()]).diff.lanes[0].performance).toBeUndefined();
  });

  it.each([
    [5, ["Performance falls by more than 5%: throughput at 100 tokens/s per user −10.0%."]],
    [10, []],
  ])("is a decision past a threshold of %d percent", (regressionPercent, texts) => {
    const after = curve([20, 1000], [100, 180], [50, 100]);
    expect(textsOf(reportOfPoints(before, after, { regressionPercent }))).toEqual(texts);
  });
});

describe("skips", () => {
  const PASTE = "Add to pipeline/harmless.yaml: `roles.*.turbo: SAY WHY`, `b: SAY WHY`";
  const unknownKey = (lane) => ({
    lane,
    kind: "unrenderable",
    reason: `recipes/${lane}.yaml has the key turbo. ${PASTE}`,
  });
  const first = reportOf({ skipped: [unknownKey("a")] });

  it("are grouped by cause, with their lines to paste intact", () => {
    const markdown = reportMarkdown(reportOf({ skipped: ["a", "b"].map(unknownKey) }));
    expect(markdown).toContain(`**2 lanes** (\`a\`, \`b\`): … has the key turbo. ${PASTE}`);
  });

  it("are a decision only for a cause that the base lacked", () => {
    const skipped = [unknownKey("b"), { lane: "c", kind: "unrenderable", reason: "its engine is unknown" }];
    expect(decisionsOf(reportOf({ report: first, skipped }))).toEqual([
      { text: "A new cause keeps 1 lane off the pages. Its engine is unknown.", lanes: ["c"], isNew: true },
    ]);
    expect(decisionsOf(reportOf({ before: null, after: outputOf([]), skipped }))).toEqual([]);
  });
});

it("tells a finding once, however many points and lanes have it", () => {
  const findings = ["a", "a", "b"].map((lane) => ({ ...aFinding("It is wrong"), lane }));
  const report = reportOf({ checks: [aCheck("topology", findings)] });
  expect(report.findings).toHaveLength(2);
  expect(reportSections(report).findings.match(/^- .*/gm)).toEqual(["- **New:** `a`, `b`: It is wrong."]);
});

it("narrows a report to some lanes", () => {
  const lanes = (image) => ["ours", "theirs"].map((key) => aLane({ key, points: [aPoint({ image })] }));
  const report = reportOf({
    before: outputOf(lanes("v1")),
    after: outputOf(lanes("v2")),
    overlays: [anOverlay(1, { changed: ["ours", "theirs"] }), anOverlay(2, { changed: ["theirs"] })],
    skipped: [{ lane: "theirs", kind: "unrenderable", reason: "no" }],
    newSettings: [{ name: "--x", values: [], lanes: ["theirs"] }],
    findings: [{ ...aFinding("wrong"), lane: "theirs" }],
  });
  const markdown = unlinked(reportForLanes(report, (lane) => lane === "ours"));
  expect(markdown).toMatch(/To decide\n\nNothing.*PR 1 .*`ours`.*`v2`/s);
  expect(markdown).not.toMatch(/theirs|PR 2|--x/);
});
