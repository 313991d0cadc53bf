import { rmSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { A, B, scene, tuned } from "./scene.ts";

describe("the cache", () => {
  it("gives what an empty one gives, after each kind of input has changed", async () => {
    const { sync, use, main, pull, first, github, dashboard, workspace } = await scene();
    github.pulls[0].labels = ["sweep-enabled"];
    const rule = "rules: [{ id: quiet, action: remove, reason: invented, match: --page-size }]";
    const changes = [
      () => {},
      () => use(),
      () => Object.assign(github.pulls[0], { head: pull(7, { [A]: tuned(64, [4, 8, 16]), [B]: {} }) }),
      () => Object.assign(dashboard.runs[1], { points: [{ conc: 8 }] }),
      () => Object.assign(dashboard.runs[1], { commit: main({ [A]: tuned(16), [B]: tuned(8) }, { parent: first }) }),
      () => main({ [A]: tuned(24), [B]: tuned(8) }),
      () => writeFiles(workspace, { "pipeline/settings.yaml": rule }),
      () => writeFiles(workspace, { "pipeline/upstream.yaml": "scope: { hardware: [b200] }" }),
    ];
    const syncWith = async (cache) => {
      vi.stubEnv("XDG_CACHE_HOME", cache);
      for (const folder of ["output", "snapshots"]) rmSync(`${workspace}/${folder}`, { recursive: true, force: true });
      await sync({ discover: true });
      return JSON.stringify(readFiles(`${workspace}/output`));
    };
    const [warm, seen] = [tempFolder(), new Set()];
    for (const change of changes) {
      change();
      const expected = await syncWith(tempFolder());
      expect(await syncWith(warm)).toBe(expected);
      seen.add(expected);
    }
    expect(seen.size).toBe(changes.length);
  });
});
