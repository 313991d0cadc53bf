import { describe, expect, test } from "vitest";
import { UnreachableError } from "../../src/model/errors.ts";
import { createGitHub } from "../../src/sources/github.ts";
import { createHttp } from "../../src/sources/http.ts";
import { isLeftOutOfSweep } from "../../src/sync/overlay/points.ts";
import { benchmarkJobOf, useRunVerdict } from "../../src/sync/overlay/use-jobs.ts";
import { findUseRun } from "../../src/sync/overlay/use-run.ts";
import { addedEntries } from "../../src/upstream/changelog.ts";
import { aJob, fakeGitHub } from "../support/fake-github.ts";
import { memoryTree } from "../support/memory-tree.ts";

const [HEAD, EARLIER, MAIN] = ["a", "b", "c"].map((digit) => digit.repeat(40));
const aRun = (id, rest = {}) => ({ id, commit: EARLIER, jobs: [aJob({ conc: 4 })], ...rest });

async function find(pull, runs = [aRun(1), aRun(2)], intercept = () => undefined) {
  const fake = await fakeGitHub({ pulls: [{ number: 7, head: HEAD, ...pull }], runs, commits: [EARLIER] });
  fake.intercept = intercept;
  const github = createGitHub(createHttp({ sleep: async () => {} }), {
    repository: "invented/upstream",
    env: fake.env,
  });
  return findUseRun(github, await github.pullRequest(7));
}

const worker = (rest) => ({ workers: 1, tp: 4, ep: 1, dpAttention: false, pp: 1, dcp: 1, pcp: 1, ...rest });
const aRow = (rest) => ({
  concs: [4, 8],
  declared: { agg: worker() },
  specDecoding: "none",
  kvOffloading: "none",
  ...rest,
});
const aLane = (rows, rest) => ({
  modelPrefix: "heron",
  precision: "fp4",
  runner: "cluster:b300-lab",
  framework: "sglang",
  rows,
  ...rest,
});

function verdict(jobs, lane = aLane([aRow()])) {
  const read = jobs.flatMap(
    (job, index) => benchmarkJobOf({ id: `job-${index}`, conclusion: "success", ...job }) ?? [],
  );
  return useRunVerdict({ id: "1", succeeded: true, jobs: read }, lane, lane.rows[0], 4);
}

describe("which run a pull request names", () => {
  test.each([
    ["the newest comment", ["/use 1", "/use 2", "thanks"], "2"],
    ["the last line of a comment", ["/use 2\r\ntext\r\n  /use 1  "], "1"],
    ["the older spelling", ["/reuse-sweep-run 2"], "2"],
    ["not a line with more on it", ["/use 1", "/use 2 please", "try /use 2", "/USE 2", "/use", "> /use 2"], "1"],
    ["not an outsider's", ["/use 1", { body: "/use 2", association: "CONTRIBUTOR" }], "1"],
    [
      "not an outsider's that the bot turned down",
      ["/use 1", { body: "/use 2", association: "NONE", bot: "THUMBS_DOWN" }],
      "1",
    ],
    [
      "a private member's that the bot accepted",
      ["/use 1", { body: "/use 2", association: "NONE", bot: "THUMBS_UP" }],
      "2",
    ],
  ])("%s", async (_, comments, id) => {
    expect((await find({ comments })).value).toMatchObject({ id, commit: EARLIER, attempt: 1, date: "2026-11-02" });
  });

  test.each([
    [{ comments: ["hello"] }, {}, "no /use comment names"],
    [{ comments: [{ body: "/use 1", association: "NONE" }] }, {}, "write access"],
    [{ comments: ["/use 1", { body: "/use 1", bot: "THUMBS_DOWN" }] }, {}, "rejected"],
    [{ comments: ["/use 1"], labels: ["agentx-fast"] }, {}, "forbids"],
    [{ comments: ["/use 1"] }, { conclusion: null }, "has not finished"],
    [{ comments: ["/use 1"] }, { event: "pull_request", workflow: "lint.yml" }, "not the sweep of a pull request"],
    [{ comments: ["/use 1"] }, { event: "push" }, "not the sweep of a pull request"],
    [{ comments: ["/use 1"] }, { event: "workflow_dispatch", workflow: "e2e-tests.yml" }, "not the sweep"],
  ])("none for %j with %j", async (pull, run, reason) => {
    expect((await find(pull, [aRun(1, run)])).reason).toContain(reason);
  });

  test("an expired run is told apart, and no older one stands in", async () => {
    expect(await find({ comments: ["/use 1", "/use 3"] })).toMatchObject({ forgottenRun: "3" });
  });

  test("a failed run whose jobs are gone is not said to be missing", async () => {
    const noJobs = ({ url }) => (url.pathname.endsWith("/jobs") ? [404, {}] : undefined);
    const found = await find({ comments: ["/use 1"] }, [aRun(1, { conclusion: "failure" })], noJobs);
    expect(found).toMatchObject({ reason: expect.stringContaining("does not list its jobs"), forgottenRun: "1" });
  });

  test("an outage is no reason", async () => {
    const down = ({ method }) => (method === "GET" ? [503, ""] : undefined);
    await expect(find({ comments: ["/use 1"] }, [], down)).rejects.toThrow(UnreachableError);
  });

  test.each([HEAD, EARLIER])("a fork's run measured the commit in its title, not main", async (commit) => {
    const title = `e2e Test - External PR #7 @ ${commit.slice(0, 12)}`;
    const run = aRun(1, { commit: MAIN, event: "workflow_dispatch", workflow: "e2e-tests.yml", title });
    expect((await find({ comments: ["/use 1"] }, [run])).value.commit).toBe(commit);
  });

  test("a sweep whose title imitates a fork's keeps its own commit", async () => {
    const run = aRun(1, { title: `e2e Test - External PR #7 @ ${HEAD.slice(0, 12)}` });
    expect((await find({ comments: ["/use 1"] }, [run])).value.commit).toBe(EARLIER);
  });

  test("while a run is repeated, its last attempt counts", async () => {
    const runs = [aRun(1, { conclusion: "failure" }), aRun(1, { attempt: 2, conclusion: null })];
    expect((await find({ comments: ["/use 1"] }, runs)).value).toMatchObject({ attempt: 1, succeeded: false });
  });

  test("the bare command takes the newest sweep of the pull request's commits that measured something", async () => {
    const skipped = [{ name: "agentic /", conclusion: "skipped" }];
    const runs = [aRun(1), aRun(2), aRun(3, { commit: MAIN }), aRun(4, { commit: HEAD, jobs: skipped })];
    const pull = { comments: ["/reuse-sweep-run"], commits: [EARLIER, HEAD] };
    expect(
      (
        await find(
          pull,
          runs.map((run) => ({ ...run, pr: 7 })),
        )
      ).value.id,
    ).toBe("2");
  });
});

describe("whether the run measured a point", () => {
  const disagg = { prefill: worker({ workers: 2, pp: 2 }), decode: worker({ tp: 16, ep: 16, dpAttention: true }) };
  const offloaded = { specDecoding: "mtp", kvOffloading: "dram", kvBackend: { name: "hicache" } };
  const dynamo = { framework: "dynamo-sglang", multinode: true };
  const heron = "heron fp4 cluster:b300-lab";

  test.each([
    [`agentic / / p2.5 | ${heron} sgl TP4    c4`, {}, {}],
    [`agentic / (image, 4, ...) / klaud | p1 | ${heron} sgl TP4 mtp dram KV offload hicache c4`, offloaded, {}],
    [`agentic / / ${heron} sglang TP4/EP1 mtp kv=dram kv_backend=hicache conc=4`, offloaded, {}],
    [
      `multi-node agentic / / p1 | ${heron} dyn-sgl 2P (TP4/PP2) x 1D (TP16/EP16/DPA)   c2x4`,
      { declared: disagg },
      { ...dynamo, disagg: true },
    ],
    [`multi-node canary / / p1 | ${heron} dyn-sgl (TP4)     c4`, {}, dynamo],
    [`multi-node agentic / / ${heron} dyn-sgl 1P (TP4) x 0D (TP4)  c=4`, {}, dynamo],
  ])("yes by %s", (name, row, lane) => {
    expect(verdict([{ name }], aLane([aRow(row)], lane)).value).toEqual({ job: "job-0" });
  });

  test.each([
    ["another concurrency", aJob({ conc: 48 }), "did not run this point"],
    ["another topology", aJob({ conc: 4, deployment: "TP4/EP4" }), "did not run this point"],
    ["another tier", aJob({ conc: 4, deployment: "TP4 dram KV offload hicache" }), "did not run this point"],
    ["another model", aJob({ conc: 4, lane: "heron2 fp4 cluster:b300-lab sgl" }), "named after this lane"],
    ["another engine", aJob({ conc: 4, lane: `${heron} vllm` }), "named after this lane"],
    ["a fixed-sequence job", aJob({ conc: 4, group: "single-node 8k1k" }), "named after this lane"],
    ["an accuracy job", aJob({ conc: "4 | eval-only", group: "agentic eval" }), "named after this lane"],
    ["a failed job", aJob({ conc: 4, conclusion: "cancelled" }), "did not succeed (cancelled)"],
  ])("not by %s, though the sweep succeeded", (_, job, reason) => {
    expect(verdict([job]).reason).toContain(reason);
  });

  test("by a canary, unless it may be of a fixed-sequence lane", () => {
    const jobs = [aJob({ conc: 4, group: "canary" }), aJob({ conc: 8 })];
    expect(verdict(jobs).value).toEqual({ job: "job-0" });
    expect(verdict([...jobs, aJob({ conc: 8, group: "single-node 1k1k" })])).toHaveProperty("reason");
  });

  test("rows whose jobs share a name need all of them", () => {
    const twins = aLane([aRow(), aRow()]);
    const job = aJob({ conc: 4 });
    expect(verdict([job, job], twins).value).toEqual({});
    expect(verdict([job], twins).reason).toContain("share its job's name");
    expect(verdict([job, { ...job, conclusion: "failure" }], twins).reason).toContain("share its job's name");
  });

  test.each([
    [[]],
    [[{ name: "setup", conclusion: "success" }]],
    [[{ name: "agentic / / a new form", conclusion: "success" }]],
  ])("not by a sweep that succeeded with the jobs %j", async (jobs) => {
    expect(await find({ comments: ["/use 1"] }, [aRun(1, { jobs })])).toMatchObject({ ok: false, forgottenRun: "1" });
  });

  describe("where GitHub cut the names", () => {
    const lane = aLane([aRow(offloaded)]);
    const cut = (end, conclusion = "success") => ({
      name: `agentic / p1 | ${heron} sgl TP4 mtp dram KV ${end}...`,
      conclusion,
    });

    test.each([
      ["a job for each point that the name fits", [cut("offl"), cut("offl")], true],
      ["fewer jobs than points", [cut("offl")], false],
      ["a failure among them", [cut("offl"), cut("offl", "failure")], false],
      ["a name that may go on to list both points", [cut("offload hicache c4")], false],
      ["a name that reaches another concurrency", [cut("offload hicache c8")], false],
      ["one job for the whole row", [cut("offload hicache c4x")], true],
      ["another tier", [cut("offload moon"), cut("offload moon")], false],
    ])("with %s", (_, jobs, verifies) => {
      expect(verdict(jobs, lane).ok).toBe(verifies);
    });
  });

  test("not a lane that the new changelog entries leave out", async () => {
    const old = "- config-keys: [egret-agentic]\n";
    const treeWith = (text) => memoryTree({ "configs/nvidia-master.yaml": "{}", "perf-changelog.yaml": text });
    const [base, run] = [treeWith(old), treeWith(`${old}\n- config-keys: ["heron-*"]\n`)];
    expect(isLeftOutOfSweep("egret-agentic", await addedEntries(base, run))).toBe(true);
    expect(isLeftOutOfSweep("heron-agentic", await addedEntries(base, run))).toBe(false);
    expect(isLeftOutOfSweep("egret-agentic", await addedEntries(base, base))).toBe(false);
  });
});
