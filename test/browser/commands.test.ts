import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { aLane, aLaunch, aPoint } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { copiedTab, pick, useBrowser } from "./browser.ts";
import { inventedOutput, measured, siteOf, siteWithLanes, workspaceWith } from "./invented.ts";

const open = useBrowser();
let cwd = "";
let url = "";
let disagg = "";
beforeAll(async () => {
  cwd = workspaceWith(inventedOutput());
  url = await siteOf(cwd);
  disagg = `${url}#lane=heron-gb300-vllm&conc=128`;
});

/** What an interactive shell prints for a paste, where each program only repeats its arguments. */
function pasteIntoShell(text, env = {}) {
  const folder = tempFolder();
  for (const program of ["python3", "curl"]) {
    writeFiles(folder, { [program]: '#!/bin/sh\necho "started $ETCD_ENDPOINTS $*"\n' });
    chmodSync(join(folder, program), 0o755);
  }
  const options = { input: `${text}\necho alive\n`, cwd: folder, encoding: "utf8", env: { PATH: folder, ...env } };
  return spawnSync("/bin/bash", ["--norc", "-i"], options).stdout;
}

test("the diagram shows each node's processes, ranks and GPUs, and a process opens its tab", async () => {
  const page = await open(disagg);
  const nodes = await page.locator(".node").allInnerTexts();
  expect(nodes.map((text) => text.replace(/\s+/g, " "))).toEqual([
    "Node 0 head · 4 GPUs nginx prefill 0 0 1 2 3",
    "Node 1 4 GPUs prefill 1 0 1 2 3",
    "Node 2 4 GPUs decode 0 · rank 0 0 1 2 3",
    "Node 3 4 GPUs decode 0 · rank 1 0 1 2 3",
  ]);
  await page.getByRole("button", { name: "rank 1" }).click();
  expect(await page.textContent(".panel-bar")).toContain("Run it on node 3.");
  expect(await page.textContent("#command")).toContain("--headless");
  expect(await page.textContent(".install")).toContain("pip install ai-dynamo==9.9");
});

test("a pasted tab starts nothing until its placeholders are set, and the shell lives on", async () => {
  const text = await copiedTab(await open(`${disagg}&tab=prefill-worker`));
  expect(pasteIntoShell(text)).toBe("alive\n");
  expect(pasteIntoShell(text, { ETCD_IP: "127.0.0.1" })).toContain("started http://127.0.0.1:2379");
});

test.each(["worker", "check"])(
  "the copied %s tab of a derived launch starts with its status and image",
  async (tab) => {
    const page = await open(`${url}#model=heron&kv=hicache&tab=${tab}`);
    expect((await copiedTab(page)).split("\n")[0]).toBe(`# Derived — not run · image ${aPoint().image}`);
  },
);

test("hosts fill in the scripts as they do in `show`, and a wrong list gives no script", async () => {
  const page = await open(`${disagg}&tab=launch.sh`);
  await page.getByLabel("Hosts: 4 addresses").pressSequentially("a, b");
  expect(await page.textContent("#tab-panel")).toContain("needs 4 hosts");
  expect(await page.locator("#command, .panel-bar button").count()).toBe(0);
  await page.keyboard.type(" c,d");
  const launch = ["show", "--lane", "heron-gb300-vllm", "--conc", "128"];
  for (const [name, options] of [
    ["Whole script", ["--hosts", "a,b,c,d"]],
    ["Docker", ["--hosts", "a,b,c,d", "--format", "docker"]],
    ["Slurm", ["--format", "slurm"]],
  ]) {
    await page.getByRole("tab", { name }).click();
    expect(await copiedTab(page)).toBe((await runCli([...launch, ...options], { cwd })).stdout);
  }
});

test("a flag in a disclosure is shown as code", async () => {
  const launch = aLaunch({ notes: [{ code: "no-tool-parser", text: "Add `--parser heron` to the workers." }] });
  const page = await open(await siteWithLanes(aLane({ points: [aPoint({ launch })] })));
  expect(await page.textContent(".disclosures code")).toBe("--parser heron");
});

test("Check sends one request, and Measure replays the chosen concurrency beside its figures", async () => {
  const point = aPoint({
    concs: [4, 8],
    measurements: [...measured(4, 90, 1000), ...measured(8, 60, 2000)],
    replay: { cmd: "aiperf profile", args: [["--scenario", "invented"]], env: {}, source: "utils/aiperf" },
  });
  const page = await open(`${await siteWithLanes(aLane({ points: [point] }))}#tab=check`);
  expect(pasteIntoShell(await copiedTab(page))).toMatch(/started .*http:\/\/127.0.0.1:30000\/v1\/chat\/completions/);
  await page.getByRole("tab", { name: "Measure" }).click();
  await pick(page, "conc", "8");
  expect(await page.textContent("#command")).toMatch(/concurrency 8: 2000 tok\/s\/GPU.*CONC:-8.*--scenario invented/s);
});
