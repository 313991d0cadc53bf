import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/temp.ts";
import { A, scene } from "./scene.ts";

describe("the workspace's own files", () => {
  it("an edited page is no source for a held lane", async () => {
    const { sync, workspace, dashboard, flag } = await scene();
    await sync();
    const page = `${workspace}/output/v1/heron.json`;
    writeFileSync(page, readFileSync(page, "utf8").replace('"--page-size": "16"', '"--page-size": "999"'));
    expect(flag(A, "--page-size")).toBe("999");
    dashboard.runs = [];
    const { report, warnings } = await sync();
    expect([flag(A, "--page-size"), report.held.length, warnings]).toEqual([
      "16",
      2,
      [expect.stringContaining("edited")],
    ]);
  });

  it("the output of another sync is no source for a held lane", async () => {
    const { sync, use, workspace, files, dashboard, statuses, flag } = await scene();
    use();
    await sync({ overlays: [7] });
    const overlaid = files("output");
    await sync({ dropOverlays: [7] });
    writeFiles(`${workspace}/output`, overlaid);
    dashboard.runs = [];
    await sync();
    expect([statuses()[0], flag(A, "--page-size")]).toEqual(["verified", "16"]);
  });

  it("CRLF line ends are no change", async () => {
    const { sync, workspace, files } = await scene();
    await sync();
    writeFiles(
      workspace,
      Object.fromEntries(Object.entries(files()).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")])),
    );
    expect(await sync()).toMatchObject({ written: [], warnings: [] });
  });
});
