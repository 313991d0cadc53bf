import { cachingWorkers, flagNumber, flagValue, hasFlag, withoutFlags } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, Note, Process, RawLaunch, Role } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import { isMap } from "../../upstream/python/yaml.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { LOCAL, RENDEZVOUS_PORT, WORKER_PORT } from "../placement/ports.ts";
import { headAddress } from "../placement.ts";
import { oneOfEach, workerArgs } from "../recipe/arguments.ts";
import { compactJson } from "../recipe/file-text.ts";
import type { Constraints, Values, WorkerCommand, WorkerPlan } from "../recipe/support.ts";
import { modeArgs, when } from "../recipe/worker-flags.ts";
import { positiveNumber, sizeFlag, speculationLabel, withHyphens, withoutAcceptanceSettings } from "./flags.ts";

/** A headless engine serves no HTTP. It looks for free ports from 100 to 1000 above this one. */
const SCAN_PORT = 10000;
const HANDSHAKE_PORTS: Record<Role, number> = { agg: 31000, prefill: 31000, decode: 31001 };
const FORCED_LENGTH = "--synthetic-acceptance-length";

export const tokenspeed: Engine = {
  id: "tokenspeed",
  title: "TokenSpeed",
  frameworks: ["tokenspeed"],
  programs: [
    { entry: "tokenspeed.cli serve", kind: "worker" },
    { entry: "tokenspeed serve", kind: "worker" },
  ],
  port: { flag: "--port", value: WORKER_PORT },
  recipe: {
    knobs: [],
    worker,
    drafting: (values) => drafting(workerArgs(values)),
    acceptanceNote:
      "To force the acceptance length, the benchmark sampled with `--sampling-backend greedy`. " +
      "This command keeps the recipe's own sampling.",
    constraints,
  },
  topology,
  speculation,
  withoutAcceptance: (process) => ({
    worker: withoutAcceptanceSettings(process, /^--synthetic[-_]acceptance[-_]/),
    length: positiveNumber(flagValue(withHyphens(process.args), FORCED_LENGTH)),
  }),
  kvTier,
};

function topology(process: Pick<Process, "args">): Topology {
  const args = withHyphens(process.args);
  const dp = sizeFlag(args, "--data-parallel-size");
  const pp = sizeFlag(args, "--pipeline-parallel-size");
  const tensor =
    flagNumber(args, "--attn-tp-size", "--tensor-parallel-size", "--tp") ??
    Math.ceil(sizeFlag(args, "--world-size") / (dp * pp));
  const tp = tensor * dp;
  const ep =
    flagNumber(args, "--expert-parallel-size", "--ep-size") ?? (hasFlag(args, "--enable-expert-parallel") ? tp : 1);
  return { tp, rankTp: tensor, ep, dp, pp, dcp: sizeFlag(args, "--decode-context-parallel-size"), gpus: tp * pp };
}

function drafting(args: Arg[]): Drafting | undefined {
  const method = flagValue(args, "--speculative-algorithm")?.toLowerCase();
  if (!method) return undefined;
  return {
    method,
    draftLength: flagNumber(args, "--speculative-num-steps"),
    draftModel: flagValue(args, "--speculative-draft-model-path"),
    sampling: hasFlag(args, "--enable-speculative-sampling") ? "probabilistic" : undefined,
    verifier: flagValue(args, "--speculative-rejection-sample-method"),
  };
}

function speculation({ args }: Process): Speculation | undefined {
  const draft = drafting(withHyphens(args));
  return draft && { ...draft, label: speculationLabel(draft.method, draft.draftLength) };
}

/** The host store is on unless a flag turns it off. */
function kvTier(launch: RawLaunch): string {
  const args = cachingWorkers(launch).flatMap((each) => withHyphens(each.args));
  if (hasFlag(args, "--disable-kvstore")) return "none";
  return flagValue(args, "--kvstore-storage-backend") ?? "kvstore";
}

function constraints(values: Values, row: DeclaredWorker): Constraints {
  const { tp, ep, dp, dcp } = topology({ args: workerArgs(values) });
  return {
    "attention tensor × data parallel size": [tp, row.tp],
    "DP attention": [dp > 1, row.dpAttention],
    "ep-size": [ep, row.ep],
    "decode-context-parallel-size": [dcp, row.dcp, "preferred"],
  };
}

/** Where the gateway listens for the worker of a role. The worker dials it. */
export function handshakeOf({ role, nodes = 1 }: Pick<Process, "role" | "nodes">): { host: string; port: number } {
  return { host: role === "agg" && nodes === 1 ? "127.0.0.1" : "$HEAD_IP", port: HANDSHAKE_PORTS[role ?? "agg"] };
}

function worker(plan: WorkerPlan): WorkerCommand {
  const { role, nodes, settings } = plan;
  if (plan.sharesNode || (settings.workers ?? 1) > 1) {
    throw new LaneError("more than one TokenSpeed worker in a role or on a node is not modelled");
  }
  const gateway = handshakeOf(plan);
  const isLone = role === "agg" && nodes === 1;
  const stated = withoutFlags(statedArgs(settings.args), "--model", "--model-path", "--served-model-name");
  return {
    words: ["python3", "-m", "tokenspeed.cli", "serve", "--headless"],
    args: oneOfEach([
      ["--model", plan.checkpoint],
      ["--served-model-name", plan.servedName],
      ["--host", isLone ? gateway.host : "$NODE_IP"],
      ["--port", String(SCAN_PORT)],
      ["--dist-init-addr", `${isLone ? gateway.host : headAddress(role)}:${RENDEZVOUS_PORT}`],
      ...when(nodes > 1, ["--nnodes", String(nodes)], ["--node-rank", "$NODE_RANK"]),
      ...modeArgs(plan),
      ...when(role === "prefill", ["--disaggregation-bootstrap-port", LOCAL.bootstrapPort]),
      ["--data-parallel-address", gateway.host],
      ["--data-parallel-rpc-port", String(gateway.port)],
      ...stated,
    ]),
    notes: wheelNotes(plan.recipe),
    // Where they are left out, the launcher gives the first three the engine's own defaults.
    bookkeeping: [
      "--zmq-engine-index",
      "--nnodes",
      "--node-rank",
      ...(hasFlag(stated, "--enable-metrics") ? ["--metrics-port"] : []),
    ],
  };
}

/** The launcher writes a map as JSON. */
function statedArgs(values: Values): Arg[] {
  const entries = Object.entries(values).map(([key, value]) => [key, isMap(value) ? compactJson(value) : value]);
  return workerArgs(Object.fromEntries(entries));
}

function wheelNotes({ setup_script, environment }: Recipe): Note[] {
  const wheels = Object.keys(environment).filter((name) => name.endsWith("_WHEEL_URL"));
  if (!setup_script || wheels.length === 0) return [];
  const text = `The setup script installs TokenSpeed from the addresses in ${wheels.join(", ")}. Run it first, with the command's variables.`;
  return [{ code: "setup-installs-engine", text }];
}
