// An invented dashboard, driven by plain data: the runs that it has published, oldest first.
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const AGENTIC = "agentic_traces";

function role(side, { tp = 4, ep = 1, dpAttention = false, workers = 0 }) {
  const fields = { tp, ep, dp_attention: dpAttention, num_workers: workers };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${side}_${name}`, value]));
}

/**
 * A point is `{conc, tp, ep, dpAttention, workers}` or `{conc, prefill: {…}, decode: {…}}`.
 * Any other member is a field of the dashboard's row, and wins.
 */
function rowOf(point, index, run, number) {
  const { tp, ep, dpAttention, workers, prefill, decode, metrics, ...fields } = { ...run.curve, ...point };
  const worker = { tp, ep, dpAttention, workers };
  const repository = run.repository ?? "SemiAnalysisAI/InferenceX";
  return {
    id: `${run.id}${String(index).padStart(2, "0")}`,
    benchmark_type: AGENTIC,
    model: "heron",
    hardware: "b300",
    framework: "sglang",
    precision: "fp4",
    spec_method: "none",
    disagg: Boolean(decode),
    is_multinode: Boolean(decode || workers),
    ...role("prefill", prefill ? { workers: 1, ...prefill } : worker),
    ...role("decode", decode ? { workers: 1, ...decode } : worker),
    offload_mode: "off",
    image: null,
    recipe_fingerprint: null,
    metrics: { tput_per_gpu: 1000 * point.conc, p90_intvty: 400 / point.conc, ...metrics },
    date: run.date,
    workflow_run_id: String(number),
    run_started_at: `${run.date} 12:00:00+00`,
    run_url: `https://github.com/${repository}/actions/runs/${run.id}/attempts/${run.attempt ?? 1}`,
    ...fields,
  };
}

/** Each run replaces its curves, or extends them if it is `appendOnly`. */
function rowsOf(runs) {
  const current = new Map();
  const history = [];
  for (const [number, run] of runs.entries()) {
    const rows = (run.points ?? []).map((point, index) => rowOf(point, index, run, number));
    const curveOf = (row) => [row.model, row.hardware, row.framework, row.precision].join();
    const carrier = {
      curve_date: run.date,
      curve_workflow_run_id: String(number),
      curve_run_started_at: `${run.date} 12:00:00+00`,
    };
    for (const curve of new Set(rows.map(curveOf))) {
      const inherited = run.appendOnly ? (current.get(curve) ?? []) : [];
      const shown = [...inherited, ...rows.filter((row) => curveOf(row) === curve)];
      current.set(
        curve,
        shown.map((row) => ({ ...row, ...carrier })),
      );
      history.push(...current.get(curve));
    }
  }
  return { current: [...current.values()].flat(), history };
}

function workflowInfo(runs) {
  const changelog = (run, { base, head, keys = [], pr }) => ({
    workflow_run_id: String(run.id),
    date: run.date,
    base_ref: base ?? head,
    head_ref: head,
    config_keys: keys,
    pr_link: pr ? `https://github.com/SemiAnalysisAI/InferenceX/pull/${pr}` : null,
    append_only: Boolean(run.appendOnly),
  });
  return {
    runs: runs.map((run) => ({ github_run_id: String(run.id), name: run.title ?? "Run Sweep", date: run.date })),
    changelogs: runs.flatMap((run) => [run.merge ?? []].flat().map((merge) => changelog(run, merge))),
    configs: [],
    runConfigs: runs.map((run) => ({ github_run_id: String(run.id), head_sha: run.commit })),
  };
}

function reply({ runs, logs = {} }, route, query) {
  const { current, history } = rowsOf(runs);
  const models = [...new Set(history.map((row) => row.model))].map((key) => ({ name: `${key}-name`, dbKeys: [key] }));
  const ofModel = (rows) => {
    const model = models.find(({ name }) => name === query.get("model"));
    return model ? [200, rows.filter((row) => model.dbKeys.includes(row.model))] : [400, { error: "Unknown model" }];
  };
  const stored = logs[query.get("id")];
  if (route === "/views/options") return [200, { models: [...models, { name: "Other", dbKeys: ["other"] }] }];
  if (route === "/benchmarks") return ofModel(current);
  if (route === "/benchmarks/history") return ofModel(history);
  if (route === "/workflow-info") return [200, workflowInfo(runs.filter((run) => run.date === query.get("date")))];
  if (route === "/reproduce" && stored?.steps) {
    return [200, { logs: { files: Object.keys(stored.files ?? {}), launch: { steps: stored.steps } } }];
  }
  if (route === "/reproduce" && stored?.printed) {
    const engine = { engine_args: { source: "sglang-server-args", args: stored.printed } };
    return [200, { logs: { files: [], launch: null, engine_file: stored.engineFile ?? "server.log", engine } }];
  }
  if (route === "/server-log-files" && stored) return [200, Object.keys(stored.files ?? {})];
  const serverLog = stored?.files?.[query.get("file")];
  if (route === "/server-log" && serverLog !== undefined) return [200, { serverLog, nextOffset: null }];
  return [404, { error: "Not found" }];
}

/**
 * Serves on loopback until the test ends. Change `runs`, `logs` or `intercept` of the result at any time.
 * - runs: `{id, date, commit, merge: {base, head, pr, keys}, points, curve?, attempt?, title?, appendOnly?}`.
 *   `curve` holds defaults for the points. A row's id is its run's, then its index in two digits.
 * - logs: `{[row id]: {steps?, printed?, engineFile?, files: {name: text}}}`.
 * - intercept: `(route, body, query) => [status, body] | undefined`, for faults.
 */
export async function fakeDashboard(data = {}) {
  const dashboard = { runs: [], requests: [], ...data };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const route = pathname.replace("/api/v1", "");
    dashboard.requests.push(request.url.replace("/api/v1", ""));
    const normal = reply(dashboard, route, searchParams);
    const [status, body] = dashboard.intercept?.(route, normal[1], searchParams) ?? normal;
    response.writeHead(status, { "retry-after": "0" }).end(typeof body === "string" ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return Object.assign(dashboard, { url: `http://127.0.0.1:${server.address().port}/api/v1` });
}
