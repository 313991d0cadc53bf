import { describe, expect, it } from "vitest";
import { aJob } from "../support/fake-github.ts";
import { lanesAsFiles } from "../support/upstream.ts";
import { A, B, scene, tuned } from "./scene.ts";

describe("/use runs", () => {
  it("shows an overlay in progress, with the verified points that it hides", async () => {
    const { sync, statuses } = await scene();
    const { report } = await sync({ overlays: [7] });
    expect(statuses()).toEqual(["in-progress", "in-progress"]);
    expect(report.overlays[0].hides).toEqual([{ lane: A, concs: [4, 8], run: "100", pr: 1 }]);
  });

  it("verifies points at the run's commit, and leaves newer ones in progress at the head", async () => {
    const { sync, use, pull, sets, head, github } = await scene();
    use();
    const moved = pull(7, { [A]: tuned(64, [4, 8, 16]), [B]: {} });
    github.pulls[0].head = moved;
    const { report } = await sync({ overlays: [7] });
    const pageSize = ({ processes }) => processes[0].args.find(([flag]) => flag === "--page-size")[1];
    expect(sets({ lane: A }).map((set) => [set.status, set.provenance.commit, pageSize(set)])).toEqual([
      ["verified-pr", head, "32"],
      ["verified-pr", head, "32"],
      ["in-progress", moved, "64"],
    ]);
    expect(report.overlays[0].use).toMatchObject({ run: "77", commit: head, headMoved: true });
  });

  it("verifies only the points whose jobs succeeded in a failed run", async () => {
    const { sync, use, statuses } = await scene();
    use({ conclusion: "failure", jobs: [aJob({ conc: 4 }), aJob({ conc: 8, conclusion: "failure" })] });
    await sync({ overlays: [7] });
    expect(statuses()).toEqual(["verified-pr", "in-progress"]);
  });

  it("does not count a run of another pull request that leaves the lane alone", async () => {
    const { sync, use, pull, sets } = await scene();
    use({ commit: pull(8, { [A]: tuned(16), [B]: tuned(8) }) });
    await sync({ overlays: [7] });
    expect(sets({ lane: A })[0]).toMatchObject({
      status: "in-progress",
      provenance: { reason: expect.stringContaining("does not change") },
    });
  });

  it("keeps main's run for the points that an overlay leaves alone", async () => {
    const { sync, use, pull, github, sets } = await scene();
    const head = pull(7, { [A]: tuned(16, [4, 8, 16, 32]), [B]: {} });
    github.pulls[0].head = head;
    use({ commit: head, jobs: [aJob({ conc: 16 })] });
    const { report } = await sync({ overlays: [7] });
    expect(sets({ lane: A }).map(({ status, provenance }) => `${status} ${provenance.run}`)).toEqual([
      ...["verified 100", "verified 100", "verified-pr 77", "in-progress null"],
    ]);
    expect([report.overlays[0].hides, sets({ lane: A })[0].measurements.length]).toEqual([[], 1]);

    github.pulls[0].head = pull(7, { [A]: { ...tuned(16), image: "acme/engine:2" }, [B]: {} });
    github.pulls[0].comments = [];
    await sync();
    expect(sets({ lane: A }).map(({ status }) => status)).toEqual(["in-progress", "in-progress"]);
  });

  it.each([
    ["is missing", [404, {}]],
    ["is empty", [200, { total_count: 0, jobs: [] }]],
  ])("neither raises nor lowers a badge when the list of jobs %s", async (_, reply) => {
    const { sync, use, github, statuses } = await scene();
    use({ jobs: [aJob({ conc: 4 })] });
    await sync({ overlays: [7] });
    github.intercept = ({ url }) => (url.pathname.endsWith("/jobs") ? reply : undefined);
    await sync();
    expect(statuses()).toEqual(["verified-pr", "in-progress"]);
  });

  it("shows a pinned overlay at its commit, whatever a later run measured, until it is named again", async () => {
    const { sync, use, pull, github, head, statuses, flag } = await scene();
    const moved = pull(7, { [A]: tuned(64), [B]: {} }, { parent: head });
    github.pulls[0].head = moved;
    use({ commit: moved });
    await sync({ overlays: [`7@${head.slice(0, 8)}`] });
    const { report } = await sync();
    expect([report.overlays[0].pinned, statuses()[0], flag(A, "--page-size")]).toEqual([true, "in-progress", "32"]);
    await sync({ overlays: [7] });
    expect([statuses()[0], flag(A, "--page-size")]).toEqual(["verified-pr", "64"]);
  });

  it("keeps main's run for those points while the dashboard gives no answer", async () => {
    const { sync, pull, github, dashboard, statuses } = await scene();
    github.pulls[0].head = pull(7, { [A]: tuned(16, [4, 8, 16]), [B]: {} });
    await sync({ overlays: [7] });
    dashboard.runs = [];
    await sync();
    expect(statuses()).toEqual(["verified", "verified", "in-progress"]);
  });

  it("does not take a sibling key's job for the lane's own", async () => {
    const { sync, use, repo, github, statuses } = await scene();
    const head = repo.pull(7, {
      ...lanesAsFiles({ [A]: tuned(32), [`${A}-large`]: tuned(64, [8]), [B]: {} }),
      "perf-changelog.yaml": `- config-keys: ["${A}*"]\n`,
    });
    github.pulls[0].head = head;
    use({ commit: head });
    await sync({ overlays: [7] });
    expect(statuses()).toEqual(["verified-pr", "in-progress"]);
    github.runs[0].jobs.push(aJob({ conc: 8 }));
    github.runs[0].attempt = 2;
    await sync();
    expect(statuses()).toEqual(["verified-pr", "verified-pr"]);
  });

  it("keeps a verification after GitHub has forgotten the run", async () => {
    const { sync, use, github } = await scene();
    use();
    await sync({ overlays: [7] });
    github.runs = [];
    expect((await sync()).written).toEqual([]);
  });
});
