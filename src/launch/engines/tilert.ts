import { posix } from "node:path";
import { flagNumber, hasFlag } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, LaunchFile, Note, Process } from "../../model/launch.ts";
import type { Drafting } from "../../upstream/golden.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { LOCAL, RENDEZVOUS_PORT, WORKER_PORT } from "../placement/ports.ts";
import { headAddress } from "../placement.ts";
import { repeatedArgs } from "../recipe/arguments.ts";
import type { WorkerCommand, WorkerPlan } from "../recipe/support.ts";
import { positiveNumber, speculationLabel, textOf, withoutAcceptanceSettings } from "./flags.ts";
import { vllm } from "./vllm.ts";

const SERVER = "tilert.pd_vllm.decode_server";
const WEIGHTS = "model-weights-dir";
export const HTTP_PORT_FLAG = "--http-port";

/** TileRT only decodes. Its prefill workers are vLLM's, with a connector of TileRT's. */
export const tilert: Engine = {
  id: "tilert",
  title: "TileRT",
  frameworks: ["tilert"],
  programs: [{ entry: SERVER, kind: "worker" }, ...vllm.programs],
  port: { flag: HTTP_PORT_FLAG, value: WORKER_PORT },
  prefill: { engine: vllm, imageSetting: "PREFILL_IMAGE" },
  recipe: {
    knobs: ["served_model_name", "multi_node_launch"],
    worker,
    drafting: (values) => drafting(repeatedArgs(values)),
    constraints: () => ({}),
  },
  topology: (process, files) => (process.role === "prefill" ? vllm.topology(process, files) : topology(process)),
  speculation,
  withoutAcceptance: (process) =>
    process.role === "prefill"
      ? vllm.withoutAcceptance(process)
      : {
          worker: withoutAcceptanceSettings(process, /^TILERT_SIMULATE_ACC_/),
          length: positiveNumber(process.env.TILERT_SIMULATE_ACC_LEN),
        },
  kvTier: vllm.kvTier,
};

/** No flag gives the sizes: the server takes every GPU that it sees, and a batch per GPU turns on wide EP. */
function topology({ gpus = 1, env }: Process): Topology {
  const ranks = "TILERT_EP_BATCH" in env ? gpus : 1;
  return { tp: gpus, ep: ranks, dp: ranks, pp: 1, dcp: 1, gpus };
}

function drafting(args: Arg[]): Drafting | undefined {
  return hasFlag(args, "--with-mtp") ? { method: "mtp", draftLength: flagNumber(args, "--num-mtp") } : undefined;
}

/** `--with-mtp` turns on whichever draft the model has. The prefill runs the same one, and names it. */
function speculation(process: Process, files: LaunchFile[], prefill?: Process): Speculation | undefined {
  if (process.role === "prefill") return undefined;
  const draft = drafting(process.args);
  if (!draft) return undefined;
  const method = (prefill && vllm.speculation(prefill, files)?.method) ?? draft.method;
  return { ...draft, label: speculationLabel(method, draft.draftLength) };
}

function worker(plan: WorkerPlan): WorkerCommand {
  const { role, nodes, knobs, settings } = plan;
  if (role !== "decode") throw new LaneError(`TileRT only decodes, and cannot be the ${role} worker`);
  if (nodes > 1 && knobs.multi_node_launch !== "node-env") {
    throw new LaneError("a TileRT worker on several nodes is modelled only with multi_node_launch: node-env");
  }
  const weights = weightsFolder(plan);
  return {
    words: ["python3", "-m", SERVER],
    args: [
      ["--engine", "tilert"],
      [HTTP_PORT_FLAG, LOCAL.port],
      ["--ctrl-port", LOCAL.transferPort],
      ...repeatedArgs({ ...settings.args, ...(weights && { [WEIGHTS]: weights.folder }) }),
    ],
    ...(nodes > 1 && {
      env: {
        TILERT_PD_NNODES: String(nodes),
        TILERT_PD_NODE_RANK: "$NODE_RANK",
        TILERT_PD_RDZV: `${headAddress(role)}:${RENDEZVOUS_PORT}`,
      },
    }),
    notes: weights?.notes,
  };
}

/** The server reads its weights from a folder, and downloads nothing. */
function weightsFolder({ settings, checkpoint }: WorkerPlan): { folder: string; notes?: Note[] } | undefined {
  const stated = textOf(settings.args[WEIGHTS]);
  if (stated === checkpoint) return { folder: "$MODEL_DIR" };
  if (!stated?.startsWith("/")) return undefined;
  const text = `The benchmark's decode worker loaded a local folder named ${posix.basename(stated)}, and not the checkpoint as published. Convert ${checkpoint} for TileRT, and set WEIGHTS_DIR to the result.`;
  return { folder: "$WEIGHTS_DIR", notes: [{ code: "local-model", text }] };
}
