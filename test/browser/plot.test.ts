import { beforeAll, describe, expect, test } from "vitest";
import { aLane, aLaunch, aPoint, aProvenance } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { centreOf, PHONE, pick, selection, topOf, useBrowser } from "./browser.ts";
import { inventedOutput, measured, siteOf, siteWithLanes, workspaceWith } from "./invented.ts";

const open = useBrowser();
let cwd = "";
let url = "";
beforeAll(async () => {
  cwd = workspaceWith(inventedOutput());
  url = await siteOf(cwd);
});

async function frontier(page) {
  await page.waitForSelector(".mark");
  return page.$$eval(".mark.optimal", (marks) =>
    marks.map(({ ariaLabel }) => +ariaLabel.match(/concurrency (\d+)/)[1]),
  );
}

test("marks the frontier of the points in scope, which the link keeps", async () => {
  const page = await open(url);
  expect(await frontier(page)).toEqual([128, 64, 4, 1]);
  await page.getByRole("button", { name: "B300", exact: true }).click();
  expect(await frontier(page)).toEqual([16, 4, 1]);
  expect(await frontier(await open(page.url()))).toEqual([16, 4, 1]);
});

test("the mouse previews a point, and a click selects its launch", async () => {
  const page = await open(url);
  await page.mouse.move(...(await centreOf(page, 128)));
  expect(await page.textContent(".readout")).toContain("90,000 tok/s/GPU at 30 tok/s/user");
  expect(await selection(page)).toMatchObject({ conc: "1" });
  await page.mouse.click(...(await centreOf(page, 128)));
  expect(await selection(page)).toMatchObject({ engine: "vllm", hardware: "gb300", conc: "128", router: "dynamo" });
  expect(await page.textContent(".metrics")).toContain("90,000");
});

test("a point leads to the launch that was measured, never to a derived one", async () => {
  const page = await open(url);
  await pick(page, "kv", "hicache");
  await page.mouse.click(...(await centreOf(page, 4)));
  expect(await page.textContent("#status")).toBe("Verified");
  expect(await page.textContent("#command")).toMatch(/--max-running-requests 4$/);
});

test("a tap near a point selects it, and a button leads down to the commands", async () => {
  const page = await open(url, PHONE);
  const [x, y] = await centreOf(page, 4);
  await page.touchscreen.tap(x + 12, y - 12);
  await expect.poll(() => selection(page)).toMatchObject({ conc: "4" });
  await page.getByRole("button", { name: "Commands" }).tap();
  expect(await topOf(page, "#launch")).toBe(8);
});

test("taps on overlapping points take them in turn, and the readout names the launch shown", async () => {
  const at = (conc, x) => aPoint({ concs: [conc], measurements: measured(conc, x, 1000) });
  const page = await open(await siteWithLanes(aLane({ points: [at(1, 200), at(2, 100), at(3, 101)] })), PHONE);
  const [x, y] = await centreOf(page, 2);
  for (const conc of [2, 3, 2]) {
    await page.touchscreen.tap(x - 1, y);
    await expect.poll(() => page.textContent(".launch-heading")).toContain(`Concurrency ${conc} `);
    expect(await page.textContent(".readout b")).toMatch(new RegExp(`concurrency ${conc}$`));
  }
});

// Headless Chromium has no shortcuts of its own, so Back itself is tested apart.
test("Alt+Left is left to the browser, on the plot and on the tabs", async () => {
  const page = await open(url);
  await page.evaluate(() => addEventListener("keydown", (event) => (window.taken = event.defaultPrevented)));
  for (const control of [".mark[aria-pressed=true]", "[role=tab][aria-selected=true]"]) {
    await page.focus(control);
    await page.keyboard.press("Alt+ArrowLeft");
    expect(await page.evaluate(() => window.taken)).toBe(false);
    expect(await page.locator(`${control}:focus`).count()).toBe(1);
  }
});

test("Back leaves the explorer in one step, however many points were chosen", async () => {
  const page = await open("about:blank");
  await page.goto(url);
  for (const conc of [4, 128]) await page.mouse.click(...(await centreOf(page, conc)));
  // Otherwise goBack can take the last click's change of address for its own navigation.
  await page.waitForURL(/conc=128&/);
  await page.goBack();
  expect(page.url()).toBe("about:blank");
  await page.goForward();
  await expect.poll(() => selection(page)).toMatchObject({ conc: "128" });
});

test("a superseded point is marked, and a fault of the figures stands beside them", async () => {
  const text = "The dashboard counts 8 GPUs, and the launch has 4.";
  const doubtful = aPoint({
    concs: [2],
    measurements: measured(2, 50, 2000),
    provenance: aProvenance({ superseded: true }),
    launch: aLaunch({ notes: [{ code: "gpu-count", text }] }),
  });
  const sound = aPoint({ concs: [1], measurements: measured(1, 100, 1000) });
  const page = await open(await siteWithLanes(aLane({ points: [sound, doubtful] })));
  await page.mouse.move(...(await centreOf(page, 2)));
  expect(await page.textContent(".readout")).toContain(`superseded${text}`);
  expect(await page.getAttribute(".mark.superseded", "aria-label")).toContain("concurrency 2:");
  await page.mouse.click(...(await centreOf(page, 2)));
  expect(await page.textContent(".status-line")).toContain("Superseded");
  expect(await page.textContent(".metrics + .callout")).toContain(text);
});

describe("a target", () => {
  async function find(interactivity, gpus) {
    const page = await open(url);
    await page.getByLabel("Least tok/s/user").fill(interactivity);
    await page.getByLabel("Most GPUs").fill(gpus);
    await page.keyboard.press("Enter");
    return page;
  }

  test("selects the point that `show` gives, fades the rest, and stays in the link", async () => {
    const page = await find("50", "");
    expect(await selection(page)).toMatchObject({ hardware: "gb300", conc: "64" });
    const { stdout } = await runCli(["show", "--model", "heron", "--min-interactivity", "50"], { cwd });
    await page.getByRole("tab", { name: "Whole script" }).click();
    expect(stdout).toBe(await page.textContent("#command"));
    const again = await open(page.url());
    expect(await again.textContent(".verdict")).toContain("best point");
    expect(await again.locator(".mark.missed").count()).toBe(2);
  });

  test("looks only among the plotted points", async () => {
    const page = await find("50", "");
    await pick(page, "engine", "sglang");
    await page.click("#scope-engine");
    await page.click("#find-best");
    expect(await selection(page)).toMatchObject({ hardware: "b300", conc: "4" });
  });

  test.each([
    ["500", "", "No point reaches 500 tok/s/user. The most is 200."],
    ["", "1", "No point was measured on at most 1 GPU. The smallest has 4."],
  ])("of %s tok/s/user on %s GPUs says what comes nearest", async (interactivity, gpus, reason) => {
    const page = await find(interactivity, gpus);
    expect(await page.textContent(".verdict")).toBe(reason);
    expect(await selection(page)).toMatchObject({ conc: "1" });
  });
});

test("the plot is one tab stop, within which arrows move and Enter selects", async () => {
  const page = await open(url);
  await page.focus("#find-best");
  for (const key of ["Tab", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  expect(await selection(page)).toMatchObject({ conc: "4" });
  for (const key of ["ArrowUp", "ArrowUp", "Space"]) await page.keyboard.press(key);
  expect(await selection(page)).toMatchObject({ conc: "64" });
  for (const key of ["Home", "Tab"]) await page.keyboard.press(key);
  expect(await page.getAttribute(":focus", "name")).toBe("engine");
});

test("a page without measurements says so, and draws nothing", async () => {
  const page = await open(`${url}#model=wren&deployment=wren-unattributed%230`);
  expect(await page.textContent(".plot-card .empty")).toMatch(/No measured point of Wren.*git alone/);
  expect(await page.locator(".plot").count()).toBe(0);
});
