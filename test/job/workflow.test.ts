import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jobAddition } from "../../src/job/init/for-target.ts";
import { packagedPath } from "../../src/sources/installation.ts";
import { sglangCookbook } from "../../src/targets/sglang-cookbook/index.ts";
import { cliEnv, runCli } from "../support/cli.ts";
import { fakeDashboard } from "../support/fake-dashboard.ts";
import { fakeGitHub, TOKEN } from "../support/fake-github.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { inventedUpstream, recipeOf } from "./invented-upstream.ts";
import { gitIn, ownRepository } from "./own-repository.ts";

const readWorkflow = (...path) => parse(readFileSync(packagedPath(...path), "utf8"));
const workflow = readWorkflow("templates", "agentx-sync.yml");
const stepsOf = ({ jobs }) => Object.values(jobs).flatMap(({ steps }) => steps);
const withDocs = parse(
  readFileSync(packagedPath("templates", "agentx-sync.yml"), "utf8") + jobAddition(sglangCookbook, "fork/docs").text,
);

function bash(script, cwd, env) {
  return new Promise((done) => {
    execFile(
      "bash",
      ["--noprofile", "--norc", "-eo", "pipefail", "-c", script],
      { cwd, env },
      (error, stdout, stderr) => done({ code: error?.code ?? 0, log: stdout + stderr }),
    );
  });
}

/** Runs the workflow's own shell steps, each job in a fresh clone, with folders in place of the artifact. */
async function rehearse(own, environment, inputs = {}) {
  const artifact = tempFolder();
  const summary = join(writeFiles(tempFolder(), { summary: "" }), "summary");
  const evaluate = (text) => (text.includes("github.token") ? TOKEN : (inputs[/inputs\.(\w+)/.exec(text)[1]] ?? ""));
  let log = "";
  for (const job of Object.values(workflow.jobs)) {
    const [cwd, temp] = [own.clone(), tempFolder()];
    for (const step of job.steps) {
      if (step.uses?.includes("download-artifact")) cpSync(artifact, join(temp, "state"), { recursive: true });
      for (const path of step.uses?.includes("upload-artifact") ? step.with.path.trim().split("\n") : []) {
        cpSync(join(cwd, path), join(artifact, path), { recursive: true });
      }
      if (!step.run) continue;
      const stepEnv = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, evaluate(text)]));
      const runner = { RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: summary, GITHUB_REPOSITORY: "invented/docs" };
      const result = await bash(step.run, cwd, cliEnv({ ...environment, ...workflow.env, ...runner, ...stepEnv }));
      log += result.log;
      if (result.code !== 0) return { failed: step.name, code: result.code, log };
    }
  }
  return { log, summary: readFileSync(summary, "utf8"), writes: own.writes.splice(0).map(({ request }) => request) };
}

test("only the job that evaluates nothing can write, and no expression reaches a shell", () => {
  const { sync, publish } = workflow.jobs;
  expect([workflow.permissions, sync.permissions]).toEqual([{}, { contents: "read" }]);
  expect(JSON.stringify(publish)).not.toMatch(/cli\.js\\" sync|actions\/cache/);
  expect(stepsOf(workflow).filter(({ run }) => run?.includes("${{"))).toEqual([]);
  const checkouts = stepsOf(workflow).filter(({ uses }) => uses?.startsWith("actions/checkout"));
  expect(checkouts.map((step) => step.with["persist-credentials"])).toEqual([false, false]);
});

test("a target's job evaluates nothing, and only its last step has the token", () => {
  const job = withDocs.jobs["sglang-cookbook"];
  expect(job.permissions).toEqual({ contents: "read" });
  expect(JSON.stringify(job)).not.toMatch(/cli\.js\\" sync|actions\/cache/);
  expect(JSON.stringify(withDocs).match(/secrets\./g)).toHaveLength(1);
  expect(job.steps.at(-1).env).toEqual({ GITHUB_TOKEN: expect.stringContaining("secrets.DOCS_TOKEN") });
  expect(job.steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  expect(job.steps[1].with).toMatchObject({
    "sparse-checkout": "docs/src/snippets\ndocs/cookbook\n",
    "persist-credentials": false,
  });
});

test.each([
  ["Check what changed", { check: 3 }, 0, ["check"]],
  ["Export and check", { export: 1, check: 4 }, 0, ["export", "check", "export"]],
  ["Export and check", { export: 4 }, 1, ["export"]],
  ["Publish the docs", {}, 2, []],
])("the step %j, with the exit codes %j, gives %i", async (name, codes, code, commands) => {
  const cwd = writeFiles(tempFolder(), {
    "tool/dist/cli.js": `console.error("ran", process.argv[2]); process.exit(${JSON.stringify(codes)}[process.argv[2]])`,
    "output/report.md": "",
    "state/output/report.md": "",
    "state/snapshots/0001.json": "",
  });
  const env = { PATH: process.env.PATH, RUNNER_TEMP: cwd, GITHUB_STEP_SUMMARY: join(cwd, "summary") };
  const result = await bash(stepsOf(withDocs).find((step) => step.name === name).run, cwd, env);
  expect([result.code, result.log.match(/(?<=ran )\w+/g) ?? []]).toEqual([code, commands]);
});

test("this repository's workflow differs only in how it gets the tool", () => {
  const [template, ours] = [
    readWorkflow("templates", "agentx-sync.yml"),
    readWorkflow(".github/workflows/agentx-sync.yml"),
  ];
  for (const step of [...stepsOf(template), ...stepsOf(ours)]) if (step.name === "Install agentx-mirror") step.run = "";
  expect(ours).toEqual(template);
});

test("the workflow that init writes keeps one pull request current, and is quiet otherwise", {
  timeout: 400_000,
}, async () => {
  const upstream = inventedUpstream(["heron"]);
  const tuned = (size) => recipeOf("heron", { "chunked-prefill-size": size });
  const stale = upstream.pull(6, tuned(512));
  const measured = upstream.commit(tuned(1024));
  const github = await fakeGitHub({
    pulls: [
      { number: 6, head: stale },
      { number: 7, head: upstream.pull(7, tuned(2048)) },
    ],
  });
  const curve = { model: "heron", hardware: "b300", framework: "sglang" };
  const run = { id: 50, date: "2026-11-01", commit: measured, merge: { base: upstream.first, head: measured }, curve };
  const dashboard = await fakeDashboard({ runs: [{ ...run, points: [{ conc: 4, tp: 4 }] }] });
  const own = ownRepository();
  github.intercept = own.answer;
  const gitConfig = `[url "${upstream.url}"]\ninsteadOf = https://github.com/invented/upstream.git\n`;
  const environment = {
    ...github.env,
    GITHUB_TOKEN: "",
    GIT_ALLOW_PROTOCOL: "file",
    GIT_CONFIG_GLOBAL: join(writeFiles(tempFolder(), { gitConfig }), "gitConfig"),
  };

  const cwd = writeFiles(own.clone(), {
    "pipeline/images.yaml": "registries: !replace {}\nengines: !replace {}\n",
    "pipeline/upstream.yaml": `repository: invented/upstream\ndashboardUrl: ${dashboard.url}\n`,
  });
  await runCli(["init"], { cwd });
  for (const args of [["add", "."], ["commit", "-m", "Set up"], ["push"]]) gitIn(cwd, ...args);
  const standing = () => own.git("rev-parse", workflow.env.STANDING_BRANCH);

  const first = await rehearse(own, environment, { overlay: "#7" });
  expect(first, first.log).toMatchObject({ writes: ["POST /pulls"], summary: own.pulls[0]?.body });
  expect(first.summary).toContain("| real run |");
  const pushed = standing();
  expect(await rehearse(own, environment)).toMatchObject({ writes: [] });
  expect(standing()).toBe(pushed);

  // A refused overlay gives exit code 1. The report still compares with the base, which has no output yet.
  const refused = await rehearse(own, environment, { overlay: "6" });
  expect(refused.writes).toEqual(["PATCH /pulls/1", "POST /issues/1/comments"]);
  expect(refused.summary).toMatch(/no earlier output.*pull\/7/s);

  own.squashMerge();
  expect(await rehearse(own, environment)).toMatchObject({ writes: [] });
  expect(await rehearse(own, environment, { drop: "6, 7" })).toMatchObject({ writes: ["POST /pulls"] });

  const marker = join(tempFolder(), "marker");
  expect(await rehearse(own, environment, { overlay: `7 $(touch ${marker})` })).toMatchObject({
    failed: "Sync",
    code: 2,
  });
  expect(existsSync(marker)).toBe(false);
});
