import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI, cliEnv, runCli } from "../support/cli.ts";
import { loopback } from "../support/loopback.ts";
import { readFiles, tempFolder } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

const [A, B] = ["heron-b300", "ibis-b200"];
const CHANGED = { [A]: { args: { "page-size": 32 } }, [B]: {} };

describe("damaged output", () => {
  it.each([
    ["v1/heron.json", "{"],
    ["v1/heron.json", null],
    ["v1/index.json", "<<<<<<< HEAD\n"],
    ["report.json", "{"],
    ["report.md", null],
    ["report.md", "junk"],
    ["report.html", ""],
    ["v1/stray.json", "{}"],
  ])("is rebuilt when %s becomes %j", async (path, text) => {
    const { sync, files, workspace } = upstreamWith({ [A]: {}, [B]: {} });
    await sync();
    const before = [files("output/v1"), files("snapshots")];
    if (text === null) rmSync(`${workspace}/output/${path}`);
    else writeFileSync(`${workspace}/output/${path}`, text);
    const { written, warnings } = await sync();
    expect(written).toContain(`output/${path}`);
    expect(warnings).toEqual(/md$|html$|stray/.test(path) ? [] : [expect.stringContaining(path)]);
    expect([files("output/v1"), files("snapshots")]).toEqual(before);
  });

  it("costs only its own lane where a held lane's commit is gone too", async () => {
    const { sync, workspace } = upstreamWith({ [A]: {}, [B]: {} });
    await sync();
    rmSync(`${workspace}/output`, { recursive: true });
    const rewritten = upstreamWith({ [A]: { recipe: "[" }, [B]: {} });
    const { report } = await sync({ repo: rewritten.repo.dir });
    expect(report.skipped).toMatchObject([{ lane: A }]);
  });
});

it("freezes a lane once, though it was held against an overlay", async () => {
  const { sync, pull, main, sets } = upstreamWith({ [A]: {}, [B]: {} });
  await sync();
  pull(7, { [A]: {}, [B]: { recipe: "[" } });
  await sync({ overlays: [7] });
  main({ [A]: {} });
  await sync({ dropOverlays: [7] });
  expect(sets({ lane: B })).toHaveLength(2);
});

describe("the command", () => {
  /** A synced workspace, an upstream that has changed since, and what the next sync must give. */
  async function scene() {
    const upstream = upstreamWith({ [A]: {}, [B]: {} });
    await upstream.sync();
    upstream.main(CHANGED);
    const copy = tempFolder();
    cpSync(upstream.workspace, copy, { recursive: true });
    await upstream.sync({ workspace: copy });
    const [cwd, env] = [upstream.workspace, { XDG_CACHE_HOME: tempFolder() }];
    const args = ["sync", "--repo", upstream.repo.url, "--no-images"];
    const run = (...more) => runCli([...args, ...more], { cwd, env });
    return { ...upstream, args, env, run, expected: readFiles(copy) };
  }

  it("stops while another sync runs, and takes over once that one is killed", async () => {
    const { args, env, run, workspace, files, expected } = await scene();
    const before = files("output");
    let onRequest = () => {};
    const isWaiting = new Promise((resolve) => (onRequest = resolve));
    const silent = await loopback(() => new Promise(() => onRequest()));
    const first = spawn(process.execPath, [CLI, ...args, "--dashboard-url", silent.url], {
      cwd: workspace,
      env: cliEnv(env),
    });
    await isWaiting;
    const second = await run("--git-only");
    first.kill("SIGKILL");
    await once(first, "exit");
    expect(second).toMatchObject({ code: 4, stderr: expect.stringContaining("holds the lock") });
    expect(files("output")).toEqual(before);
    expect((await run("--git-only")).code).toBe(0);
    expect(files()).toEqual(expected);
  });

  it("gives the same files after every file of its cache is overwritten", async () => {
    const { env, run, files, expected } = await scene();
    await run("--git-only", "--dry-run");
    const cached = Object.keys(readFiles(env.XDG_CACHE_HOME)).map((path) => `${env.XDG_CACHE_HOME}/${path}`);
    expect(cached.length).toBeGreaterThan(5);
    for (const path of cached) {
      rmSync(path);
      writeFileSync(path, "garbage");
    }
    expect((await run("--git-only")).code).toBe(0);
    expect(files()).toEqual(expected);
  });

  it("exits 4 and keeps the old files when there is no room for the new ones", async () => {
    const { repo, env, run, workspace, files, expected } = await scene();
    const before = files();
    const command = [process.execPath, CLI, "sync", "--git-only", "--repo", repo.dir];
    const limited = spawn("bash", ["--norc", "-c", 'ulimit -f 8; exec "$@"', "-", ...command], {
      cwd: workspace,
      env: cliEnv(env),
    });
    expect(await once(limited, "exit")).toEqual([4, null]);
    expect(files()).toEqual(before);
    expect((await run("--git-only")).code).toBe(0);
    expect(files()).toEqual(expected);
  });
});
