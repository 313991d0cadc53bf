import pLimit from "p-limit";
import { expect } from "vitest";
import { STATUS_LABELS } from "../../src/model/command-set.ts";
import { runCli } from "../support/cli.ts";
import { selection } from "./browser.ts";

const FACETS = ["model", "engine", "hardware", "checkpoint", "deployment", "conc", "kv", "router"];

/** Clicks through every combination and tab, reopens each link, and holds what is shown against `show`. */
export async function expectSiteToMatchShow(open, url, { cwd, options = [] }) {
  const page = await open(url);
  const views = await walk(page, FACETS);
  const show = async (...args) => (await runCli(["show", ...options, ...args], { cwd })).stdout;
  const sets = (await show("--json")).trim().split("\n").map(JSON.parse);

  const expected = sets.flatMap((set) => set.concs.map((conc) => summaryOf(set, conc)));
  const seen = views.map(({ path, status }) => ({ ...path, deployment: laneAndRow(path)[0], status }));
  expect(seen.map(JSON.stringify).sort()).toEqual(expected.map(JSON.stringify).sort());

  const scripts = pLimit(2).map(views, ({ path }) => {
    const [lane, row] = laneAndRow(path);
    return show("--lane", lane, "--deployment", row, "--conc", path.conc, "--kv", path.kv, "--router", path.router);
  });
  for (const [index, script] of (await scripts).entries()) expectTabsToMatch(views[index].tabs, script);

  for (const { link, path, tabs } of views) {
    await page.goto("about:blank");
    await page.goto(link);
    expect(await selection(page)).toEqual(path);
    expect(await page.textContent("#command")).toBe(tabs.at(-1));
    expect(await page.textContent(".notices")).toBe("");
  }
  return views;
}

function summaryOf({ page, engine, hardware, checkpoint, lane, kv, router, status }, conc) {
  const path = { model: page, engine, hardware, checkpoint, deployment: lane, conc: `${conc}`, kv, router };
  return { ...path, status: STATUS_LABELS[status] };
}

function laneAndRow({ deployment }) {
  return deployment.split(/#(?=\d+$)/);
}

async function walk(page, [facet, ...narrower]) {
  if (!facet) return [await viewOf(page)];
  const options = page.locator(`input[name=${facet}]:enabled`);
  const views = [];
  for (let index = 0; index < (await options.count()); index++) {
    await options.nth(index).check();
    views.push(...(await walk(page, narrower)));
  }
  return views;
}

async function viewOf(page) {
  const tabs = await page.$$eval("[role=tab]", (buttons) =>
    buttons.map(({ id }) => {
      document.getElementById(id).click();
      return document.getElementById("command").textContent;
    }),
  );
  return { path: await selection(page), status: await page.textContent("#status"), tabs, link: page.url() };
}

function expectTabsToMatch(tabs, script) {
  // `show` also lists its own options for the other command sets, which the page has as buttons.
  expect(tabs.at(-1)).toBe(script.replace(/\n# Related command sets.*\n(# {2}.*\n)+$/, ""));
  expect(tabs.length).toBeGreaterThan(1);
  for (const text of tabs.slice(0, -1)) expect(unindented(script)).toContain(`\n${unindented(text)}\n`);
}

function unindented(text) {
  return text.replace(/^ +/gm, "");
}
