import { join } from "node:path";
import { expect } from "vitest";
import { show } from "../../src/cli/show/show.ts";
import { STATUS_LABELS } from "../../src/model/command-set.ts";
import { runCli } from "../support/cli.ts";

const FACETS = ["model", "engine", "hardware", "checkpoint", "deployment", "conc", "kv", "router"];

/** Clicks through every combination and tab, reopens each link, and holds what is shown against `show`. */
export async function expectSiteToMatchShow(open, url, { cwd, options = [] }) {
  const page = await open(url);
  const views = await page.evaluate(walk, FACETS);
  const { stdout } = await runCli(["show", ...options, "--json"], { cwd });
  const sets = stdout.trim().split("\n").map(JSON.parse);

  const expected = sets.flatMap((set) => set.concs.map((conc) => summaryOf(set, conc)));
  const seen = views.map(({ path, status }) => ({ ...path, deployment: laneAndRow(path)[0], status }));
  expect(seen.map(JSON.stringify).sort()).toEqual(expected.map(JSON.stringify).sort());

  const example = options.includes("--example");
  const workspace = { root: cwd, outputDir: join(cwd, "output", example ? "example" : ""), example };
  for (const [index, { link, path, tabs }] of views.entries()) {
    const [lane, deployment] = laneAndRow(path);
    const filters = { lane, deployment, conc: Number(path.conc), kv: path.kv, router: path.router };
    expectTabsToMatch(tabs, await show(workspace, filters));
    for (const format of ["docker", "slurm"]) {
      const script = await show(workspace, { ...filters, format }).then(withoutRelated, () => undefined);
      expect(tabs[`${format}.sh`]).toBe(script);
    }
    // Another query makes the browser load the page afresh, where another fragment would not.
    await page.goto(link.replace("#", `?${index}#`));
    expect(await page.evaluate(restoredView)).toEqual({ path, command: tabs["slurm.sh"], notices: "" });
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

/** Runs in the page, since a round trip for each of some thousand clicks takes minutes. */
function walk(facets) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (id) => document.getElementById(id)?.textContent;
  function viewsBelow([facet, ...narrower]) {
    if (!facet) return [currentView()];
    const options = () => all(`input[name=${facet}]:enabled`);
    return options().flatMap((_, index) => {
      const option = options()[index];
      if (!option.checkVisibility()) throw new Error(`The ${facet} ${option.value} is hidden.`);
      option.click();
      return viewsBelow(narrower);
    });
  }
  function currentView() {
    const tabs = all("[role=tab]").map(({ id }) => {
      document.getElementById(id).click();
      return [id.replace("tab-", ""), text("command")];
    });
    const path = Object.fromEntries(all("input:checked").map(({ name, value }) => [name, value]));
    return { path, status: text("status"), tabs: Object.fromEntries(tabs), link: location.href };
  }
  return viewsBelow(facets);
}

function restoredView() {
  const checked = [...document.querySelectorAll("input:checked")].map(({ name, value }) => [name, value]);
  const [command, notices] = ["#command", ".notices"].map((part) => document.querySelector(part).textContent);
  return { path: Object.fromEntries(checked), command, notices };
}

/** `show` also lists its own options for the other command sets, which the page has as buttons. */
function withoutRelated(script) {
  return script.replace(/\n# Related command sets.*\n(# {2}.*\n)+/, "");
}

function expectTabsToMatch(tabs, script) {
  expect(tabs["launch.sh"]).toBe(withoutRelated(script));
  const steps = Object.entries(tabs).filter(([id]) => !/^(check|replay)$|\.sh$/.test(id));
  expect(steps.length).toBeGreaterThan(0);
  for (const [, text] of steps) {
    // A tab adds a first line and a subshell, and the script may install between the checks and the command.
    const [, checks = "", command] = text.match(/^#.*\n(?:\(\n((?:: "\$\{.*\n)+))?([\s\S]*?)(?:\n\))?$/);
    for (const part of [checks, `${command}\n`]) expect(unindented(script)).toContain(`\n${unindented(part)}`);
  }
}

function unindented(text) {
  return text.replace(/^ +/gm, "");
}
