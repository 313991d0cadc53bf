import { hasFlag } from "../../model/args.ts";
import type { Process, Removal, Role } from "../../model/launch.ts";
import { commandText } from "../../model/shell-quote.ts";
import { pythonStr } from "../../upstream/python-text.ts";
import type { RecipeRole } from "../../upstream/recipe-schema.ts";
import { mapStrings } from "../../upstream/recipe-values.ts";
import type { PlacedRole } from "../placement-nodes.ts";
import { bindLocalValues } from "../placement-ports.ts";
import type { Allocation } from "./allocation.ts";
import { discoveryEnv } from "./dynamo.ts";
import { type Job, joinParts, ownImage, type Part } from "./job.ts";
import { mooncakeEnv } from "./mooncake.ts";

const DYNAMO_BOOKKEEPING = ["DYN_SYSTEM_PORT", "DYN_LOG", "DYN_SKIP_SGLANG_LOG_FORMATTING"];

export interface Workers extends Part {
  processes: Process[];
  dataRanks: number;
  /** The types of service that roles need on their nodes. */
  needs: { type: string; role: Role }[];
}

export function buildWorkers(job: Job, { roles }: Allocation): Workers {
  const parts = roles.flatMap((placed) => {
    const settings = job.recipe.roles[placed.role];
    return settings ? [buildWorker(job, placed, settings)] : [];
  });
  const launch = joinParts(...parts);
  const sharing = launch.processes.filter(({ instances }) => instances);
  const dataRanks = Math.max(1, ...sharing.map((worker) => job.engine.topology(worker, launch.files).dp));
  const maskVariable = job.lane.vendor === "amd" ? "ROCR_VISIBLE_DEVICES" : undefined;
  const processes = launch.processes.map((worker) => bindLocalValues(worker, { dataRanks, maskVariable }));
  return { ...launch, processes, dataRanks, needs: parts.flatMap(({ needs }) => needs) };
}

function buildWorker(job: Job, placed: PlacedRole, settings: RecipeRole): Omit<Workers, "dataRanks"> {
  const { recipe, lane, engine } = job;
  const { role, workers, gpus, nodesPerWorker, instances } = placed;
  const {
    words,
    args,
    env,
    preamble,
    otherRanks,
    placement,
    bookkeeping = [],
    service,
    ...part
  } = engine.recipe.worker({
    recipe,
    role,
    settings,
    knobs: settings.engine ?? recipe.engine ?? {},
    checkpoint: lane.checkpoint,
    servedName: servedName(job),
    nodes: nodesPerWorker,
    gpus,
    sharesNode: instances !== undefined,
  });
  const { MOONCAKE_LOCAL_HOSTNAME, ...mooncake } = mooncakeEnv(recipe);
  const where = placement ?? placed.placement;
  const worker: Process = {
    kind: "worker",
    role,
    count: workers,
    nodes: nodesPerWorker,
    gpus,
    ...ownImage(job, settings.container ?? recipe.model.container),
    ...(where && { placement: where }),
    ...(preamble && { preamble }),
    cmd: commandText(words),
    args,
    env: {
      ...discoveryEnv(recipe),
      ...(MOONCAKE_LOCAL_HOSTNAME && { MOONCAKE_LOCAL_HOSTNAME }),
      ...mapStrings({ ...settings.env, ...recipe.environment }, fillTemplate),
      ...env,
      ...mooncake,
    },
    ...(otherRanks && { otherRanks }),
    ...(instances && { instances }),
    removed: [],
  };
  const names = ["HEAD_NODE_IP", ...bookkeeping, ...(recipe.frontend.type === "dynamo" ? DYNAMO_BOOKKEEPING : [])];
  return {
    ...part,
    processes: [{ ...worker, removed: leftOut(names, worker) }],
    needs: service ? [{ type: service, role }] : [],
  };
}

function servedName({ recipe: { roles }, lane }: Job): string {
  const names = [roles.prefill, roles.agg, roles.decode].map(
    (role) => role?.args["served-model-name"] ?? role?.args.served_model_name,
  );
  return pythonStr([names.find(Boolean) ?? lane.checkpoint].flat()[0]);
}

/** The launcher formats variables as Python does. */
function fillTemplate(value: string): string {
  return value.replace(/\{\{|\}\}|\{node(_ip)?\}/g, (match) => (match.length === 2 ? match.charAt(0) : "$NODE_IP"));
}

/** What the launcher sets for its own health checks, logs and placement, where the command does without. */
function leftOut(names: string[], { args, env }: Process): Removal[] {
  return names
    .filter((name) => !hasFlag(args, name) && !(name in env))
    .map((name) => ({ name, reason: "launcher bookkeeping" }));
}
