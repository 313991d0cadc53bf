import { beforeAll, expect, test } from "vitest";
import { PHONE, pick, selection, useBrowser } from "./browser.ts";
import { inventedOutput, siteOf, workspaceWith } from "./invented.ts";

const open = useBrowser();
let url = "";
beforeAll(async () => {
  url = await siteOf(workspaceWith(inventedOutput()));
});

async function centreOf(page, conc) {
  const { x, y, width, height } = await page.getByRole("button", { name: `concurrency ${conc}:` }).boundingBox();
  return [x + width / 2, y + height / 2];
}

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
  expect((await page.locator("#status").boundingBox()).y).toBeLessThan(PHONE.viewport.height / 2);
});

test("the plot is one tab stop, within which arrows move and Enter selects", async () => {
  const page = await open(url);
  await page.focus("#scope-engine");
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
