import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { CLI, cliEnv, runCli } from "../support/cli.ts";
import { fakeDashboard } from "../support/fake-dashboard.ts";
import { aJob, fakeGitHub, TOKEN } from "../support/fake-github.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

const [A, B] = ["heron-b300", "heron-b200"];
const tuned = (size, concs) => ({ args: { "page-size": size }, concs });
const curveOf = (hardware) => ({ hardware, image: "lmsysorg/sglang:v0.5.22" });
const published = (id, hardware, commit, merge, concs = [4, 8]) => ({
  ...{ id, date: "2026-11-02", commit, merge },
  curve: curveOf(hardware),
  points: concs.map((conc) => ({ conc })),
});

/** Two measured lanes, and pull request 7, which changes the first. */
async function scene() {
  const upstream = upstreamWith({ [A]: tuned(16), [B]: {} });
  const { first } = upstream;
  const head = upstream.pull(7, { [A]: tuned(32), [B]: {} });
  const dashboard = await fakeDashboard({
    runs: [
      published(100, "b300", first, { head: first, pr: 1 }),
      published(200, "b200", first, { head: first, pr: 2 }),
    ],
  });
  const github = await fakeGitHub({ pulls: [{ number: 7, head }] });
  const sync = (options) => upstream.sync({ gitOnly: false, dashboardUrl: dashboard.url, env: github.env, ...options });
  const use = (run = {}) => {
    github.pulls[0].comments = ["/use 77"];
    github.runs = [{ id: 77, commit: head, jobs: [aJob({ conc: 4 }), aJob({ conc: 8 })], ...run }];
  };
  const statuses = () => upstream.sets({ lane: A }).map(({ status }) => status);
  return { ...upstream, head, dashboard, github, sync, use, statuses };
}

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

  it("keeps a verification after GitHub has forgotten the run", async () => {
    const { sync, use, github } = await scene();
    use();
    await sync({ overlays: [7] });
    github.runs = [];
    expect((await sync()).written).toEqual([]);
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

describe("the scope", () => {
  const lanesOf = (sets) => [...new Set(sets().map(({ lane }) => lane))];

  it("in the pipeline limits the lanes, discovery, the report and the exit code", async () => {
    const { sync, main, pull, github, workspace, sets } = await scene();
    const lanes = { [A]: tuned(16), [B]: {}, "heron-h200": {} };
    main(lanes);
    github.pulls[0] = { number: 7, head: pull(7, { ...lanes, [A]: { recipe: "[" } }), labels: ["sweep-enabled"] };
    writeFiles(workspace, { "pipeline/upstream.yaml": "scope: { hardware: B2*, engine: [sglang] }" });
    const { report, needsAttention } = await sync({ discover: true });
    expect([lanesOf(sets), report.overlays, report.skipped, needsAttention]).toEqual([[B], [], [], false]);
  });

  it("on the command line takes patterns, and leaves other lanes their data", async () => {
    const { sync, sets, flag } = await scene();
    await sync({ lanes: ["*-b3*"], vendors: ["nvidia"] });
    expect(lanesOf(sets)).toEqual([A]);
    await sync({ lanes: [B], overlays: [7] });
    expect([lanesOf(sets).sort(), flag(A, "--page-size")]).toEqual([[B, A], "16"]);
  });

  it.each([
    [{ engines: ["sglnag"] }, "no engine sglnag"],
    [{ vendors: ["amd"] }, "No AgentX lane"],
    [{ engines: ["vllm"], lanes: [A] }, "outside the scope"],
    [{ overlays: ["https://github.com/acme/other/pull/7"] }, "pull request of acme/other"],
    [{ overlays: ["7@main"] }, "hex digits"],
    [{ overlays: ["7@1234567"] }, "no revision 1234567"],
  ])("%j is refused", async (options, message) => {
    const { sync } = await scene();
    await expect(sync(options)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
  });
});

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

describe("--lane", () => {
  it("forgets nothing about other lanes: neither what an overlay covers, nor their findings", async () => {
    const { sync, pull, github } = await scene();
    github.pulls[0].head = pull(7, { [A]: tuned(32), [B]: {}, "heron-h200": { recipe: "[" } });
    expect((await sync({ overlays: [7] })).report.findings).toMatchObject([{ lane: "heron-h200" }]);
    expect((await sync({ lanes: [B] })).written).toEqual([]);
  });
});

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

describe("the command", () => {
  it.each([
    ["a closed stderr", "2>&1 >/dev/null | true", /^$/, "0"],
    ["a full stdout", ">/dev/full", /could not be printed.*\n$/, "1"],
  ])("finishes with %s, and takes several overlays in one option", async (_, redirection, stderr, code) => {
    const { repo, pull, workspace, files } = await scene();
    pull(8, { [A]: tuned(16), [B]: tuned(8) });
    const script = `"$0" "$1" sync --git-only --repo "$2" --overlay 7,8 ${redirection}; echo -n "\${PIPESTATUS[0]}"`;
    const options = { cwd: workspace, env: cliEnv(), encoding: "utf8" };
    const result = spawnSync("bash", ["-c", script, process.execPath, CLI, repo.dir], options);
    expect(result).toMatchObject({ stdout: code, stderr: expect.stringMatching(stderr) });
    expect(JSON.parse(files("output")["report.json"]).overlays).toMatchObject([{ pr: 7 }, { pr: 8 }]);
  });
});
