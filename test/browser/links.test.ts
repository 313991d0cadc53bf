import { beforeAll, expect, test } from "vitest";
import { aLane, aPoint } from "../support/builders.ts";
import { PHONE, pasted, pick, selection, topOf, useBrowser } from "./browser.ts";
import { inventedOutput, siteOf, siteWithLanes, workspaceWith } from "./invented.ts";

const open = useBrowser();

/** A lane whose rows are these deployments, each at concurrency 4. */
function siteWithRows(...rows) {
  const points = rows.map(([deployment, detail = "no spec"], row) =>
    aPoint({ deploymentId: `agg#${row}`, deployment, detail, concs: [4] }),
  );
  return siteWithLanes(aLane({ key: "agg", points }));
}

let first = "";
let renumbered = "";
beforeAll(async () => {
  [first, renumbered] = await Promise.all([siteWithRows(["Agg TP8"]), siteWithRows(["Agg TP4"], ["Agg TP8"])]);
});

test("a link opens the same deployment after upstream renumbers its rows, or says that it may not", async () => {
  const link = new URL((await open(first)).url()).hash;
  expect(link).toContain("&lane=agg&shape=agg-tp8&conc=4&");
  const page = await open(renumbered + link);
  expect(await page.textContent(".launch-heading h2")).toBe("Agg TP8");
  expect(await page.textContent("[role=alert]")).toBe("");

  const gone = await open((await siteWithRows(["Agg TP4"])) + link);
  expect(await gone.textContent("[role=alert]")).toContain("Not found: Shape agg-tp8");
  const doubled = await open((await siteWithRows(["Agg TP8", "--chunk 1"], ["Agg TP8", "--chunk 2"])) + link);
  expect(await doubled.textContent("[role=alert]")).toContain("several deployments");
});

test("a link tells twins apart", async () => {
  const twins = [
    ["Agg TP8", "--chunk 1"],
    ["Agg TP8", "--chunk 2"],
  ];
  const { hash } = new URL((await open(await siteWithRows(...twins))).url());
  const page = await open((await siteWithRows(...twins.toReversed())) + hash);
  expect(await page.textContent(".launch-heading")).toContain("--chunk 1");
  expect(await page.textContent("[role=alert]")).toBe("");
});

test("a link by row number opens with a notice, and is copied by shape", async () => {
  const page = await open(`${renumbered}#model=heron&deployment=agg%231&conc=4`);
  expect(await selection(page)).toMatchObject({ deployment: "agg#1" });
  expect(await page.textContent("[role=alert]")).toContain("row number");
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => pasted(page)).toContain("&shape=agg-tp8&");
});

test("a link to a launch that is gone says so until the reader chooses", async () => {
  const page = await open(`${await siteOf(workspaceWith(inventedOutput()))}#model=heron&hardware=b300&conc=999`);
  expect(await page.textContent("[role=alert]")).toContain("Concurrency 999");
  await pick(page, "conc", "4");
  expect(await page.textContent("[role=alert]")).toBe("");
});

test("a phone opens a link to a launch at the top of its card, and any other at the top of the page", async () => {
  const page = await open(`${first}#lane=agg&conc=4&tab=launch.sh`, PHONE);
  await expect.poll(() => topOf(page, "#launch")).toBe(8);
  for (const [hash, options] of [["#model=heron", PHONE], ["#lane=agg&conc=4&tab=launch.sh"]]) {
    const other = await open(first + hash, options);
    await other.waitForSelector(".plot-card h2");
    expect(await topOf(other, ".masthead")).toBe(0);
  }
});
