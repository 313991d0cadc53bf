import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { aLane, anOutput, aPoint } from "../support/builders.ts";
import { copiedTab, PHONE, PLAIN_HOST, pasted, pick, selection, useBrowser } from "./browser.ts";
import { inventedOutput, MARKUP, siteOf, siteWithLanes, workspaceWith } from "./invented.ts";
import { expectSiteToMatchShow } from "./walk.ts";

const open = useBrowser();
let cwd = "";
let url = "";
beforeAll(async () => {
  cwd = workspaceWith(inventedOutput());
  url = await siteOf(cwd);
});

test("every combination shows the commands of `show`, and its link restores it", async () => {
  expect(await expectSiteToMatchShow(open, url, { cwd })).toHaveLength(16);
});

describe("status", () => {
  test.each([
    ["wren-unattributed", ["Unattributed"], ["Recipe"]],
    ["wren-in-progress", ["In progress", "No /use comment."], ["PR 77", "Recipe"]],
    ["wren-verified-pr", ["Verified in an open pull request"], ["Run", "PR 78", "/use comment", "Recipe"]],
    ["wren-verified", ["Held", "The dashboard did not answer."], ["Run", "PR 101", "Recipe"]],
  ])("%s says so, with its evidence", async (lane, texts, links) => {
    const page = await open(`${url}#model=wren&deployment=${lane}%230`);
    for (const text of texts) expect(await page.textContent("#launch")).toContain(text);
    expect(await page.locator(".evidence a").allTextContents()).toEqual([...links, "11111111"]);
  });

  test("a derived command set names its donor, and claims no measurement", async () => {
    const page = await open(url);
    expect(await page.textContent(".metrics")).toContain("4,000");
    expect(await page.textContent(".disclosures")).toContain("acceptance length of 2.5");
    await pick(page, "kv", "hicache");
    expect(await page.textContent("#status")).toBe("Derived — not run");
    expect(await page.textContent(".disclosures")).toContain("heron-donor");
    expect(await page.locator(".metrics").count()).toBe(0);
    await expect.poll(() => page.textContent(".readout")).toContain("not measured");
  });

  test("an unavailable tier cannot be chosen, and says why", async () => {
    const page = await open(url);
    expect(await page.isDisabled("input[value=mooncake]")).toBe(true);
    expect(await page.innerText(".facet-kv")).toContain("The image lacks the external linker.");
  });

  test("a reason that is for the maintainer is folded away", async () => {
    const unavailable = [{ kv: "mooncake", reason: "The donor's commit is gone.", audience: "maintainer" }];
    const page = await open(await siteWithLanes(aLane({ points: [aPoint({ unavailable })] })));
    expect(await page.innerText(".reason")).toContain("no measured launch to take its settings from");
    expect(await page.innerText(".reason")).not.toContain("commit");
    await page.click(".reason summary");
    expect(await page.innerText(".reason")).toContain("commit is gone");
  });
});

test.each([
  ["unattributed", "submitted with HiCache", "No run was looked up"],
  ["in-progress", "submitted with HiCache", "Not measured yet"],
  ["verified", "measured with HiCache", "It ran, but"],
])("the words about a %s twin without figures agree with its badge", async (status, detail, why) => {
  const points = [aPoint({ status, detail: "measured with HiCache", measurements: [] })];
  const page = await open(`${await siteWithLanes(aLane({ points }))}#tab=launch.sh`);
  for (const part of [".picker", ".launch-heading", "#command"]) expect(await page.textContent(part)).toContain(detail);
  expect(await page.textContent(".launch-summary")).toContain(why);
});

test.each([
  ["deployment", "b300-small#1", { conc: "32" }],
  ["hardware", "gb300", { conc: "48", checkpoint: "acme/Small" }],
  ["hardware", "mi355x", { conc: "24", checkpoint: "other/Small" }],
])("%s %s keeps the checkpoint or its precision, at the nearest concurrency", async (facet, value, expected) => {
  const lane = (hardware, checkpoint, ...deployments) => {
    const precision = checkpoint.split("/")[1].toLowerCase();
    const key = `${hardware}-${precision}`;
    const points = deployments.map((concs, row) =>
      aPoint({ deploymentId: `${key}#${row}`, deployment: `Agg TP${row + 1}`, checkpoint, concs }),
    );
    return aLane({ key, hardware, precision, points });
  };
  const site = await siteWithLanes(
    lane("b300", "acme/Small", [1, 40], [1, 32, 64]),
    lane("gb300", "acme/Large", [1, 40]),
    lane("gb300", "acme/Small", [1, 8], [48, 96]),
    lane("mi355x", "other/Large", [40]),
    lane("mi355x", "other/Small", [1, 24]),
  );
  const page = await open(`${site}#hardware=b300&conc=40`);
  await pick(page, facet, value);
  expect(await selection(page)).toMatchObject(expected);
});

test("the keyboard moves through options and tabs without losing its place", async () => {
  const page = await open(url);
  await page.focus("input[name=conc]:checked");
  for (const key of ["ArrowRight", "ArrowRight", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  expect(await selection(page)).toMatchObject({ conc: "16", kv: "hicache" });

  await pick(page, "engine", "vllm");
  await page.focus("[role=tab][aria-selected=true]");
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  expect(await page.textContent(":focus")).toBe("decode other nodes");
  expect(await page.textContent("#command")).toContain("--headless");
});

test("markup and shell metacharacters stay text", async () => {
  const page = await open(`${url}#model=markup`);
  await page.waitForSelector(".mark");
  for (const part of [".models", ".picker", ".readout", ".launch-heading", ".disclosures", ".removals"]) {
    expect(await page.textContent(part)).toContain(MARKUP);
  }
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.textContent("#command")).not.toContain("\u202e");
  const addresses = await page.$$eval("a[href]", (links) => links.map(({ href }) => href));
  expect(addresses.filter((href) => !href.startsWith("https://github.com/acme/bench/"))).toEqual([]);
});

describe("copying", () => {
  async function expectCopies(page) {
    expect(await copiedTab(page)).toBe(await page.textContent("#command"));
    await page.getByRole("button", { name: "Copy link" }).click();
    await expect.poll(() => pasted(page)).toBe(page.url());
  }

  test("works from a file", async () => {
    await expectCopies(await open(`${url}#model=markup`));
  });

  test("works over plain HTTP, below a path as on GitHub Pages", async () => {
    const server = createServer((_, response) => response.end(readFileSync(new URL(url))));
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => void server.close());
    const page = await open(`http://${PLAIN_HOST}:${server.address().port}/project/#model=markup`);
    expect(await page.evaluate(() => navigator.clipboard)).toBeUndefined();
    await expectCopies(page);
  });
});

test.each(["model=heron&engine=vllm", "model=markup", "model=wren"])("%s fits a phone", async (address) => {
  const page = await open(`${url}#${address}`, PHONE);
  await page.waitForSelector(".plot-card h2");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});

test("follows the system's light or dark scheme", async () => {
  const page = await open(url, { colorScheme: "light" });
  const redOfGround = () => page.$eval("body", (body) => +getComputedStyle(body).backgroundColor.match(/\d+/)[0]);
  expect(await redOfGround()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await redOfGround()).toBeLessThan(50);
});

test("an output without launches says so", async () => {
  const page = await open(await siteOf(workspaceWith(anOutput({ pages: [] }))));
  expect(await page.textContent("main")).toContain("No launch is mirrored");
});
