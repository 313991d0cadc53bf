// Invented lanes and measurements that cover every state of the explorer.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { encodeDataFiles } from "../../src/workspace/data-files.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aProcess, aProvenance, aWorker } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

export const MARKUP = `</script><!--<img src=x onerror="alert(1)"><b>&amp; $(touch x) \`id\`; '"\\ |`;

export function measured(conc, p90_intvty, tput_per_gpu) {
  return [{ conc, rowId: `${conc}`, metrics: { p90_intvty, tput_per_gpu, p90_ttft: 0.8 } }];
}

function aggPoint(conc, x, y) {
  const worker = aWorker();
  worker.args.push(["--max-running-requests", `${conc}`]);
  const cached = { ...worker, args: [...worker.args, ["--enable-hierarchical-cache"]] };
  const donor = {
    lane: "heron-donor",
    hardware: "b300",
    commit: "2".repeat(40),
    settings: ["--enable-hierarchical-cache"],
  };
  return aPoint({
    concs: [conc],
    measurements: measured(conc, x, y),
    launch: aLaunch({ processes: [worker], syntheticAcceptance: 2.5 }),
    variants: [aLaunch({ processes: [cached], kv: "hicache", donor }), aLaunch({ router: "dynamo" })],
    unavailable: [{ kv: "mooncake", reason: "The image lacks the external linker." }],
  });
}

function disaggLane() {
  const processes = [
    aProcess({ kind: "nginx", cmd: "nginx", args: [["-c", "nginx.conf"]] }),
    aWorker({ role: "prefill", count: 2, env: { ETCD_ENDPOINTS: "http://$ETCD_IP:2379" } }),
    aWorker({ role: "decode", nodes: 2, gpus: 8, otherRanks: { add: [["--headless"]], drop: ["--port"] } }),
  ];
  const files = [{ name: "nginx.conf", content: "server $FRONTEND_0_IP:8180;\nproxy_set_header Host $host;\n" }];
  const point = aPoint({
    deploymentId: "heron-gb300-vllm#0",
    deployment: "Disagg 2P1D",
    concs: [64, 128],
    measurements: [...measured(64, 60, 50_000), ...measured(128, 30, 90_000)],
    launch: aLaunch({ router: "dynamo", processes, files, install: ["pip install ai-dynamo==9.9"] }),
  });
  return aLane({ key: "heron-gb300-vllm", engine: "vllm", hardware: "gb300", points: [point] });
}

function laneWith(status, lane = {}, origin = { run: null, attempt: null, pr: null, date: null }) {
  const key = `wren-${status}`;
  const point = aPoint({ deploymentId: `${key}#0`, status, provenance: aProvenance(origin) });
  return aLane({ key, points: [point], ...lane });
}

export function markupLane(value = MARKUP) {
  const worker = aWorker({
    args: [["--served-model-name", value]],
    env: { NOTE: MARKUP, REVERSED: "a\u202eb" },
    rawShell: [MARKUP],
    removed: [{ name: "--gone", reason: MARKUP }],
  });
  const launch = aLaunch({
    processes: [worker],
    files: [{ name: "x.json", content: `${MARKUP}\nEOF\n` }],
    notes: [{ code: "raw-shell", text: MARKUP }],
    setup: [{ command: MARKUP, reason: MARKUP }],
  });
  const point = aPoint({
    ...Object.fromEntries(["deployment", "detail", "checkpoint", "image"].map((field) => [field, MARKUP])),
    deploymentId: `${MARKUP}#0`,
    provenance: aProvenance({ recipe: MARKUP, override: MARKUP }),
    measurements: measured(4, 10, 10),
    unavailable: [{ kv: "hicache", reason: MARKUP }],
    launch,
  });
  return aLane({ key: MARKUP, held: MARKUP, points: [point] });
}

export function inventedOutput() {
  // The point at concurrency 16 is the only one that another beats on both axes.
  const agg = aLane({ points: [aggPoint(1, 200, 4000), aggPoint(4, 120, 15_000), aggPoint(16, 45, 30_000)] });
  const wrenLanes = [
    laneWith("unattributed"),
    laneWith("in-progress", { overlay: 77 }, { run: null, attempt: null, pr: 77, reason: "No /use comment." }),
    laneWith("verified-pr", { overlay: 78 }, { pr: 78, comment: "5" }),
    laneWith("verified", { held: "The dashboard did not answer." }, {}),
  ];
  return anOutput({
    hardware: [
      { id: "gb300", label: "GB300" },
      { id: "b300", label: "B300" },
    ],
    pages: [
      aPage({ lanes: [agg, disaggLane()] }),
      aPage({ id: "markup", title: MARKUP, frozen: MARKUP, lanes: [markupLane()] }),
      aPage({ id: "wren", title: "Wren", lanes: wrenLanes }),
    ],
  });
}

/** Runs `site` in a workspace, and gives the page's address. */
export async function siteOf(cwd, ...options) {
  const { code, stdout, stderr } = await runCli(["site", "--to", join(cwd, "site"), ...options], { cwd });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const url = pathToFileURL(join(cwd, "site", "index.html")).href;
  expect(stdout).toContain(url);
  return url;
}

export function workspaceWith(output) {
  const cwd = tempFolder();
  writeFiles(join(cwd, "output"), Object.fromEntries(encodeDataFiles(output)));
  return cwd;
}

export function siteWithLanes(...lanes) {
  return siteOf(workspaceWith(anOutput({ pages: [aPage({ lanes })] })));
}
