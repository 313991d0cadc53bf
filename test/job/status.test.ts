import { beforeAll, expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { aJob, fakeGitHub } from "../support/fake-github.ts";
import { gitRepo } from "../support/git-repo.ts";
import { readFiles, tempFolder } from "../support/temp.ts";
import { lanesAsFiles } from "../support/upstream.ts";
import { inventedUpstream, keyOf, recipeOf } from "./invented-upstream.ts";

const cwd = tempFolder();
const upstream = inventedUpstream(["heron", "egret", "stork", "ibis", "crane"]);
const tuned = (model, size) => recipeOf(model, { "chunked-prefill-size": size });
const github = await fakeGitHub();
const status = (args, env = github.env, folder = cwd) =>
  runCli(["status", "--repo", upstream.url, ...args], { cwd: folder, env });

beforeAll(async () => {
  const heads = ["heron", "egret", "stork", "ibis"].map((model, index) => upstream.pull(index + 1, tuned(model, 1024)));
  await runCli(["sync", "--repo", upstream.dir, "--git-only", "--overlay", "1", "--overlay", "4"], { cwd });
  const others = [
    { "benchmarks/unused.sh": "true" },
    { "configs/nvidia-master.yaml": "[" },
    tuned("heron", 512),
    { "benchmarks/crane.yaml": "[" },
  ];
  heads.push(...others.map((files, index) => upstream.pull(index + 5, files)));
  upstream.commit(tuned("stork", 2048));
  const mergeCommit = upstream.commit(tuned("ibis", 1024));
  github.pulls.push(...heads.map((head, index) => ({ number: index + 1, head })));
  Object.assign(github.pulls[0], { comments: ["/use 77"], head: upstream.pull(1, tuned("heron", 4096)) });
  Object.assign(github.pulls[1], { labels: ["sweep-enabled"], title: "Red \u001b[31mtitle" });
  Object.assign(github.pulls[3], { state: "merged", mergeCommit });
  github.runs.push({ id: 77, commit: heads[0], jobs: [aJob({ conc: 4 })] });
});

test("--json gives each pull request's state and the pin's distance, and writes nothing", async () => {
  const before = readFiles(cwd);
  const { code, stdout } = await status(["--json"]);
  const { pin, pulls } = JSON.parse(stdout);
  expect(pin).toEqual({ commit: upstream.first, behind: 2, lanesChangedSince: [keyOf("ibis"), keyOf("stork")] });
  expect(pulls).toMatchObject([
    { pr: 1, state: "overlaid", lanes: { changed: [keyOf("heron")] }, use: { run: "77", succeeded: true } },
    { pr: 2, state: "ready", discoverable: true, use: { reason: expect.stringContaining("no /use") } },
    { pr: 3, state: "stale", lanes: { stale: [keyOf("stork")] } },
    { pr: 4, state: "merged" },
    { pr: 6, state: "unreadable", reason: expect.stringContaining("-master.yaml") },
    { pr: 7, state: "conflict", reason: expect.stringContaining("overlay 1 already takes") },
    { pr: 8, state: "unreadable", reason: expect.stringContaining(`${keyOf("crane")} cannot be mirrored`) },
  ]);
  expect([code, readFiles(cwd)]).toEqual([0, before]);
});

test("a scope leaves out the other lanes", async () => {
  const { pin, pulls } = JSON.parse((await status(["--json", "--lane", "stork-*"])).stdout);
  expect([pin.lanesChangedSince, pulls.map(({ pr }) => pr)]).toEqual([[keyOf("stork")], [3, 6]]);
});

test("a lane that does not exist is refused, with the nearest key", async () => {
  const { code, stderr } = await status(["--lane", `${keyOf("stork")}x`]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`Did you mean ${keyOf("stork")}?`)]);
});

test("a pull request from before the master configs is not listed", async () => {
  const old = gitRepo();
  old.commit({ "README.md": "first" });
  const { env } = await fakeGitHub({ pulls: [{ number: 1, head: old.pull(1, { "README.md": "edited" }) }] });
  old.commit(lanesAsFiles({ "heron-b300": {} }));
  const { stdout } = await runCli(["status", "--repo", old.url, "--json"], { cwd: tempFolder(), env });
  expect(JSON.parse(stdout).pulls).toEqual([]);
});

test("the text says the same, and keeps titles inert", async () => {
  const { stdout } = await status([]);
  expect(stdout).toMatch(
    /2 commits behind main.*Overlaid\n {2}1 .*pushed to since.*\/use run 77; the head has moved on.*Ready/s,
  );
  expect(stdout).toContain("Red \\u001b[31mtitle (discoverable)");
});

test("works before the first sync, and says that it needs a token", async () => {
  expect((await status([], github.env, tempFolder())).stdout).toContain("Nothing is pinned yet");
  const refused = await status([], { ...github.env, GITHUB_TOKEN: "" });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("GITHUB_TOKEN") });
});

test("an overlay that GitHub has deleted does not stop it", async () => {
  github.pulls.shift();
  const { pulls } = JSON.parse((await status(["--json"])).stdout);
  expect(pulls[0]).toMatchObject({ pr: 1, state: "unreadable", reason: expect.stringContaining("--drop-overlay") });
});
