import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { reportSchema } from "../../src/model/report.ts";
import { withCheckResults } from "../../src/report/build-report.ts";
import { decisionsOf } from "../../src/report/decisions.ts";
import { reportMarkdown, reportSections } from "../../src/report/markdown.ts";
import { code, escapeText, table } from "../../src/report/markdown-text.ts";
import { aLane, aLaunch, aPoint, aProvenance, aWorker, COMMIT } from "../support/builders.ts";
import { aCheck, aFinding, anOverlay, outputOf, reportOf } from "./reports.ts";

const REPO = "https://github.com/acme/bench";

describe("findings", () => {
  const first = reportOf({
    findings: [aFinding("stage")],
    checks: [aCheck("topology", [aFinding("old at abcdef12")])],
  });

  it("are new only if the base lacked them, whatever commit they name", () => {
    const next = reportOf({
      report: first,
      checks: [aCheck("topology", [aFinding("old at 12345678"), aFinding("other")])],
    });
    expect(next.findings.map((finding) => finding.new)).toEqual([false, true]);
    expect(decisionsOf(next).map(({ isNew }) => isNew)).toEqual([true, false]);
  });

  it("follow fresh check results", () => {
    const report = withCheckResults(first, [aCheck("topology"), aCheck("images", [aFinding("pruned")])]);
    expect(report.checks.map(({ name }) => name)).toEqual(["topology", "images"]);
    expect(report.findings.map(({ message, check }) => [message, check])).toEqual([
      ["stage", undefined],
      ["pruned", "images"],
    ]);
  });

  it("treat a held lane and a refusal likewise", () => {
    const news = {
      after: outputOf([aLane({ held: "down" })]),
      overlays: [anOverlay(5, { applied: false, refusal: "stale" })],
    };
    const newness = (report) => decisionsOf(report).map(({ isNew }) => isNew);
    expect(newness(reportOf(news))).toEqual([true, true]);
    expect(newness(reportOf({ ...news, report: reportOf(news) }))).toEqual([false, false]);
  });
});

function fullReport(text) {
  const point = (value, concs) =>
    aPoint({
      concs,
      image: value,
      deployment: text,
      launch: aLaunch({ processes: [aWorker({ name: text, args: [[text, value]] })] }),
    });
  return reportOf({
    before: outputOf([aLane({ key: text, points: [point("1", [4])] }), aLane({ key: "old" })]),
    after: outputOf(
      [aLane({ key: text, held: text, points: [point(text, [4]), point(text, [8])] }), aLane({ key: "new" })],
      { title: text, frozen: text },
    ),
    overlays: [
      anOverlay(1, { title: text, remarks: [text], hides: [{ lane: text, concs: [4, 8], run: "77", pr: 9 }] }),
      anOverlay(2, { use: { run: "88", attempt: 2, commit: COMMIT, comment: "5", headMoved: true } }),
      anOverlay(3, { applied: false, refusal: text, wouldUndo: [{ lane: text, changes: [text] }] }),
      anOverlay(4, { applied: false, ended: true, state: "merged" }),
    ],
    skipped: [{ lane: text, kind: "unmeasured", reason: text }],
    newSettings: [{ name: text, values: [text], lanes: [text] }],
    findings: [{ code: text, lane: text, message: text, fix: text }],
    checks: [
      aCheck("topology", [], { unchecked: [{ subject: text, reason: text }] }),
      aCheck("images", [], { notRun: text }),
    ],
    remarks: [text],
  });
}

it("opens with the summary, the decisions and the overlays, and gives every part with full links", () => {
  const markdown = reportMarkdown(fullReport("plain"));
  expect(markdown.match(/(?<=^### ).*/gm)).toEqual([
    "Summary",
    "To decide",
    "Overlays",
    "Pin",
    "Changed lanes",
    "Replaced lanes",
    "Pages",
    "Verified points that an overlay hides",
    "New settings",
    "Not mirrored, held or frozen",
    "Findings",
    "Validation",
    "What stale overlays would undo",
  ]);
  for (const text of [
    `[PR 3](${REPO}/pull/3) is refused`,
    `[PR 4](${REPO}/pull/4) | Merged`,
    "hides main's verified points at 2 concurrencies",
    `${REPO}/actions/runs/77`,
    `${REPO}/actions/runs/88/attempts/2`,
    "the head has moved on",
    "**3** (was 2)",
    "**Not run**\n\n- images: plain",
  ]) {
    expect(markdown).toContain(text);
  }
});

it.each([
  "@EVIL #12 GH-3 a/b#4 https://EVIL.example www.EVIL.example",
  "<img src=x onerror=EVIL> </details> <!-- &commat;",
  "[a](EVIL) ![b](c) **d** a|b\\|c",
  "`` ` @EVIL\n\n# h\n<b>`x`@EVIL`",
])("keeps %j inert", (text) => {
  const prose = reportMarkdown(fullReport(text))
    .replace(/\\[^\n]|(`+)(?!`).*?(?<!`)\1(?!`)/g, "")
    .replace(
      /\[[^\]]*\]\(https:\/\/github\.com\/acme\/bench\/[^)]*\)|<br>|<details><summary>[\w ,]*<\/summary>|^<\/details>$/gm,
      "",
    );
  expect(prose).not.toMatch(/[@<`[\]]|#\d|GH-\d|:\/\/|www\.|&commat|^# |\*\*d/m);
});

it.each([
  [escapeText("- use `a b`, --flag or A_B (@x)."), "\\- use `a b`, `--flag` or `A_B` (`@x`)."],
  [escapeText("1. a*b <i>"), "1\\. a\\*b &lt;i&gt;"],
  [code("a`b\n"), "`` a`b\\n ``"],
  [table(["A", "B"], [[code("a|b"), ""]]), "| A |\n| --- |\n| `a\\|b` |"],
])("writes %j", (actual, expected) => {
  expect(actual).toBe(expected);
});

it("folds a first sync's lanes, and states one change to many lanes once", () => {
  const lanes = (image) =>
    Array.from({ length: 20 }, (_, index) => aLane({ key: `lane${index}`, points: [aPoint({ image })] }));
  expect(reportMarkdown(reportOf({ before: null, after: outputOf(lanes("v1")) }))).toContain(
    "<summary>20 lanes</summary>",
  );
  expect(
    reportMarkdown(reportOf({ before: outputOf(lanes("v1")), after: outputOf(lanes("v2")) })).match(/`v2`/g),
  ).toHaveLength(1);
});

it("sums up many new lanes in one line, apart from the unmeasured ones", () => {
  const laneOf = (pr, status) =>
    aLane({ key: `lane${pr}`, hardware: `h${pr}`, points: [aPoint({ status, provenance: aProvenance({ pr }) })] });
  const added = [...[1, 2, 3].map((pr) => laneOf(pr, "verified")), laneOf(4, "in-progress")];
  const { summary } = reportSections(reportOf({ after: outputOf([aLane(), ...added]) }));
  expect(summary.replace(/\[([^\]]*)\]\(https[^)]*\)/g, "$1").match(/^- .*/gm)).toEqual([
    "- **3 lanes**: new, with 3 points: Heron H1 SGLang (PR 1), Heron H2 SGLang (PR 2), Heron H3 SGLang (PR 3).",
    "- **Heron H4 SGLang** (PR 4, not yet measured): new, with 1 point.",
  ]);
});

it("folds the discovered overlays that change nothing, and does not say that one adds a skipped lane", () => {
  const overlays = [
    anOverlay(1, { discovered: true, changed: [aLane().key] }),
    anOverlay(2, { discovered: true, changed: [], added: ["broken"] }),
  ];
  const after = outputOf([aLane({ points: [aPoint({ image: "new" })] })]);
  const skipped = [{ lane: "broken", kind: "unrenderable", reason: "no" }];
  expect(reportSections(reportOf({ after, overlays, skipped })).overlays).toMatch(
    /PR 1.*<summary>1 discovered pull request with no change.*PR 2.*\| not mirrored: `broken` \|/s,
  );
});

it("says below its title when the data is invented", () => {
  const report = reportOf({ after: outputOf([aLane()]) });
  expect(reportMarkdown({ ...report, example: true })).toMatch(/^## .*\n\n> \*\*Invented data/);
  expect(reportMarkdown(report)).not.toContain("Invented data");
});

it("shows a change of status beside the changes to the commands", () => {
  const after = outputOf([aLane({ points: [aPoint({ image: "new", status: "in-progress" })] })]);
  expect(reportMarkdown(reportOf({ after }))).toMatch(/\| status \| `verified` \| `in-progress` .*\n\| image /);
});

it("renders a report of the last release", () => {
  const stored = readFileSync("test/released/0.1.0/workspace/output/report.json", "utf8");
  const report = reportSchema.parse(JSON.parse(stored));
  const markdown = reportMarkdown(report);
  expect(report.diff.lanes.length).toBeGreaterThan(0);
  for (const { lane } of report.diff.lanes) expect(markdown).toContain(lane);
  expect(markdown).not.toMatch(/undefined|NaN|\): \.|\*\*: \./);
});
