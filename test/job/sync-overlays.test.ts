import { describe, expect, it } from "vitest";
import { aJob } from "../support/fake-github.ts";
import { A, B, published, scene, tuned } from "./scene.ts";

describe("overlays that take one lane", () => {
  const [broken, label] = [{ recipe: "[" }, ["sweep-enabled"]];

  it.each([
    ["the newer of two discovered", {}, {}, 8],
    ["the discovered one with a /use run", { hasRun: true }, {}, 7],
    ["a named one, not a discovered one with a run", { hasRun: true }, { overlays: [8] }, 8],
    ["an older named one", {}, { overlays: [7] }, 7],
    ["one that renders, not a named one that does not", { eighth: broken }, { overlays: [8] }, 7],
  ])("the lane goes to %s", async (_, { hasRun, eighth = tuned(64) }, options, winner) => {
    const { sync, use, pull, github, sets } = await scene();
    github.pulls[0].labels = label;
    github.pulls.push({ number: 8, head: pull(8, { [A]: eighth, [B]: {} }), labels: label });
    if (hasRun) use();
    const { report } = await sync({ discover: true, ...options });
    expect(sets({ lane: A })[0].provenance.pr).toBe(winner);
    expect(report.overlays.filter(({ applied }) => !applied)).toMatchObject([{ pr: 15 - winner, lostTo: winner }]);
    expect((await sync({ discover: true })).written).toEqual([]);
  });

  it("a dropped one is not forgotten while its label is off", async () => {
    const { sync, github } = await scene();
    await sync({ overlays: [7] });
    await sync({ dropOverlays: [7] });
    expect((await sync({ discover: true })).written).toEqual([]);
    github.pulls[0].labels = label;
    expect((await sync({ discover: true })).written).toEqual([]);
  });

  it("a dropped one stays dropped under --discover, until it is named", async () => {
    const { sync, github, flag } = await scene();
    github.pulls[0].labels = label;
    await sync({ discover: true });
    await sync({ dropOverlays: [7] });
    expect([(await sync({ discover: true })).written, flag(A, "--page-size")]).toEqual([[], "16"]);
    await sync({ overlays: [7] });
    expect(flag(A, "--page-size")).toBe("32");
  });
});

describe("an overlay's end", () => {
  it("drops a closed pull request", async () => {
    const { sync, github, statuses } = await scene();
    await sync({ overlays: [7] });
    github.pulls[0].state = "closed";
    const { report, needsAttention } = await sync();
    expect([report.overlays[0].ended, needsAttention, statuses()]).toEqual([true, false, ["verified", "verified"]]);
  });

  it("keeps a merged one until the pin contains it and the dashboard shows its run", async () => {
    const { sync, use, main, first, head, github, dashboard, statuses, flag } = await scene();
    use();
    await sync({ overlays: [7] });
    const mergeCommit = main({ [A]: tuned(32), [B]: {} });
    Object.assign(github.pulls[0], { state: "merged", mergeCommit });
    for (const options of [{ keepPin: true }, {}]) {
      await sync(options);
      expect([statuses()[0], flag(A, "--page-size")]).toEqual(["verified-pr", "32"]);
    }
    dashboard.runs.push({
      ...published(77, "b300", head, { base: first, head: mergeCommit, pr: 7 }),
      date: "2026-11-03",
    });
    const { report } = await sync();
    expect(report.overlays).toMatchObject([{ state: "merged", ended: true }]);
    expect([statuses()[0], flag(A, "--page-size")]).toEqual(["verified", "32"]);
  });

  it("says why a closed pull request that is named is not applied, though nothing else changes", async () => {
    const { sync, github } = await scene();
    await sync();
    github.pulls[0].state = "closed";
    const { report } = await sync({ overlays: [7] });
    expect(report.overlays).toMatchObject([{ pr: 7, refusal: expect.stringContaining("closed") }]);
    expect((await sync()).written).toEqual([]);
  });

  it("holds the lanes of a pull request that GitHub has deleted, and says how to drop it", async () => {
    const { sync, github } = await scene();
    await sync({ overlays: [7] });
    github.pulls = [];
    expect((await sync()).report.held).toEqual([{ lane: A, reason: expect.stringContaining("--drop-overlay") }]);
  });

  it("gives back main's version of the lanes that it covered, though the dashboard has gone empty", async () => {
    const { sync, pull, github, dashboard, sets, flag } = await scene();
    github.pulls[0].head = pull(7, { [A]: tuned(32) });
    await sync({ overlays: [7] });
    dashboard.runs = [];
    await sync();
    const { report } = await sync({ dropOverlays: [7] });
    expect(report.held.map(({ lane }) => lane).sort()).toEqual([B, A]);
    expect([sets().map(({ status }) => status), flag(A, "--page-size")]).toEqual([Array(4).fill("verified"), "16"]);
  });

  it("does not discover a labelled pull request that changes no lane", async () => {
    const { sync, github, repo } = await scene();
    await sync();
    github.pulls = [{ number: 8, head: repo.pull(8, { "README.md": "new" }), labels: ["sweep-enabled"] }];
    expect((await sync({ discover: true })).written).toEqual([]);
  });

  it("discovers labelled pull requests that are not drafts", async () => {
    const { sync, github, pull } = await scene();
    github.pulls[0].labels = ["full-sweep-enabled"];
    github.pulls.push({
      number: 8,
      head: pull(8, { [A]: tuned(16), [B]: tuned(8) }),
      labels: ["full-sweep-enabled"],
      draft: true,
    });
    expect((await sync({ discover: true })).report.overlays).toMatchObject([{ pr: 7, applied: true }]);
    github.pulls[0].draft = true;
    expect((await sync({ discover: true })).report.overlays).toMatchObject([{ pr: 7, state: "dropped", ended: true }]);
  });
});

describe("a merged overlay", () => {
  const lanes = { [A]: tuned(32), [B]: {} };
  const later = (run) => ({ ...run, date: "2026-11-03" });

  it.each([
    ["its run without a link to it", 77],
    ["a later run of the same lane", 78],
  ])("ends when the dashboard shows %s", async (_, id) => {
    const { sync, use, main, first, head, github, dashboard, statuses } = await scene();
    use();
    await sync({ overlays: [7] });
    const mergeCommit = main(lanes);
    Object.assign(github.pulls[0], { state: "merged", mergeCommit });
    dashboard.runs.push(later(published(id, "b300", head, { base: first, head: mergeCommit })));
    expect([(await sync()).report.overlays[0].ended, statuses()[0]]).toEqual([true, "verified"]);
  });

  it("keeps a verified lane of a second model whose reply lags", async () => {
    const { sync, use, pull, main, first, github, dashboard, sets } = await scene();
    const both = { ...lanes, "ibis-b300": {} };
    const head = pull(7, both);
    github.pulls[0].head = head;
    use({
      commit: head,
      jobs: ["heron", "ibis"].map((model) => aJob({ conc: 4, lane: `${model} fp4 cluster:b300-lab sgl` })),
    });
    await sync({ overlays: [7] });
    const mergeCommit = main(both);
    Object.assign(github.pulls[0], { state: "merged", mergeCommit });
    dashboard.runs.push(later(published(77, "b300", head, { base: first, head: mergeCommit, pr: 7 })));
    await sync();
    expect([A, "ibis-b300"].map((lane) => sets({ lane })[0]?.status)).toEqual(["verified", "verified-pr"]);
  });

  it("is still not verified by a run of main's that never had its change", async () => {
    const { sync, use, main, first, github, statuses } = await scene();
    use({ commit: first });
    await sync({ overlays: [7] });
    Object.assign(github.pulls[0], { state: "merged", mergeCommit: main(lanes) });
    await sync();
    expect(statuses()).toEqual(["in-progress", "in-progress"]);
  });

  it.each(["is a true merge", "is not named"])("is found after the fact when its merge commit %s", async (kind) => {
    const { sync, use, main, repo, first, head, github, statuses } = await scene();
    use();
    if (kind === "is not named") main(lanes);
    else {
      const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
      const merge = repo.git(...identity, "commit-tree", `${head}^{tree}`, "-p", first, "-p", head, "-m", "merge");
      repo.git("update-ref", "refs/heads/main", merge);
      github.pulls[0].mergeCommit = merge;
    }
    github.pulls[0].state = "merged";
    await sync({ overlays: [7] });
    expect(statuses()).toEqual(["verified-pr", "verified-pr"]);
  });
});

describe("a pinned overlay", () => {
  it("keeps its commit if GitHub gives no answer about it in the sync that pins it", async () => {
    const { sync, pull, github, head, flag } = await scene();
    github.pulls[0].head = pull(7, { [A]: tuned(64), [B]: {} });
    github.pulls.push({ number: 8, head: pull(8, { [A]: tuned(16), [B]: tuned(8) }) });
    await sync({ overlays: [7, 8] });
    const down = [503, "down", { "retry-after": "0" }];
    github.intercept = ({ body }) => (body && JSON.parse(body).variables.number === 7 ? down : undefined);
    const { report } = await sync({ overlays: [`7@${head.slice(0, 8)}`] });
    expect(report.overlays[0]).toMatchObject({ unread: true, head });
    github.intercept = () => undefined;
    await sync();
    expect(flag(A, "--page-size")).toBe("32");
  });

  it("says so if the commit is not one of the pull request's", async () => {
    const { sync, pull } = await scene();
    const { report } = await sync({ overlays: [`7@${pull(8, { [A]: tuned(64), [B]: {} })}`] });
    expect(report.overlays[0].remarks).toEqual([expect.stringContaining("not in its history")]);
  });
});
