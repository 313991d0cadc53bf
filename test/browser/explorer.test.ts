import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { anOutput } from "../support/builders.ts";
import { PHONE, PLAIN_HOST, pasted, pick, selection, useBrowser } from "./browser.ts";
import { inventedOutput, MARKUP, siteOf, workspaceWith } from "./invented.ts";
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
});

test("a link to a launch that is gone says so until the reader chooses", async () => {
  const page = await open(`${url}#model=heron&hardware=b300&conc=999`);
  expect(await page.textContent("[role=alert]")).toContain("Concurrency 999");
  await pick(page, "conc", "4");
  expect(await page.textContent("[role=alert]")).toBe("");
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
    await page.locator(".panel-bar").getByRole("button").click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    expect(await pasted(page)).toBe(await page.textContent("#command"));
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
