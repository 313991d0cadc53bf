import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { quoteLiteral } from "../../src/model/shell-quote.ts";
import { buildReport } from "../../src/report/build-report.ts";
import { reportHtml } from "../../src/targets/site/report-html.ts";
import { aFinding, anOverlay, outputOf, reportOf } from "../report/reports.ts";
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
    held: [{ lane: MARKUP, reason: MARKUP }],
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
  return page.$$eval("tr[data-kind]", (all) =>
    all.map(({ cells }) => [...cells].slice(0, 3).map((cell) => cell.textContent)),
  );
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

test("folds the earlier decisions, and lists a moved deployment once", async () => {
  const findings = [aFinding("It is wrong")];
  const [before, after] = [4, 8].map((conc) => outputOf([aLane({ points: [aPoint({ concs: [conc] })] })]));
  const report = reportOf({ before, after, findings, report: reportOf({ findings }) });
  const folder = writeFiles(workspaceWith(after), { "report.html": reportHtml(report, after) });
  const page = await open(pathToFileURL(join(folder, "report.html")).href);
  expect(await page.locator("section:has(.decisions)").innerText()).toMatch(
    /Nothing new.\s+1 earlier decision still open$/,
  );
  expect(await page.locator("[data-kind=points] .note").allTextContents()).toEqual(["Agg TP4 moves from 4 to 8"]);
});

test("fits a phone", async () => {
  const page = await open(reportUrl, PHONE);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});

describe("a retuned lane among many", () => {
  const urls = { report: "", site: "" };

  function tuned(factor) {
    const points = [2, 8].map((conc) => {
      const args = [
        ["--port", "30000"],
        ["--chunk", conc === 8 ? `big${factor}` : "small"],
      ];
      const metrics = { p90_intvty: 400 / conc, tput_per_gpu: 1000 * conc * factor };
      const measurements = [{ conc, rowId: `${factor}${conc}`, metrics }];
      return aPoint({ concs: [conc], measurements, launch: aLaunch({ processes: [aWorker({ args })] }) });
    });
    const others = Array.from({ length: 12 }, (_, at) =>
      aLane({ key: `filler-${at}`, points: [aPoint({ deploymentId: `filler-${at}#0`, image: `v${factor}` })] }),
    );
    const held = aLane({ key: "wren-held", ...(factor > 1 && { held: "The dashboard did not answer." }) });
    const passing = aLane({
      key: `wren-${factor}`,
      hardware: `h${factor}00`,
      points: [aPoint({ concs: [factor * 100] })],
    });
    return anOutput({
      pages: [
        aPage({ lanes: [...others, aLane({ points })] }),
        aPage({ id: "wren", title: "Wren", lanes: [held, passing] }),
      ],
    });
  }

  beforeAll(async () => {
    const output = tuned(2);
    const report = reportOf({ before: tuned(1), after: output, overlays: [anOverlay(7)] });
    const cwd = writeFiles(workspaceWith(output), {
      "output/report.json": JSON.stringify(report),
      "output/report.html": reportHtml(report, output),
    });
    urls.report = pathToFileURL(join(cwd, "output/report.html")).href;
    urls.site = await siteOf(cwd);
  });

  const cardOf = (page) => page.locator('[data-lane="heron-b300-sglang"]');

  test("comes in the order of report.md, with contents", async () => {
    const page = await open(urls.report);
    const contents = page.getByRole("navigation", { name: "Contents" }).getByRole("button");
    expect((await contents.allTextContents()).slice(0, 4)).toEqual([
      "Summary",
      "To decide",
      "Overlays",
      "Before and after",
    ]);
    await contents.nth(3).click();
    expect((await page.locator("#lanes h2").boundingBox()).y).toBeLessThan(40);
  });

  test("shows the changed point's whole command before and after, and both curves", async () => {
    const card = cardOf(await open(urls.report));
    await card.locator("[data-kind=flag]").getByRole("button", { name: "Compare" }).click();
    const [before, after] = await card.locator(".comparison pre").allTextContents();
    expect(before).toMatch(/sglang.launch_server.*--port 30000.*--chunk big1/s);
    expect(after).toMatch(/sglang.launch_server.*--port 30000.*--chunk big2/s);
    expect(await card.locator(".comparison ins").allTextContents()).toEqual([expect.stringContaining("big2")]);
    expect(await card.locator(".performance polyline").count()).toBe(2);
    expect(await card.textContent()).toContain("8,000 → 16,000 (+100.0%)");
  });

  test.each([
    ["See the commands", (page) => page.goBack()],
    ["Open", (page) => page.getByRole("link", { name: "Changes" }).click()],
  ])("%s leads to the changed point, and the way back keeps the place, folds and filters", async (name, goBack) => {
    const page = await open(`${urls.site}#view=changes`);
    await page.getByLabel("Page").selectOption("heron");
    await cardOf(page).locator("summary").click();
    const link = cardOf(page).getByRole("link", { name }).first();
    await link.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    expect(place).toBeGreaterThan(500);
    await link.click();
    await expect.poll(() => selection(page)).toMatchObject({ deployment: "heron-b300-sglang#0", conc: "8" });
    await goBack(page);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(place);
    expect(await page.getByLabel("Page").inputValue()).toBe("heron");
    expect(await cardOf(page).locator("details[open]").count()).toBe(1);
  });

  test("names the point by its shape, and keeps the explorer's selection through a reload", async () => {
    const page = await open(`${urls.site}#view=changes&page=heron`);
    await cardOf(page).getByRole("link", { name: "See the commands" }).first().click();
    await expect.poll(() => page.url()).toContain("lane=heron-b300-sglang&shape=agg-tp4&conc=8");
    expect(await page.textContent("[role=alert]")).toBe("");
    const chosen = await selection(page);
    await page.getByRole("link", { name: "Changes" }).click();
    await page.getByLabel("Page").selectOption("wren");
    await page.reload();
    await page.getByRole("link", { name: "Explorer", exact: true }).click();
    await expect.poll(() => selection(page)).toEqual(chosen);
  });

  test("lists the points of added and removed lanes under Points", async () => {
    const found = await rows(await open(`${urls.report}#kind=points`));
    expect(found.map((cells) => cells.slice(1))).toEqual([
      ["—", "Agg TP4 at 200"],
      ["Agg TP4 at 100", "—"],
    ]);
  });

  test("selects by typing, and keeps a lane when its page is chosen", async () => {
    const page = await open(urls.report);
    const lane = page.getByLabel("Lane", { exact: true });
    await lane.pressSequentially("wren-2");
    expect(await lane.inputValue()).toBe("wren-2");
    await page.getByLabel("Page").selectOption("wren");
    expect(await page.locator(".lane h3").allTextContents()).toEqual(["wren-2"]);
    await page.getByLabel("Page").selectOption("heron");
    expect(await lane.inputValue()).toBe("");
  });

  test("calls a held lane held", async () => {
    const page = await open(urls.report);
    expect(await page.locator("[data-lane=wren-held] .badge").allTextContents()).toEqual(["Held"]);
  });

  test("opens a shared filter link at its result on a phone, with readable menus", async () => {
    const page = await open(`${urls.report}#view=changes&lane=heron-b300-sglang`, PHONE);
    expect((await cardOf(page).boundingBox()).y).toBeLessThan(PHONE.viewport.height / 2);
    expect((await page.getByLabel("Kind").boundingBox()).width).toBeGreaterThan(300);
    await cardOf(page).getByRole("button", { name: "Compare" }).click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });
});
