import { expect, test } from "vitest";
import { buildReport } from "../../../src/report/build-report.ts";
import { reportHtml } from "../../../src/targets/site/report-html.ts";
import { anOutput } from "../../support/builders.ts";
import { anOutcome } from "./outcome.ts";

function pageWith(remarks) {
  const output = anOutput();
  return reportHtml(buildReport({ base: { label: "HEAD", output }, output, outcome: anOutcome({ remarks }) }), output);
}

test("is the same each time, and carries the report but no command", () => {
  expect(pageWith(["A remark."])).toBe(pageWith(["A remark."]));
  expect(pageWith(["A remark."])).toContain("A remark.");
  expect(pageWith([])).not.toContain("sglang.launch_server");
});

test("upstream text adds no markup", () => {
  const brackets = (text) => text.split("<").length;
  expect(brackets(pageWith(["</script><!-- <img src=x>"]))).toBe(brackets(pageWith([])));
});

test("its policy admits only its own script and style", () => {
  expect(pageWith([])).toMatch(/content="default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/);
});
