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
  expect(await (await open(url)).textContent(".masthead")).toContain("invented data");
});
