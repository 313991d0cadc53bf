// A full sync against one loopback server that plays git, GitHub and the dashboard, 100 ms away.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { readOutput } from "../../dist/index.js";
import { COMMIT, git } from "./inputs.mjs";
import { newPlace, run } from "./measure.mjs";

const LATENCY_MS = 100;
const OVERLAYS = 12;
const DAYS = 10;

/** The newest pull requests with a merge ref that edit a master config. */
function pullsToOverlay(clone) {
  const refs = git(clone, "for-each-ref", "--format=%(refname)", "refs/pull/*/merge").split("\n");
  const pulls = new Map();
  for (const pr of refs.map((ref) => Number(ref.split("/")[2])).sort((a, b) => b - a)) {
    const head = git(clone, "rev-parse", `refs/pull/${pr}/head`);
    const change = git(clone, "diff", "--unified=30", `${COMMIT}...${head}`, "--", "configs/*-master.yaml");
    if (change.includes("agentic-coding")) pulls.set(pr, head);
    if (pulls.size === OVERLAYS) break;
  }
  return pulls;
}

function rowsOf(lane, runId, date) {
  const side = (name, { tp, ep, dpAttention, workers }, isMultinode) =>
    Object.entries({ tp, ep, dp_attention: dpAttention, num_workers: isMultinode ? workers : 0 }).map(
      ([field, value]) => [`${name}_${field}`, value],
    );
  return lane.points.flatMap(
    ({ concs, declared: { agg, prefill = agg, decode = agg }, image, launch, provenance }, index) => {
      const isMultinode = provenance.recipe.includes("multi_node");
      return concs.map((conc) => ({
        ...{
          id: `${runId}${index + 100}${conc}`,
          benchmark_type: "agentic_traces",
          model: lane.modelPrefix,
          hardware: lane.hardware,
        },
        ...{ framework: lane.framework, precision: lane.precision, disagg: !agg, conc, image, date, metrics: {} },
        ...Object.fromEntries([...side("prefill", prefill, isMultinode), ...side("decode", decode, isMultinode)]),
        offload_mode: launch.kv === "none" ? "off" : "on",
        run_url: `https://github.com/SemiAnalysisAI/InferenceX/actions/runs/${runId}/attempts/1`,
      }));
    },
  );
}

/** Invented runs, one per lane, spread over some days. */
function dashboardFor(output) {
  const runs = output.pages
    .flatMap(({ lanes }) => lanes)
    .map((lane, index) => ({ lane, id: String(1000 + index), date: `2026-08-${10 + (index % DAYS)}` }));
  const rows = runs.flatMap(({ lane, id, date }) => rowsOf(lane, id, date));
  return ({ pathname, searchParams }) => {
    if (pathname.endsWith("/options")) return { models: output.pages.map(({ id }) => ({ name: id, dbKeys: [id] })) };
    if (pathname.includes("/benchmarks")) return rows.filter(({ model }) => model === searchParams.get("model"));
    const ofDay = runs.filter(({ date }) => date === searchParams.get("date"));
    return {
      runs: ofDay.map(({ id }) => ({ github_run_id: id })),
      runConfigs: ofDay.map(({ id }) => ({ github_run_id: id, head_sha: COMMIT })),
      changelogs: ofDay.map(({ id, lane }) => ({
        ...{ workflow_run_id: id, base_ref: COMMIT, head_ref: COMMIT, config_keys: [lane.key] },
        pr_link: `https://github.com/SemiAnalysisAI/InferenceX/pull/${id}`,
      })),
    };
  };
}

function pullReply(head) {
  const comments = { pageInfo: { hasNextPage: false, endCursor: null }, nodes: [] };
  const pullRequest = {
    title: "",
    state: "OPEN",
    headRefOid: head,
    headRefName: "b",
    mergeCommit: null,
    labels: { nodes: [] },
    comments,
  };
  return { data: { repository: { pullRequest } } };
}

function serveGit(clone, request, response) {
  const isAdvertisement = request.method === "GET";
  const args = ["upload-pack", "--stateless-rpc", ...(isAdvertisement ? ["--advertise-refs"] : []), clone];
  const child = spawn("git", args, {
    env: { ...process.env, GIT_PROTOCOL: "version=2" },
    stdio: ["pipe", "pipe", "ignore"],
  });
  response.setHeader("content-type", `application/x-git-upload-pack-${isAdvertisement ? "advertisement" : "result"}`);
  (request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request).pipe(
    child.stdin.on("error", () => {}),
  );
  child.stdout.pipe(response);
}

/** `synced` holds a git-only sync, which the dashboard's rows are made from. */
export async function networkSync(clone, synced) {
  const [pulls, dashboard] = [pullsToOverlay(clone), dashboardFor(readOutput(join(synced.workspace, "output")))];
  let seen = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    seen.push(url.pathname);
    await sleep(LATENCY_MS);
    if (url.pathname.startsWith("/git")) return serveGit(clone, request, response);
    const body = (await request.toArray()).join("");
    const reply =
      url.pathname === "/graphql" ? pullReply(pulls.get(JSON.parse(body).variables.number)) : dashboard(url);
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const url = `http://127.0.0.1:${server.address().port}`;
  const overlays = [...pulls.keys()].flatMap((pr) => ["--overlay", String(pr)]);
  const args = ["sync", "--repo", `${url}/git`, "--dashboard-url", `${url}/api`, "--no-images", ...overlays];
  const env = { GITHUB_TOKEN: "invented", GITHUB_API_URL: `${url}/rest`, GITHUB_GRAPHQL_URL: `${url}/graphql` };
  const [place, lines] = [newPlace(), []];
  for (const name of ["cold", "warm"]) {
    seen = [];
    const { seconds } = await run(place, args, env);
    const count = (pattern) => seen.filter((path) => pattern.test(path)).length;
    const lanes = readOutput(join(place.workspace, "output")).pages.flatMap((page) => page.lanes).length;
    lines.push(
      `Full sync of ${lanes} lanes with ${pulls.size} overlays, ${name}: ${seconds.toFixed(1)} s; ${count(/info\/refs/)} git fetches ` +
        `in ${count(/^\/git/)} round trips, ${count(/^\/(graphql|rest)/)} GitHub requests, ${count(/^\/api/)} dashboard requests.`,
    );
  }
  server.close();
  server.closeAllConnections();
  return lines;
}
