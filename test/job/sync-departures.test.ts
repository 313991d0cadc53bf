import { describe, expect, it } from "vitest";
import { A, B, scene, tuned } from "./scene.ts";

describe("a lane that leaves", () => {
  it("names the pull request in which main deleted it", async () => {
    const { sync, main } = await scene();
    await sync();
    main({ [A]: tuned(16), [B]: tuned(8) }, { message: "Retune (#11)" });
    main({ [A]: tuned(16) }, { message: "Tidy up (#12)" });
    main({ [A]: tuned(24) }, { message: "Retune again (#13)" });
    expect((await sync()).report.departures).toMatchObject([{ lane: B, cause: "deleted", pr: 12, points: 2 }]);
  });

  it("names the overlay that retires it, or that brought it and has ended", async () => {
    const { sync, pull, github } = await scene();
    await sync();
    github.pulls[0].head = pull(7, { [A]: tuned(16), "heron-h200": {} });
    expect((await sync({ overlays: [7] })).report.departures).toMatchObject([{ lane: B, cause: "retired", pr: 7 }]);
    github.pulls[0].state = "closed";
    expect((await sync()).report.departures).toMatchObject([
      { lane: "heron-h200", cause: "overlay-ended", reason: expect.stringContaining("overlay 7 was closed") },
    ]);
  });

  it("names a withdrawn run, which the guard against a mass drop also counts", async () => {
    const { sync, dashboard, sets } = await scene();
    await sync();
    dashboard.runs.pop();
    await expect(sync()).rejects.toMatchObject({ exitCode: 4 });
    const { report, needsAttention } = await sync({ force: true });
    expect(report.departures).toMatchObject([{ lane: B, cause: "withdrawn", run: "200" }]);
    expect([needsAttention, sets({ lane: B })]).toEqual([true, []]);
  });

  it("goes with its dropped overlay, although main's version cannot be read", async () => {
    const { sync, main, pull, github, sets } = await scene();
    const parent = main({ [A]: { framework: "unheard-of" }, [B]: {} });
    github.pulls[0].head = pull(7, { [A]: tuned(32), [B]: {} }, { parent });
    await sync({ overlays: [7] });
    expect(sets({ lane: A })).toHaveLength(2);
    await sync({ dropOverlays: [7] });
    expect(sets({ lane: A })).toEqual([]);
  });
});
