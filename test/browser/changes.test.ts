import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { quoteLiteral } from "../../src/model/shell-quote.ts";
import { buildReport } from "../../src/report/build-report.ts";
import { reportHtml } from "../../src/targets/site/report-html.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../support/builders.ts";
import { writeFiles } from "../support/temp.ts";
import { anOutcome } from "../targets/site/outcome.ts";
import { PHONE, pick, selection, useBrowser } from "./browser.ts";
import { MARKUP, markupLane, siteOf, workspaceWith } from "./invented.ts";

const open = useBrowser();
let reportUrl = "";
let siteUrl = "";

function outputWith({ image, requests, name, lanes }) {
  const launch = aLaunch({ processes: [aWorker({ args: [["--max-running-requests", requests]] })] });
  const heron = aLane({ points: [aPoint({ image, launch })] });
  return anOutput({
    pages: [aPage({ lanes: [heron, ...lanes] }), aPage({ id: "markup", title: "Markup", lanes: [markupLane(name)] })],
  });
}

beforeAll(async () => {
  const added = aLane({ key: "heron-new", points: [aPoint({ deploymentId: "heron-new#0" })] });
  const before = outputWith({ image: "acme/engine:v1-cu13", requests: "8", name: "plain", lanes: [] });
  const output = outputWith({ image: "acme/engine:v2-cu13", requests: "16", name: MARKUP, lanes: [added] });
  const check = { name: "images", description: "Tags exist.", passed: 0, failed: 0, unchecked: [], findings: [] };
  const outcome = anOutcome({
    findings: [{ code: "topology-mismatch", lane: MARKUP, message: MARKUP, fix: MARKUP }],
    checks: [{ ...check, notRun: "The registry was not asked." }],
  });
  const report = buildReport({ base: { label: "the previous sync", output: before }, output, outcome });
  const cwd = writeFiles(workspaceWith(output), {
    "output/report.json": JSON.stringify(report),
    "output/report.html": reportHtml(report, output),
  });
  reportUrl = pathToFileURL(join(cwd, "output/report.html")).href;
  siteUrl = await siteOf(cwd);
});

function rows(page) {
  return page.$$eval("tr[data-kind]", (all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
}

test("shows before and after side by side, with the difference marked", async () => {
  const page = await open(reportUrl);
  expect(await rows(page)).toEqual(
    expect.arrayContaining([
      ["image", "acme/engine:v1-cu13", "acme/engine:v2-cu13"],
      ["--max-running-requests", "8", "16"],
      ["--served-model-name", "plain", quoteLiteral(MARKUP)],
    ]),
  );
  expect(await page.textContent("[data-kind=image] ins")).toBe("v2");
  expect(await page.locator("img").count()).toBe(0);
});

test("opens with what to decide, and never shows a check that did not run as passed", async () => {
  const page = await open(reportUrl);
  expect(await page.textContent(".decisions")).toMatch(/held at its last good data.*topology-mismatch/s);
  expect(await page.textContent("tr:has-text('Tags exist.')")).toMatch(/Not run.*The registry was not asked/);
});

test("filters by page, lane and kind, and the link keeps the filters", async () => {
  const page = await open(reportUrl);
  await page.getByLabel("Page").selectOption("heron");
  expect((await page.locator(".lane h3").allTextContents()).sort()).toEqual(["heron-b300-sglang", "heron-new"]);
  await page.getByLabel("Kind").selectOption("flag");
  expect(await rows(page)).toEqual([["--max-running-requests", "8", "16"]]);
  expect(await rows(await open(page.url()))).toEqual(await rows(page));
  await page.getByLabel("Lane").selectOption("heron-new");
  expect(await page.textContent(".empty")).toBe("No change matches these filters.");
});

test("the site leads from a change to its commands, and keeps the selection across views", async () => {
  const page = await open(siteUrl);
  await pick(page, "model", "markup");
  await page.getByRole("link", { name: "Changes" }).press("Enter");
  expect(await page.textContent("[aria-current]:focus")).toBe("Changes");
  await page.getByRole("link", { name: "Explorer" }).click();
  await expect.poll(() => selection(page)).toMatchObject({ model: "markup" });
  await page.goBack();
  await page.locator(".lane", { hasText: "heron-new" }).getByRole("link", { name: "See the commands" }).click();
  await expect.poll(() => selection(page)).toMatchObject({ deployment: "heron-new#0" });
});

test("fits a phone", async () => {
  const page = await open(reportUrl, PHONE);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});
