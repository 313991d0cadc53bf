import { createHash } from "node:crypto";
import { validate } from "@octokit/graphql-schema";
import { loopback } from "./loopback.ts";

export const TOKEN = "ghp_invented0token0for0tests";

/** A job as today's sweeps name it, for the invented lane that the fake dashboard also defaults to. */
export function aJob({
  conc,
  deployment = "TP4",
  lane = "heron fp4 cluster:b300-lab sgl",
  group = "agentic",
  ...rest
}) {
  return { name: `${group} / / p1.000 | ${lane} ${deployment}    c${conc}`, conclusion: "success", ...rest };
}

function connection(items, { after }, size = 100) {
  const start = Number(after ?? 0);
  const pageInfo = { hasNextPage: start + size < items.length, endCursor: String(start + size) };
  return { pageInfo, nodes: items.slice(start, start + size) };
}

function commentNode(comment, index) {
  const { body, association = "MEMBER", bot, id = 9000 + index } = comment.body ? comment : { body: comment };
  return {
    url: `https://github.com/invented/upstream/pull/1#issuecomment-${id}`,
    body,
    createdAt: new Date(Date.UTC(2026, 10, 1, 0, index)).toISOString(),
    authorAssociation: association,
    reactionGroups: bot ? [{ content: bot, reactors: { nodes: [{ login: "github-actions" }] } }] : [],
  };
}

function pullNode(pull, variables) {
  const { number, labels = [], comments = [] } = pull;
  return {
    number,
    title: pull.title ?? `Invented change ${number}`,
    state: (pull.state ?? "open").toUpperCase(),
    isDraft: pull.draft ?? false,
    baseRefName: pull.base ?? "main",
    headRefName: `change-${number}`,
    headRefOid: pull.head ?? "0".repeat(40),
    mergeCommit: pull.mergeCommit ? { oid: pull.mergeCommit } : null,
    labels: { nodes: labels.map((name) => ({ name })) },
    comments: connection(comments.map(commentNode), variables),
  };
}

const validated = new Map();

function graphqlReply({ pulls }, { query, variables }) {
  if (!validated.has(query)) validated.set(query, validate(query));
  if (validated.get(query).length > 0) return { errors: validated.get(query).map(({ message }) => ({ message })) };
  if (!variables.number) {
    const open = pulls.filter(({ state = "open" }) => state === "open").map((pull) => pullNode(pull, {}));
    return { data: { repository: { pullRequests: connection(open, variables, variables.size) } } };
  }
  const pull = pulls.find(({ number }) => number === variables.number);
  if (pull) return { data: { repository: { pullRequest: pullNode(pull, variables) } } };
  const error = {
    type: "NOT_FOUND",
    path: ["repository", "pullRequest"],
    message: "Could not resolve to a PullRequest",
  };
  return { data: { repository: { pullRequest: null } }, errors: [error] };
}

function runJson({ id, commit, attempt = 1, conclusion = "success", date = "2026-11-02", ...run }) {
  return {
    id: Number(id),
    run_attempt: attempt,
    display_title: run.title ?? "Run Sweep - Invented change",
    head_sha: commit,
    event: run.event ?? "pull_request",
    path: `.github/workflows/${run.workflow ?? "run-sweep.yml"}`,
    status: conclusion ? "completed" : "in_progress",
    conclusion,
    created_at: `${date}T08:00:00Z`,
  };
}

function restBody({ pulls, runs, commits }, { pathname, searchParams }) {
  const path = pathname.replace(/^\/repos\/[^/]+\/[^/]+/, "");
  const page = (items) => connection(items, { after: (Number(searchParams.get("page") ?? 1) - 1) * 100 }).nodes;
  const [, id, attempt, wantsJobs] = /^\/actions\/runs\/(\d+)(?:\/attempts\/(\d+))?(\/jobs)?$/.exec(path) ?? [];
  const run = runs.findLast((each) => String(each.id) === id && (!attempt || (each.attempt ?? 1) === Number(attempt)));
  if (run && !wantsJobs) return runJson(run);
  if (run) {
    const jobs = (run.jobs ?? []).map((job, index) => ({ id: 70_000 + index, ...job }));
    return { total_count: jobs.length, jobs: page(jobs) };
  }
  if (path === "/actions/workflows/run-sweep.yml/runs") {
    const ofBranch = runs.filter(({ pr }) => `change-${pr}` === searchParams.get("branch")).map(runJson);
    return { workflow_runs: ofBranch.filter(({ conclusion }) => conclusion === "success").reverse() };
  }
  const pull = pulls.find(({ number }) => path === `/pulls/${number}/commits`);
  if (pull) return page((pull.commits ?? [pull.head]).map((sha) => ({ sha })));
  const sha = commits.find((each) => path.startsWith("/commits/") && each.startsWith(path.slice("/commits/".length)));
  return sha && { sha };
}

function answer(github, { url, headers, body }) {
  if (url.pathname === "/graphql") {
    if (headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: "Bad credentials" }];
    return [200, graphqlReply(github, JSON.parse(body))];
  }
  const found = restBody(github, url);
  if (!found) return [404, { message: "Not Found" }];
  const etag = `"${createHash("sha1").update(JSON.stringify(found)).digest("hex")}"`;
  return headers["if-none-match"] === etag ? [304, ""] : [200, found, { etag }];
}

/**
 * An invented GitHub on loopback, which checks every query against GitHub's schema. Its data may be changed later.
 *
 * pulls: {number, head, state, mergeCommit, title, draft, labels, commits, comments: [text or {body, association, bot}]}
 * runs: {id, commit, attempt, conclusion, date, title, event, workflow, pr, jobs: [aJob(…)]}; one left out has expired
 * commits: the ids that can be looked up by a prefix
 *
 * `intercept(request)` may return `[status, body, headers]`, or a promise of that, instead of the honest reply.
 */
export async function fakeGitHub({ pulls = [], runs = [], commits = [] } = {}) {
  const github = { pulls, runs, commits, intercept: (_request) => undefined };
  const { url, requests } = await loopback(
    async (request) => (await github.intercept(request)) ?? answer(github, request),
  );
  const env = { GITHUB_TOKEN: TOKEN, GITHUB_API_URL: url, GITHUB_GRAPHQL_URL: `${url}/graphql` };
  return Object.assign(github, { url, requests, env });
}
