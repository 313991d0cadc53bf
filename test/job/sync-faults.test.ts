import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { TOKEN } from "../support/fake-github.ts";
import { readFiles } from "../support/temp.ts";
import { A, B, published, scene, tuned } from "./scene.ts";

describe("faults", () => {
  const down = [503, "<html>down</html>", { "retry-after": "0" }];

  it.each([
    ["the dashboard", ({ dashboard }) => Object.assign(dashboard, { intercept: () => down })],
    ["GitHub", ({ github }) => Object.assign(github, { intercept: () => down })],
  ])("writes nothing while %s is down", async (_, breakIt) => {
    const all = await scene();
    await all.sync({ overlays: [7] });
    const before = all.files();
    breakIt(all);
    await expect(all.sync()).rejects.toMatchObject({ exitCode: 3 });
    expect(all.files()).toEqual(before);
  });

  it.each([
    ["returns nothing", (route) => (route.startsWith("/benchmarks") ? [200, []] : undefined)],
    [
      "changes shape",
      (route, body) => (route === "/benchmarks" ? [200, body.map(({ conc, ...row }) => row)] : undefined),
    ],
    [
      "is inconsistent",
      (route) => (route === "/workflow-info" ? [200, { runs: [], changelogs: [], runConfigs: [] }] : undefined),
    ],
  ])("keeps every lane and its verification when the dashboard %s", async (_, intercept) => {
    const { sync, dashboard, sets } = await scene();
    await sync();
    const verification = () => sets().map(({ lane, status, provenance }) => [lane, status, provenance.run]);
    const before = verification();
    dashboard.intercept = intercept;
    await sync().catch((error) => expect(error.exitCode).toBe(3));
    expect(verification()).toEqual(before);
  });

  it("holds an overlay's verified lanes while its run cannot be read", async () => {
    const { sync, use, github, statuses } = await scene();
    use();
    await sync({ overlays: [7] });
    github.intercept = ({ url }) => (url.pathname.includes("/actions/") ? down : undefined);
    const { report, needsAttention } = await sync();
    expect([report.held[0].lane, needsAttention, statuses()[0]]).toEqual([A, true, "verified-pr"]);
  });

  it("reads a head that moves during the sync at one commit", async () => {
    const { sync, pull, sets } = await scene();
    const moved = pull(7, { [A]: tuned(64), [B]: {} });
    const { report } = await sync({ overlays: [7] });
    expect([report.overlays[0].head, sets({ lane: A })[0].provenance.commit]).toEqual([moved, moved]);
  });

  it("stops at a mass drop of points, unless forced", async () => {
    const { sync, dashboard, first, files, sets } = await scene();
    await sync();
    const before = files();
    for (const [id, hardware] of [
      [101, "b300"],
      [201, "b200"],
    ]) {
      dashboard.runs.push({ ...published(id, hardware, first, { head: first, pr: 3 }, [4]), date: "2026-11-03" });
    }
    await expect(sync()).rejects.toMatchObject({ exitCode: 4, message: expect.stringContaining("drop 2 of 4") });
    expect(files()).toEqual(before);
    await sync({ force: true });
    expect(sets()).toHaveLength(2);
  });

  it("overwrites attributed data from git alone only when forced", async () => {
    const { sync, statuses, workspace } = await scene();
    await sync();
    await expect(sync({ gitOnly: true })).rejects.toMatchObject({ exitCode: 2 });
    rmSync(`${workspace}/snapshots`, { recursive: true });
    await expect(sync({ gitOnly: true })).rejects.toMatchObject({ exitCode: 2 });
    await sync({ gitOnly: true, force: true });
    expect(statuses()[0]).toBe("unattributed");
  });

  it("needs a token only for overlays, sends it only to GitHub, and stores it nowhere", async () => {
    const { repo, workspace, dashboard, github, use } = await scene();
    use();
    const args = ["sync", "--repo", repo.url, "--dashboard-url", dashboard.url, "--no-images"];
    const run = (more, env) =>
      runCli([...args, ...more], {
        cwd: workspace,
        env: { ...github.env, XDG_CACHE_HOME: `${workspace}/cache`, ...env },
      });
    expect((await run([], { GITHUB_TOKEN: "" })).code).toBe(0);
    expect(await run(["--overlay", "7"], { GITHUB_TOKEN: "" })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("GITHUB_TOKEN"),
    });
    const result = await run(["--overlay", "7"]);
    expect(result.code).toBe(0);
    expect(JSON.stringify([result, readFiles(workspace), dashboard.requests])).not.toContain(TOKEN);
  });
});
