import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/temp.ts";
import { useBrowser } from "./browser.ts";
import { siteOf } from "./invented.ts";
import { expectSiteToMatchShow } from "./walk.ts";

const open = useBrowser();

test("every combination of the example shows the commands of `show`", { timeout: 900_000 }, async () => {
  const cwd = tempFolder();
  const sync = await runCli(["sync", "--example", "--overlay", "4673"], { cwd });
  expect(sync.code, sync.stderr).toBeLessThanOrEqual(1);
  const url = await siteOf(cwd, "--example");

  const views = await expectSiteToMatchShow(open, url, { cwd, options: ["--example"] });
  expect(views.map(({ status }) => status.split(" ")[0])).toEqual(
    expect.arrayContaining(["Verified", "In", "Derived"]),
  );
  const page = await open(url);
  expect(await page.textContent(".masthead")).toContain("invented data");
  expect(await page.textContent(".legend")).toMatch(/Not drawn: \d+ points without metrics/);

  const report = await open(pathToFileURL(join(cwd, "output/example/report.html")).href);
  expect(await report.textContent(".masthead")).toContain("invented data");
  expect(await report.textContent(".decisions")).toContain("PR 4673");
});
