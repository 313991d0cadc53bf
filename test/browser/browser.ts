import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

/** A name for the loopback address that Chromium does not take for a secure origin. */
export const PLAIN_HOST = "explorer.test";
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function chromiumPath() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM || onPath.find((each) => existsSync(each));
  if (!path) throw new Error("No chromium is on PATH. Install it, or set CHROMIUM to the browser's path.");
  return path;
}

/** Gives `open(url, options)`. A test fails on any console error, crash or request for another file. */
export function useBrowser() {
  let browser: Browser;
  const problems = [];

  beforeAll(async () => {
    const args = [`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND`, "--no-proxy-server"];
    browser = await chromium.launch({ executablePath: chromiumPath(), args });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async function open(url, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1400, height: 1000 }, ...options });
    const page = await context.newPage();
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(`request: ${request.url()}`));
    await page.goto(url);
    return page;
  };
}

export function pick(page, facet, value) {
  return page.locator(`input[name=${facet}][value=${JSON.stringify(value)}]`).check();
}

/** The checked value of every facet. */
export function selection(page) {
  return page.$$eval("input:checked", (inputs) => Object.fromEntries(inputs.map(({ name, value }) => [name, value])));
}

/** What a paste gives, which needs no permission and works on any origin. */
export async function pasted(page) {
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("ControlOrMeta+V");
  return page.$eval("textarea", (area) => {
    area.remove();
    return area.value;
  });
}

/** The middle of the plot's mark for a concurrency. */
export async function centreOf(page, conc) {
  const { x, y, width, height } = await page.getByRole("button", { name: `concurrency ${conc}:` }).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Presses the Copy button of the open tab, and pastes. */
export async function copiedTab(page) {
  await page.locator(".panel-bar").getByRole("button").click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  return pasted(page);
}

/** In pixels from the top of the window. */
export async function topOf(page, selector) {
  return Math.round((await page.locator(selector).boundingBox()).y);
}
