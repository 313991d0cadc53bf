import { expect, test } from "vitest";
import { buildReport } from "../../src/report/build-report.ts";
import { keyFilter } from "../../src/targets/select.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, anOutput, aPage } from "../support/builders.ts";
import { gitRepo } from "../support/git-repo.ts";
import { writeFiles } from "../support/temp.ts";
import { exported, fullPoint, HERON, heronOutput, laneOf, outputWith } from "./sglang-cookbook/fixtures.ts";
import { setUp } from "./sglang-cookbook/set-up.ts";

const OWN = "heron-b300-sglang";
const OTHER = "heron-fp4-b200-vllm";

function anOverlay(pr, lane, fields = {}) {
  const lists = { added: [], changed: [lane], retired: [], stale: [], alreadyOnMain: [], wouldUndo: [], remarks: [] };
  const hides = [{ lane, concs: [64], run: `${pr}00`, pr: 1 }];
  return { pr, head: "c".repeat(40), state: "open", applied: true, pages: ["heron"], ...lists, hides, ...fields };
}

/** A workspace with a lane for each of two docs, and a clone of the cookbook that holds an older page. */
function setUpBoth() {
  const args = [["--page-size", "64"], ["--invented-flag"]];
  const output = outputWith(laneOf(OWN, [fullPoint(4, { args })]), aLane({ key: OTHER, engine: "vllm" }));
  const repo = gitRepo();
  repo.commit({ [HERON]: exported(heronOutput()).text });
  const fixture = setUp();
  repo.git("clone", repo.dir, fixture.to);
  async function bodyWith(checks) {
    const use = { run: "77", attempt: 1, commit: "d".repeat(40), comment: "5", headMoved: false };
    const outcome = {
      gitOnly: false,
      overlays: [anOverlay(7, OWN, { use, remarks: [`It also changes ${OTHER}.`] }), anOverlay(8, OTHER)],
      skipped: ["ibis-fp8-h200-dynamo-sglang", "ibis-fp8-mi300x-sglang", "ibis-fp8-h200-trt"].map((lane) => ({
        lane,
        kind: "unrenderable",
        reason: "invented",
      })),
      newSettings: [{ name: "--invented-flag", values: [], lanes: [OTHER, OWN] }],
      findings: [OWN, OTHER].map((lane) => ({ code: "invented", lane, message: "Odd", fix: "" })),
      ...{ held: [], unmeasuredPoints: [], departures: [], remarks: [], checks },
    };
    writeFiles(fixture.workspace.root, {
      "output/report.json": JSON.stringify(buildReport({ base: { label: "nothing" }, output, outcome })),
      "pipeline/settings.yaml": "rules: [{ id: pages, action: keep, match: --page-size, explanation: Tokens a page. }]",
    });
    await fixture.run(output);
    return fixture.record().body;
  }
  return { ...fixture, bodyWith };
}

test("a target's body is the whole pull request, and names no lane of other docs", async () => {
  const { bodyWith, record } = setUpBoth();
  const body = await bodyWith([]);
  expect(body.match(/(?<=^### ).*/gm)).toEqual(
    expect.arrayContaining([
      ...["Summary", "To decide", "Overlays", "Verified points that an overlay hides", "Not mirrored, held or frozen"],
      ...["Findings", "Validation", "New settings", "Deep links", "Changed lanes"],
    ]),
  );
  expect(body).toMatch(/pull\/7\).*runs\/77.*dddddddd/);
  expect(body).toMatch(/`--invented-flag` \| No rule knows.*\n.*`--page-size` \| Tokens a page\./);
  expect(body).toContain("ibis-fp8-h200-dynamo-sglang");
  expect(body).not.toMatch(/vllm|pull\/8|mi300x|h200-trt|New:|\| rules \|/);
  expect(record().changedLanes).toEqual([OWN]);
});

test("exporting again brings a later check into the body, without the other docs' part of it", async () => {
  const { bodyWith } = setUpBoth();
  expect(await bodyWith([])).toContain("flags: A sync does not run it");
  const unchecked = [OWN, OTHER].map((subject) => ({ subject, reason: "no source" }));
  const body = await bodyWith([{ name: "flags", description: "", passed: 3, failed: 0, unchecked, findings: [] }]);
  expect(body).toMatch(/\| flags \| 3 \| 0 \| 1 \|.*may include lanes of other docs: flags\./s);
  expect(body).not.toContain(OTHER);
});

test("every packaged rule explains itself", () => {
  const unexplained = loadPipeline().settings.rules.filter(({ explanation, note }) => !explanation && !note);
  expect(unexplained.map(({ id }) => id)).toEqual([]);
});

test.each([
  ["ibis-fp4-gb300-dynamo-sglang-agentic", true],
  ["ibis-fp4-mi355x-sglang-disagg", false],
  ["ibis-fp4-b200-dynamo-vllm", false],
  ["unheard-of", true],
])("the cookbook takes the absent lane %s: %s", (key, isTaken) => {
  expect(keyFilter(anOutput({ pages: [aPage()] }), loadPipeline(), "sglang-cookbook")(key)).toBe(isTaken);
});
