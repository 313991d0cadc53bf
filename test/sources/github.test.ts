import { describe, expect, test } from "vitest";
import { UnreachableError, UsageError } from "../../src/model/errors.ts";
import { createGitHub } from "../../src/sources/github.ts";
import { createHttp } from "../../src/sources/http.ts";
import { aJob, fakeGitHub, TOKEN } from "../support/fake-github.ts";
import { tempFolder } from "../support/temp.ts";

const HEAD = "a".repeat(40);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

async function connect(data, env = {}, options = {}) {
  const fake = await fakeGitHub(data);
  const pauses = [];
  const http = createHttp({ sleep: async (ms) => pauses.push(ms), ...options });
  return {
    fake,
    pauses,
    github: createGitHub(http, { repository: "invented/upstream", env: { ...fake.env, ...env } }),
  };
}

test("reads a pull request with more than 100 comments", async () => {
  const comments = [
    ...times(230, (index) => `remark ${index}`),
    { body: "/use 5", association: "NONE", bot: "THUMBS_UP", id: 42 },
  ];
  const { github } = await connect({
    pulls: [{ number: 7, head: HEAD, state: "merged", mergeCommit: "b".repeat(40), labels: ["x"], comments }],
  });
  const pull = await github.pullRequest(7);
  expect(pull).toMatchObject({ number: 7, state: "merged", head: HEAD, mergeCommit: "b".repeat(40), labels: ["x"] });
  expect(pull.comments).toHaveLength(231);
  expect(pull.comments.at(-1)).toMatchObject({ id: "42", body: "/use 5", association: "NONE", botVerdict: "accepted" });
});

test("lists every open pull request", async () => {
  const { github } = await connect({ pulls: times(230, (index) => ({ number: index + 1 })) });
  expect((await github.openPullRequests()).map(({ number }) => number)).toEqual(times(230, (index) => index + 1));
});

test.each([
  ["takes GitHub too long", [502, "<html>Unicorn</html>"]],
  [
    "costs too much",
    [200, { data: { repository: null }, errors: [{ type: "RESOURCE_LIMITS_EXCEEDED", message: "" }] }],
  ],
])("asks for smaller pages when a query %s", async (_, refusal) => {
  const pulls = times(25, (index) => ({ number: index + 1, comments: times(15, String) }));
  const { github, fake } = await connect({ pulls });
  fake.intercept = ({ body }) => (JSON.parse(body).variables.size > 10 ? refusal : undefined);
  expect(await github.openPullRequests()).toHaveLength(25);
  expect((await github.pullRequest(3)).comments).toHaveLength(15);
  fake.intercept = () => refusal;
  await expect(github.openPullRequests()).rejects.toMatchObject({ exitCode: 3 });
});

test("reads runs and all their jobs without a token, and uses ETags", async () => {
  const runs = [{ id: 41_000_000_001, commit: HEAD, jobs: times(205, (conc) => aJob({ conc })) }];
  const { github, fake } = await connect({ runs, commits: [HEAD] }, { GITHUB_TOKEN: "" }, { cacheDir: tempFolder() });
  const run = await github.run("41000000001");
  expect(run).toMatchObject({ id: "41000000001", commit: HEAD, workflow: "run-sweep.yml", conclusion: "success" });
  expect(await github.run("41000000001")).toEqual(run);
  expect(fake.requests[1].headers).toHaveProperty("if-none-match");
  expect(await github.jobs("41000000001", 1)).toHaveLength(205);
  expect([await github.expandCommit("aaaaaaa"), await github.expandCommit("bbbbbbb")]).toEqual([HEAD, undefined]);
});

test.each([404, 410])("a run that gives %i has expired", async (status) => {
  const { github, fake } = await connect();
  fake.intercept = () => [status, { message: "Gone" }];
  expect([await github.run("5"), await github.jobs("5", 1)]).toEqual([undefined, undefined]);
});

test.each([
  ["a missing pull request", {}, "has no pull request 7"],
  ["no token", { GITHUB_TOKEN: "" }, "needs a GitHub token"],
  ["a bad token", { GITHUB_TOKEN: "ghp_another0invented0one" }, "did not accept the token"],
  ["a token of two lines", { GITHUB_TOKEN: "ghp_two\nlines" }, "holds more than a token"],
  ["an address that is none", { GITHUB_GRAPHQL_URL: "github" }, "must be http(s) URLs"],
])("%s is a usage error", async (_, env, message) => {
  const error = await (await connect({}, env)).github.pullRequest(7).catch((each) => each);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("ghp_");
});

test("GH_TOKEN stands in for GITHUB_TOKEN", async () => {
  const { github } = await connect({ pulls: [{ number: 7 }] }, { GITHUB_TOKEN: "", GH_TOKEN: `${TOKEN}\n` });
  expect((await github.pullRequest(7)).number).toBe(7);
});

describe.each([
  [
    "a primary limit",
    [403, { message: "API rate limit exceeded" }, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }],
    1000,
  ],
  ["a secondary limit", [403, { message: "You have exceeded a secondary rate limit" }], 60_000],
  ["a secondary limit with Retry-After", [429, { message: "secondary rate limit" }, { "retry-after": "9" }], 9000],
  [
    "a limit with status 200",
    [200, { errors: [{ type: "RATE_LIMITED", message: "Over" }] }, { "retry-after": "3" }],
    3000,
  ],
  ["a secondary limit with status 200", [200, { errors: [{ message: "a secondary rate limit" }] }], 60_000],
  ["a 500", [500, { message: `Oops, ${TOKEN}` }], 200],
  ["an HTML page", [200, "<html>Maintenance</html>"], 200],
  [
    "partial data",
    [
      200,
      {
        data: { repository: { pullRequest: null } },
        errors: [{ type: "INTERNAL", path: ["repository", "pullRequest"], message: "Oops" }],
      },
    ],
    200,
  ],
])("%s", (_, reply, pause) => {
  test("is waited out", async () => {
    const { github, fake, pauses } = await connect({ pulls: [{ number: 7, head: HEAD }] });
    fake.intercept = () => (fake.requests.length === 1 ? reply : undefined);
    expect((await github.pullRequest(7)).head).toBe(HEAD);
    expect(pauses).toEqual([pause]);
  });

  test("is an outage if it lasts, and never a missing pull request", async () => {
    const { github, fake } = await connect();
    fake.intercept = () => reply;
    const error = await github.pullRequest(7).catch((each) => each);
    expect(error).toBeInstanceOf(UnreachableError);
    expect(`${error.stack} ${JSON.stringify(error)}`).not.toContain(TOKEN);
    expect(fake.requests.length).toBeLessThanOrEqual(4);
  });
});

test.each([
  ["never comes", () => new Promise(() => {})],
  ["has another shape", () => [200, { data: { repository: { pullRequest: { title: 7 } } } }]],
  ["is empty", () => [200, {}]],
  ["says to come back in an hour", () => [403, { message: "API rate limit exceeded" }, { "retry-after": "3600" }]],
])("a reply that %s is an outage", async (_, intercept) => {
  const { github, fake } = await connect({}, {}, { timeoutMs: 100 });
  fake.intercept = intercept;
  await expect(github.pullRequest(7)).rejects.toThrow(UnreachableError);
  await expect(github.run("5")).rejects.toThrow(UnreachableError);
});

test("a list of jobs that stops short is an outage", async () => {
  const { github, fake } = await connect();
  fake.intercept = () => [200, { total_count: 3, jobs: [] }];
  await expect(github.jobs("5", 1)).rejects.toThrow("only some of the jobs");
});
