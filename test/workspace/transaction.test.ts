import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { StoppedError } from "../../src/model/errors.ts";
import { commitFiles, settleWorkspace, withWorkspaceLock } from "../../src/workspace/transaction.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";

const OLD = { "output/a.json": "old", "output/gone.json": "old" };
const NEW = { "output/a.json": "new", "snapshots/0001.json": "new".repeat(1000) };

const oldWorkspace = (more = {}) => ({ root: writeFiles(tempFolder(), { ...OLD, ...more }) });
const commit = (workspace, files, remove = []) =>
  withWorkspaceLock(workspace, () => {
    const write = new Map(Object.entries(files).map(([path, text]) => [join(workspace.root, path), text]));
    return commitFiles(workspace, { write, remove });
  });

describe("a write", () => {
  it("leaves unchanged files alone, and no trace of itself", async () => {
    const workspace = oldWorkspace();
    const inode = () => statSync(join(workspace.root, "output/a.json")).ino;
    const before = inode();
    expect(await commit(workspace, { ...OLD, "output/b.json": "b" })).toEqual([join(workspace.root, "output/b.json")]);
    expect(inode()).toBe(before);
    expect(readdirSync(workspace.root)).toEqual(["output"]);
  });

  it("reaches files outside the workspace", async () => {
    const [workspace, other] = [oldWorkspace(), tempFolder()];
    await withWorkspaceLock(workspace, () =>
      commitFiles(workspace, { write: new Map([[join(other, "a/b.jsx"), "b"]]) }),
    );
    expect(readFiles(other)).toEqual({ "a/b.jsx": "b" });
  });

  it("changes nothing if one destination is impossible", async () => {
    const workspace = oldWorkspace();
    await expect(commit(workspace, { ...NEW, "output/gone.json/x": "" })).rejects.toThrow(StoppedError);
    expect(readFiles(workspace.root)).toEqual(OLD);
    expect(readdirSync(workspace.root)).toEqual(["output"]);
  });

  it("starts by completing a write that was committed, and discarding one that was not", async () => {
    const workspace = oldWorkspace({
      ".agentx-mirror/committed/manifest.json": JSON.stringify({
        write: ["output/a.json"],
        remove: ["output/gone.json"],
      }),
      ".agentx-mirror/committed/0": "new",
      ".agentx-mirror/staged/0": "never committed",
    });
    const seenByWriter = await withWorkspaceLock(workspace, () => readFiles(workspace.root));
    expect(Object.entries(seenByWriter).filter(([path]) => !path.includes("/lock."))).toEqual([
      ["output/a.json", "new"],
    ]);
  });

  it("does not follow a planted manifest out of the workspace", () => {
    const manifest = JSON.stringify({ write: ["../planted"], remove: [] });
    const workspace = oldWorkspace({
      ".agentx-mirror/committed/manifest.json": manifest,
      ".agentx-mirror/committed/0": "",
    });
    expect(() => settleWorkspace(workspace)).toThrow(/manifest\.json is damaged/);
  });
});

describe("the lock", () => {
  it("stops a second writer but no reader, and is released after a failure", async () => {
    const workspace = oldWorkspace();
    const work = withWorkspaceLock(workspace, async () => {
      settleWorkspace(workspace);
      await commit(workspace, NEW);
    });
    await expect(work).rejects.toMatchObject({
      exitCode: 4,
      message: expect.stringContaining(`process ${process.pid}`),
    });
    expect(readFiles(workspace.root)).toEqual(OLD);
  });

  it.runIf(process.platform === "linux")("is taken from a dead process whose id is in use again", async () => {
    const workspace = oldWorkspace({ [`.agentx-mirror/lock.${process.pid}.1.ab@${hostname()}`]: "" });
    await commit(workspace, OLD);
    expect(readFiles(workspace.root)).toEqual(OLD);
  });

  it("is taken from another host only after a long silence", async () => {
    const lock = ".agentx-mirror/lock.1.1.ab@elsewhere";
    const workspace = oldWorkspace({ [lock]: "" });
    await expect(commit(workspace, OLD)).rejects.toThrow(/process 1 on elsewhere/);
    utimesSync(join(workspace.root, lock), 1, 1);
    await commit(workspace, OLD);
    expect(readFiles(workspace.root)).toEqual(OLD);
  });
});

describe("a fault at any moment", { timeout: 120_000 }, () => {
  let writer = "";
  beforeAll(() => {
    writer = join(tempFolder(), "writer.mjs");
    const entryPoints = [join(import.meta.dirname, "faulty-writer.ts")];
    buildSync({ entryPoints, outfile: writer, bundle: true, platform: "node", format: "esm" });
  });
  const run = ({ root }, task, fault, nth) =>
    spawnSync(process.execPath, [writer, root, task, fault, nth], { encoding: "utf8" });

  /** The state that a reader finds after each possible fault, up to the first run that meets none. */
  function statesAfter(fault, inspect) {
    const states = [];
    for (let nth = 1, isDone = false; !isDone; nth++) {
      const workspace = oldWorkspace();
      const result = run(workspace, JSON.stringify(NEW), fault, nth);
      isDone = result.status === 0;
      settleWorkspace(workspace);
      const files = readFiles(workspace.root);
      expect([OLD, NEW]).toContainEqual(files);
      states.push(files["output/a.json"]);
      if (!isDone) inspect(result, states.at(-1));
    }
    return states.join(" ");
  }

  it("kill -9 leaves the old files or the new ones, with one commit point", () => {
    expect(statesAfter("kill", ({ signal }) => expect(signal).toBe("SIGKILL"))).toMatch(/^(old ){8,}(new ){5,}new$/);
  });

  it("a full disk exits 4, and says which files count", () => {
    const states = statesAfter("full", ({ status, stderr }, state) => {
      expect(status).toBe(4);
      expect(stderr).toMatch(state === "old" ? /disk is full.*Nothing was changed/ : /disk is full.*safely staged/);
    });
    expect(states).toMatch(/^(old ){8,}(new )+new$/);
  });

  it("kill -9 during recovery loses nothing either", () => {
    const manifest = JSON.stringify({ write: Object.keys(NEW), remove: ["output/gone.json"] });
    const staged = [...Object.entries(Object.values(NEW)), ["manifest.json", manifest]];
    const files = Object.fromEntries(staged.map(([name, text]) => [`.agentx-mirror/committed/${name}`, text]));
    for (let nth = 1, status = null; status !== 0; nth++) {
      const workspace = oldWorkspace(files);
      status = run(workspace, "read", "kill", nth).status;
      settleWorkspace(workspace);
      expect(readFiles(workspace.root)).toEqual(NEW);
      expect(existsSync(join(workspace.root, ".agentx-mirror"))).toBe(false);
    }
  });

  it("a write that the system cuts short leaves the old files", () => {
    const { root } = oldWorkspace();
    const args = ["--norc", "-c", 'ulimit -f 1; exec "$@"', "-", process.execPath, writer, root, JSON.stringify(NEW)];
    expect(spawnSync("bash", args).status).toBe(4);
    expect(readFiles(root)).toEqual(OLD);
  });
});
