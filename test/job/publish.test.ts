import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HttpResponse, http } from "msw";
import { setupServer } from "msw/node";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { BODY_LIMIT, fitBody } from "../../src/job/publish/body.ts";
import { findDestination } from "../../src/job/publish/destination.ts";
import { publish } from "../../src/job/publish.ts";
import { StoppedError, UnreachableError, UsageError } from "../../src/model/errors.ts";
import { buildReport } from "../../src/report/build-report.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { anOutput } from "../support/builders.ts";
import { TOKEN } from "../support/fake-github.ts";
import { loopback } from "../support/loopback.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { gitIn, ownRepository } from "./own-repository.ts";

const BRANCH = "agentx-mirror/sync";
const server = setupServer();
beforeAll(() => server.listen({ onUnhandledRequest: "error" }));
afterAll(() => server.close());

const aFinding = (message) => ({ code: "invented", lane: "heron", message, fix: "" });

function synced(data, { findings = [], remarks = [] } = {}) {
  const lists = { overlays: [], skipped: [], held: [], unmeasuredPoints: [], newSettings: [], checks: [] };
  const outcome = { gitOnly: false, ...lists, findings, remarks };
  const report = buildReport({ base: { label: "git HEAD" }, output: anOutput(), outcome });
  return { "output/v1/heron.json": data, "output/report.json": JSON.stringify(report), "snapshots/0001.json": "{}" };
}

function setUp(files) {
  const own = ownRepository(files);
  const root = own.clone();
  const faults = { intercept: (_request) => undefined };
  server.resetHandlers(
    http.all("https://api.github.com/*", async ({ request }) => {
      const plain = { method: request.method, url: new URL(request.url), body: await request.text() };
      const [status, body] = faults.intercept(plain) ?? own.answer(plain);
      return HttpResponse.json(body, { status });
    }),
  );
  async function run(changes = {}, options = {}, folder = root) {
    const lines = [];
    const defaults = { repository: "invented/docs", env: { GITHUB_TOKEN: TOKEN } };
    await publish(workspaceAt(writeFiles(folder, changes)), { ...defaults, ...options }, (line) => lines.push(line));
    return lines.join("\n");
  }
  const requests = () => own.writes.splice(0).map(({ request }) => request);
  return { own, root, run, faults, requests, tip: () => own.git("rev-parse", BRANCH) };
}

test("pushes only the workspace's own files, opens one pull request, and leaves the checkout alone", async () => {
  const { own, root, run } = setUp({ "output/v1/retired.json": "old", "output/example/report.md": "kept" });
  rmSync(join(root, "output/v1/retired.json"));
  writeFiles(root, {
    ...synced("1"),
    "notes.txt": "private",
    "output/site/index.html": "",
    "output/example/report.md": "edited",
  });
  const before = readFiles(root);
  expect(await run()).toContain("https://github.com/invented/docs/pull/1");
  expect(own.git("diff", "--name-status", "main", BRANCH).split("\n")).toEqual([
    "A\toutput/report.json",
    "A\toutput/v1/heron.json",
    "D\toutput/v1/retired.json",
    "A\tsnapshots/0001.json",
  ]);
  expect(own.pulls).toMatchObject([
    { head: `invented:${BRANCH}`, base: "main", body: expect.stringContaining("### To decide") },
  ]);
  expect(readFiles(root)).toEqual(before);
});

test("no change means no push and no request that writes, even when the base has moved", async () => {
  const { own, run, requests, tip } = setUp();
  await run(synced("1"));
  const [pushed] = [tip(), requests()];
  own.commit({ "README.md": "Moved\n" });
  expect(await run()).toBe("Nothing new to publish.");
  expect([tip(), requests()]).toEqual([pushed, []]);
});

test("a change updates the same pull request, and only a finding that is new gets a comment", async () => {
  const { own, run, requests } = setUp();
  await run(synced("1", { findings: [aFinding("Old")] }));
  expect(requests()).toEqual(["POST /pulls"]);
  await run(synced("2", { findings: [aFinding("Old")], remarks: ["Changed"] }));
  expect(requests()).toEqual(["PATCH /pulls/1"]);
  await run(synced("2", { findings: [aFinding("Old"), aFinding("Fresh for @everyone")] }));
  expect(own.writes.at(-1)).toEqual({
    request: "POST /issues/1/comments",
    body: expect.stringContaining("Fresh for `@everyone`"),
  });
  expect(own.writes.at(-1).body).not.toContain("Old");
  expect([
    own.git("show", `${BRANCH}:output/v1/heron.json`),
    own.git("rev-list", "--count", `main..${BRANCH}`),
  ]).toEqual(["2", "1"]);
});

test("after a merge, a reworded report opens nothing, and the next change opens a new pull request", async () => {
  const { own, root, run, requests } = setUp();
  await run(synced("1"));
  own.squashMerge();
  requests();
  await expect(run(synced("2"), {}, root)).rejects.toThrow("would undo");
  const pulled = own.clone();
  expect(await run(synced("1", { remarks: ["Reworded"] }), {}, pulled)).toBe("Nothing new to publish.");
  await run(synced("2"), {}, pulled);
  expect([requests(), own.git("rev-parse", `${BRANCH}~1`)]).toEqual([["POST /pulls"], own.git("rev-parse", "main")]);
});

test("a pull request that a person closed stays closed until something changes", async () => {
  const { own, run } = setUp();
  await run(synced("1"));
  own.pulls[0].state = "closed";
  expect(await run()).toBe("Nothing new to publish.");
  await run(synced("2"));
  expect(own.pulls.map(({ state }) => state)).toEqual(["closed", "open"]);
});

test.each([[["-m", "Fix"]], [["--amend", "--no-edit"]]])(
  "stops at a person's commit %j, until it is merged",
  async (how) => {
    const { own, run, tip } = setUp();
    await run(synced("1"));
    const theirs = own.clone();
    gitIn(theirs, "switch", BRANCH);
    gitIn(writeFiles(theirs, { "README.md": "By hand\n" }), "commit", "--all", ...how);
    gitIn(theirs, "push", "--force");
    await expect(run(synced("2"))).rejects.toThrow(`has committed to ${BRANCH}`);
    expect(tip()).toBe(gitIn(theirs, "rev-parse", "HEAD"));
    own.squashMerge();
    expect(await run(synced("2"), {}, own.clone())).toContain("/pull/2");
  },
);

test("a commit that arrives while publishing is not overwritten", async () => {
  const { own, run, faults, tip } = setUp();
  let theirs = "";
  faults.intercept = () => {
    theirs ||= own.commit({ late: "1" }, { ref: `refs/heads/${BRANCH}` });
  };
  await expect(run(synced("1"))).rejects.toThrow(StoppedError);
  expect(tip()).toBe(theirs);
});

test("a dry run needs no token, and changes nothing", async () => {
  const { own, run } = setUp();
  const printed = await run(synced("1"), { dryRun: true, env: {} });
  expect(printed).toMatch(/Push 3 changed files.*output\/v1\/heron\.json.*Open a pull request/s);
  expect([own.git("branch"), own.writes]).toEqual(["* main", []]);
});

test.each([
  [503, UnreachableError, "HTTP 503"],
  [403, UsageError, "pull-requests: write"],
])("after a %i from GitHub, the next run opens the pull request without pushing again", async (status, kind, text) => {
  const { run, faults, requests, tip } = setUp();
  faults.intercept = ({ method }) => (method === "POST" ? [status, { message: "No" }] : undefined);
  const error = await run(synced("1")).catch((each) => each);
  expect([error instanceof kind, error.message]).toEqual([true, expect.stringContaining(text)]);
  const pushed = tip();
  faults.intercept = () => undefined;
  await run();
  expect([tip(), requests()]).toEqual([pushed, ["POST /pulls"]]);
});

test("a reply that is lost opens no second pull request", async () => {
  const { own, run, faults } = setUp();
  faults.intercept = (request) =>
    request.method === "POST" && !own.pulls[0] && own.answer(request) ? [502, {}] : undefined;
  expect(await run(synced("1"))).toContain("/pull/1");
  expect(own.pulls).toHaveLength(1);
});

test.each([
  [{ env: {} }, "needs a GitHub token"],
  [{ branch: "--force" }, "not a branch name"],
  [{ branch: "main" }, "cannot be the base"],
  [{ base: "absent" }, "has no branch absent"],
  [{ remote: "absent" }, "has no remote absent"],
  [{ repository: undefined }, "--repository"],
  [{ target: "sglang-cookbook" }, "give both"],
])("%j is a usage error", async (options, message) => {
  await expect(setUp().run(synced("1"), options)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});

describe("an export", () => {
  function exportedWorkspace(body) {
    return writeFiles(tempFolder(), {
      "output/exports/sglang-cookbook.json": JSON.stringify({ title: "Update AgentX", files: ["docs/heron.jsx"] }),
      "output/exports/sglang-cookbook.md": body,
    });
  }

  function setUpExport(body) {
    const fixture = setUp({ "docs/heron.jsx": "old", "docs/other.md": "theirs" });
    const workspace = exportedWorkspace(body);
    function runExport(text) {
      const to = writeFiles(fixture.root, { "docs/heron.jsx": text, "docs/other.md": "edited" });
      return fixture.run({}, { target: "sglang-cookbook", to }, workspace);
    }
    return { ...fixture, runExport };
  }

  test("goes to a branch of its own, with a link to a report that is too long", async () => {
    const report = "- A line of the report\n".repeat(5000);
    const { own, runExport } = setUpExport(report);
    await runExport("new");
    expect(own.git("diff", "--name-only", "main", "agentx-mirror/sglang-cookbook")).toBe("docs/heron.jsx");
    const [, commit] = /github\.com\/invented\/docs\/blob\/(\w+)\/report\.md/.exec(own.pulls[0].body);
    expect(own.git("show", `${commit}:report.md`)).toBe(report.trim());
    expect(await runExport("new")).toBe("Nothing new to publish.");
  });

  test("goes through a fork that is thousands of commits behind, and fetches no file of theirs", async () => {
    const { own, root, run } = setUp({ "docs/heron.jsx": "old" });
    const fork = tempFolder();
    gitIn(fork, "clone", "--bare", "--shared", own.dir, ".");
    gitIn(fork, "config", "core.alternateRefsCommand", "true");
    gitIn(fork, "config", "uploadpack.allowFilter", "true");
    const commit = (_, index) =>
      `commit refs/heads/main\ncommitter A <a@example.com> ${2e9 + index} +0000\ndata 0\n` +
      `${index ? "" : "from refs/heads/main^0\n"}M 644 inline log\ndata <<END\n${index}\nEND\n`;
    execFileSync("git", ["-C", own.dir, "fast-import", "--quiet"], {
      input: Array.from({ length: 3000 }, commit).join(""),
    });
    // Git keeps a push of 100 objects or more as a pack.
    const packsOfFork = () => /^packs: (\d+)/m.exec(gitIn(fork, "count-objects", "-v"))[1];
    const urls = { "fork/docs": fork, "invented/docs": own.dir };
    const gitConfig = Object.entries(urls).map(
      ([slug, dir]) => `[url "file://${dir}"]\ninsteadOf = https://git.invalid/${slug}\n`,
    );
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(writeFiles(tempFolder(), { config: gitConfig.join("") }), "config"));
    onTestFinished(() => vi.unstubAllEnvs());
    own.headsIn.fork = fork;
    const workspace = exportedWorkspace("Body");
    for (const text of ["new", "newer"]) {
      const to = writeFiles(root, { "docs/heron.jsx": text });
      await run({}, { target: "sglang-cookbook", to, remote: "https://git.invalid/fork/docs" }, workspace);
      expect(gitIn(fork, "show", "agentx-mirror/sglang-cookbook:docs/heron.jsx")).toBe(text);
    }
    expect(gitIn(fork, "rev-parse", "agentx-mirror/sglang-cookbook~1")).toBe(own.git("rev-parse", "main"));
    expect([packsOfFork(), own.pulls]).toMatchObject(["0", [{ head: "fork:agentx-mirror/sglang-cookbook" }]]);
  });

  test.each([
    ["refusing to allow a Personal Access Token to create or update workflow", true],
    ["the disk is tired", false],
  ])("that is refused with %j names the token's scopes: %s", async (reason, namesScopes) => {
    const { own, runExport } = setUpExport("Body");
    mkdirSync(join(own.dir, "hooks"), { recursive: true });
    const hook = `#!/bin/sh\necho "error: ${reason}" >&2\nexit 1\n`;
    writeFileSync(join(own.dir, "hooks/pre-receive"), hook, { mode: 0o755 });
    const { message } = await runExport("new").catch((error) => error);
    expect([message.includes(reason), message.includes("public_repo")]).toEqual([true, namesScopes]);
  });

  test("that is back to what the base holds closes its pull request", async () => {
    const { own, runExport } = setUpExport("Body");
    await runExport("new");
    await runExport("old");
    expect(own.pulls[0].state).toBe("closed");
  });

  test("never undoes what the base has gained since the checkout", async () => {
    const { own, runExport } = setUpExport("Body");
    own.commit({ "docs/heron.jsx": "fixed upstream" });
    await expect(runExport("new")).rejects.toThrow("docs/heron.jsx has changed on the base branch");
  });
});

describe("the destination", () => {
  test.each(["https://github.com/fork/docs.git", "git@github.com:fork/docs.git", "ssh://git@github.com/fork/docs"])(
    "%s is a fork of the repository",
    async (remote) => {
      const found = await findDestination(
        ownRepository().clone(),
        { remote, repository: "invented/docs", branch: BRANCH },
        {},
      );
      expect([found.headOwner, found.baseServer.url]).toEqual(["fork", remote.replace("fork", "invented")]);
    },
  );

  test("gets the token only if it is GitHub", async () => {
    const { run } = setUp();
    const [github, other] = [await loopback(() => [404]), await loopback(() => [404])];
    for (const { url } of [github, other]) {
      const options = { remote: `${url}/invented/docs.git`, env: { GITHUB_TOKEN: TOKEN, GITHUB_API_URL: github.url } };
      await expect(run(synced("1"), options)).rejects.toThrow(UnreachableError);
    }
    expect(github.requests[0].headers.authorization).toBe(`Basic ${btoa(`x-access-token:${TOKEN}`)}`);
    expect(other.requests[0].headers).not.toHaveProperty("authorization");
  });
});

test("a long body is cut between lines, with its folds and code closed", () => {
  const body = fitBody(
    `<details><summary>Lanes</summary>\n\n\`\`\`diff\n${"+ --flag `@value`\n".repeat(9000)}`,
    "https://example.com/r",
  );
  expect(body.length).toBeLessThanOrEqual(BODY_LIMIT);
  expect(body).toMatch(/`@value`\n```\n\n<\/details>\n\n.*\(https:\/\/example\.com\/r\)\.$/);
});

test("a body that is cut says so first, and names the sections that it lacks", () => {
  const body = fitBody(`### Whole\n\n### Long\n\n${"- A line\n".repeat(9000)}\n### Last\n`, "https://example.com/r");
  expect(body).toMatch(/^\*\*This was cut to fit\.\*\* Incomplete or missing here: Long(,| and) Last\./);
});
