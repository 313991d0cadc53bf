import { cachingWorkers, flagNumber, flagValue, hasFlag } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, Process, RawLaunch } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import { isMap } from "../../upstream/python/yaml.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { LOCAL, WORKER_PORT } from "../placement/ports.ts";
import { workerArgs } from "../recipe/arguments.ts";
import { compactJson } from "../recipe/file-text.ts";
import { LMCACHE_PORT } from "../recipe/service-kinds.ts";
import type { Constraints, Values, WorkerCommand, WorkerPlan } from "../recipe/support.ts";
import { positiveNumber, sizeFlag, speculationLabel, withHyphens, withoutAcceptanceSettings } from "./flags.ts";

const PORT_FLAG = "--server-port";
const PIPELINE = ["--pipeline-parallel-size", "-pp"];

export const atom: Engine = {
  id: "atom",
  title: "ATOM",
  frameworks: ["atom", "atom-disagg"],
  programs: [{ entry: "atom.entrypoints.openai_server", kind: "worker" }],
  port: { flag: PORT_FLAG, value: WORKER_PORT },
  recipe: {
    knobs: ["connector", "mooncake_protocol"],
    worker,
    drafting: (values) => drafting(workerArgs(values)),
    constraints,
  },
  topology,
  speculation,
  withoutAcceptance,
  kvTier,
};

function topology(process: Process): Topology {
  const args = withHyphens(process.args);
  const data = sizeFlag(args, "--data-parallel-size", "-dp");
  const tp = sizeFlag(args, "--tensor-parallel-size", "-tp") * data;
  return {
    tp,
    ...(!hasFlag(args, "--enable-dp-attention") && { rankTp: tp / data }),
    ep: hasFlag(args, "--enable-expert-parallel") ? tp : 1,
    dp: hasFlag(args, "--enable-dp-attention") ? tp : data,
    pp: sizeFlag(args, ...PIPELINE),
    dcp: sizeFlag(args, "--decode-context-parallel-size", "-dcp"),
    gpus: tp * stages(args),
  };
}

/** Each pipeline and prefill-context stage has tensor ranks of its own. */
function stages(args: Arg[]): number {
  return sizeFlag(args, ...PIPELINE) * sizeFlag(args, "--prefill-context-parallel-size", "-pcp");
}

function drafting(args: Arg[]): Drafting | undefined {
  const method = flagValue(args, "--method")?.toLowerCase();
  if (!method) return undefined;
  return {
    method,
    draftLength: flagNumber(args, "--num-speculative-tokens"),
    draftModel: flagValue(args, "--draft-model"),
    // ATOM has no flag for the sampler; upstream takes its DSpark to be probabilistic.
    sampling: method === "dspark" ? "probabilistic" : undefined,
  };
}

function speculation({ args }: Process): Speculation | undefined {
  const draft = drafting(withHyphens(args));
  if (!draft) return undefined;
  const { method, draftLength } = draft;
  return { ...draft, label: speculationLabel(method, draftLength) };
}

function withoutAcceptance(process: Process): { worker: Process; length?: number } {
  const args = withHyphens(process.args);
  const rate = flagNumber(args, "--spec-decode-acceptance-rate");
  const drafts = flagNumber(args, "--num-speculative-tokens");
  // A rate is the accepted share of the draft tokens; golden lengths have two decimals.
  const fromRate = rate && drafts && Number((1 + rate * drafts).toFixed(2));
  return {
    worker: withoutAcceptanceSettings(process, /^--spec[-_]decode[-_]acceptance[-_]/),
    length: positiveNumber(flagValue(args, "--spec-decode-acceptance-length") ?? fromRate),
  };
}

function kvTier(launch: RawLaunch): string {
  const configs = cachingWorkers(launch).map(({ args }) => flagValue(withHyphens(args), "--kv-transfer-config"));
  if (configs.some((config) => config?.includes("mooncake_store"))) return "mooncake";
  return configs.some((config) => config?.includes("lmcache")) ? "lmcache" : "none";
}

function constraints(values: Values, row: DeclaredWorker): Constraints {
  const args = workerArgs(values);
  return {
    "enable-expert-parallel": [hasFlag(args, "--enable-expert-parallel"), row.ep > 1],
    "enable-dp-attention": [hasFlag(args, "--enable-dp-attention"), row.dpAttention],
    "decode-context-parallel-size": [sizeFlag(args, "--decode-context-parallel-size"), row.dcp],
  };
}

function worker(plan: WorkerPlan): WorkerCommand {
  if (plan.nodes > 1) throw new LaneError("an ATOM worker on several nodes is not modelled");
  const { "extra-kv-connectors": extra, ...values } = plan.settings.args;
  const tensorSize = plan.gpus / stages(workerArgs(values));
  if (!Number.isInteger(tensorSize)) throw new LaneError(`the ${plan.role} worker's stages do not divide its GPUs`);
  const connectors = [...transferConnectors(plan), ...(Array.isArray(extra) ? extra.map(withLmcachePort) : [])];
  return {
    words: ["python3", "-m", "atom.entrypoints.openai_server"],
    args: [
      ["--model", plan.checkpoint],
      ["--host", "0.0.0.0"],
      [PORT_FLAG, LOCAL.port],
      ["-tp", String(tensorSize)],
      ...transferArgs(connectors),
      ...workerArgs(values, (key) => key),
    ],
    env: { ATOM_HOST_IP: "$NODE_IP" },
  };
}

function transferArgs(connectors: unknown[]): Arg[] {
  if (connectors.length === 0) return [];
  const config = compactJson(connectors.length > 1 ? { kv_connector: "multi", connectors } : connectors[0]);
  // The port is a JSON number once the placeholder is filled in.
  return [["--kv-transfer-config", config.replace(`"${LOCAL.transferPort}"`, () => LOCAL.transferPort)]];
}

function transferConnectors({ role, knobs }: WorkerPlan): Values[] {
  if (role === "agg") return [];
  return [
    {
      kv_role: role === "prefill" ? "kv_producer" : "kv_consumer",
      kv_connector: knobs.connector ?? "mooncake",
      proxy_ip: "$NODE_IP",
      handshake_port: LOCAL.transferPort,
      protocol: knobs.mooncake_protocol ?? undefined,
    },
  ];
}

function withLmcachePort(connector: unknown): unknown {
  if (!isMap(connector) || connector.kv_connector !== "lmcache_mp") return connector;
  const stated = isMap(connector.kv_connector_extra_config) ? connector.kv_connector_extra_config : {};
  return { ...connector, kv_connector_extra_config: { "lmcache.mp.port": LMCACHE_PORT, ...stated } };
}
