// An invented upstream of any size in today's layout, with a dashboard that has measured it and open pull requests.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { stringify } from "yaml";
import { scratch } from "./measure.mjs";

const HARDWARE = ["h200", "b200", "b300", "gb200", "gb300"];
const LANES_PER_MODEL = HARDWARE.length * 2;
const SHAPES = [4, 8];
const CONCS = [1, 4, 16, 64];
const FLAGS_PER_RECIPE = 30;
const ROOT = "inferencex-e2e";
const LAST_PAGE = { hasNextPage: false, endCursor: null };

function laneAt(index) {
  const [model, hardware] = [`model${Math.floor(index / LANES_PER_MODEL)}`, HARDWARE[index % HARDWARE.length]];
  const precision = index % LANES_PER_MODEL < HARDWARE.length ? "fp4" : "fp8";
  const date = `2026-11-${String(1 + (index % 28)).padStart(2, "0")}`;
  return {
    key: `${model}-${precision}-${hardware}-sglang-agentic`,
    model,
    hardware,
    precision,
    run: `${1000 + index}`,
    date,
  };
}

function masterEntry({ key, model, hardware, precision }) {
  const rowOf = (tp) => ({ tp, "kv-offloading": "none", "conc-list": [...CONCS], "srt-recipe": `tp${tp}.yaml` });
  const lane = { image: "invented/sglang:v1", model: `invented/${model}`, "model-prefix": model, precision };
  const scenarios = { "agentic-coding": [{ "search-space": SHAPES.map(rowOf) }] };
  return [
    key,
    {
      ...lane,
      runner: `cluster:${hardware}-lab`,
      framework: "sglang",
      multinode: false,
      "srt-recipe-dir": key,
      scenarios,
    },
  ];
}

/** One recipe for each shape, with an override for each concurrency. */
function recipeFiles({ key, run }, pageSize) {
  const flags = Array.from({ length: FLAGS_PER_RECIPE }, (_, index) => [`invented-setting-${index}`, `${run}${index}`]);
  return SHAPES.map((tp) => {
    const args = { "tensor-parallel-size": tp, "page-size": pageSize, ...Object.fromEntries(flags) };
    const base = {
      ...{ schema: 2, engine: "sglang", resources: { gpus_per_node: 8 } },
      frontend: { type: "sglang", enable_multiple_frontends: false },
      roles: { agg: { nodes: 1, args, env: { NCCL_CUMEM_ENABLE: "1" } } },
    };
    const overrides = CONCS.map((conc) => [
      `override_c${conc}`,
      { roles: { agg: { args: { "max-running-requests": conc * 2 } } }, benchmark: { env: { CONC: `${conc}` } } },
    ]);
    return [
      `${ROOT}/benchmarks/single_node/srt-slurm-recipes/${key}/tp${tp}.yaml`,
      stringify({ base, ...Object.fromEntries(overrides) }),
    ];
  });
}

/** Main has one commit for each lane, as if each had been measured by its own pull request. */
function createRepository(lanes, pulls) {
  const folder = scratch();
  const git = (args, input = "") =>
    execFileSync("git", ["-C", folder, ...args], { input, encoding: "utf8", maxBuffer: 2 ** 28 });
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (ref, files, from = "") =>
    `commit ${ref}\ncommitter bench <bench@example.com> 0 +0000\n${data("change")}${from}` +
    files.map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join("");
  const master = [`${ROOT}/configs/nvidia-master.yaml`, stringify(Object.fromEntries(lanes.map(masterEntry)))];
  const stream = [
    ...lanes.map((lane, index) =>
      commit("refs/heads/main", [...(index === 0 ? [master] : []), ...recipeFiles(lane, 64)]),
    ),
    ...lanes
      .slice(0, pulls)
      .map((lane, index) => commit(`refs/pull/${index + 1}/head`, recipeFiles(lane, 128), "from refs/heads/main\n")),
  ];
  git(["init", "--quiet", "--bare", "--initial-branch=main"]);
  git(["fast-import", "--quiet"], stream.join(""));
  const refs = git(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/pull"]);
  return {
    folder,
    commits: git(["rev-list", "--reverse", "main"]).split("\n"),
    heads: new Map([...refs.matchAll(/(\d+)\/head (\w+)/g)].map(([, pr, head]) => [Number(pr), head])),
  };
}

function rowsOf({ model, hardware, precision, run, date }) {
  const side = (name, tp) => ({
    [`${name}_tp`]: tp,
    [`${name}_ep`]: 1,
    [`${name}_dp_attention`]: false,
    [`${name}_num_workers`]: 0,
  });
  return SHAPES.flatMap((tp) =>
    CONCS.map((conc) => ({
      ...{
        id: `${run}${tp}${conc}`,
        benchmark_type: "agentic_traces",
        model,
        hardware,
        precision,
        framework: "sglang",
      },
      ...{ disagg: false, conc, image: null, date, offload_mode: "off", ...side("prefill", tp), ...side("decode", tp) },
      metrics: { tput_per_gpu: (1000 * conc) / tp, p90_intvty: (40 * tp) / conc },
      run_url: `https://github.com/SemiAnalysisAI/InferenceX/actions/runs/${run}/attempts/1`,
    })),
  );
}

function dashboardReply(lanes, commits, { pathname, searchParams }) {
  const models = [...new Set(lanes.map(({ model }) => model))];
  if (pathname.endsWith("/options")) return { models: models.map((name) => ({ name, dbKeys: [name] })) };
  if (pathname.includes("/benchmarks"))
    return lanes.filter(({ model }) => model === searchParams.get("model")).flatMap(rowsOf);
  const runs = lanes
    .map((lane, index) => ({ ...lane, commit: commits[index] }))
    .filter(({ date }) => date === searchParams.get("date"));
  return {
    runs: runs.map(({ run }) => ({ github_run_id: run })),
    runConfigs: runs.map(({ run, commit }) => ({ github_run_id: run, head_sha: commit })),
    changelogs: runs.map(({ run, key, commit }) => ({
      ...{ workflow_run_id: run, base_ref: commit, head_ref: commit, config_keys: [key] },
      pr_link: `https://github.com/SemiAnalysisAI/InferenceX/pull/${run}`,
    })),
  };
}

function githubReply(heads, { variables }) {
  const pullOf = (number) => ({
    ...{ number, title: "An invented change", state: "OPEN", isDraft: false, mergeCommit: null },
    ...{ baseRefName: "main", headRefName: "change", headRefOid: heads.get(number) },
    labels: { nodes: [{ name: "sweep-enabled" }] },
    comments: { pageInfo: LAST_PAGE, nodes: [] },
  });
  if (variables.number) return { data: { repository: { pullRequest: pullOf(variables.number) } } };
  return { data: { repository: { pullRequests: { pageInfo: LAST_PAGE, nodes: [...heads.keys()].map(pullOf) } } } };
}

/** Has the fields of a stage. Each of its pull requests retunes one lane. */
export async function openGenerated({ lanes: count, pulls }) {
  const lanes = Array.from({ length: count }, (_, index) => laneAt(index));
  const { folder, commits, heads } = createRepository(lanes, pulls);
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const body = (await request.toArray()).join("");
    const reply = body ? githubReply(heads, JSON.parse(body)) : dashboardReply(lanes, commits, url);
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    repo: folder,
    dashboardUrl: `${url}/api`,
    env: { GITHUB_TOKEN: "invented", GITHUB_API_URL: url, GITHUB_GRAPHQL_URL: `${url}/graphql` },
    close: () => server.close().closeAllConnections(),
  };
}
