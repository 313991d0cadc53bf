import { hasFlag } from "../../model/args.ts";
import type { Process, Removal, Role } from "../../model/launch.ts";
import { commandText } from "../../model/shell-quote.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import type { RecipeRole } from "../../upstream/recipe/schema.ts";
import { mapStrings } from "../../upstream/recipe/values.ts";
import { engineOfRole } from "../engine.ts";
import type { PlacedRole } from "../placement/nodes.ts";
import { bindLocalValues } from "../placement/ports.ts";
import { sidecarOf } from "../routers/dynamo/workers.ts";
import type { Allocation } from "./allocation.ts";
import { isImageName, joinParts, type LaunchPart, ownImage, type RecipeJob } from "./job.ts";
import { mooncakeEnv } from "./mooncake.ts";
import { NUMA_KNOBS, numaNotes } from "./numa.ts";
import type { WorkerPlan } from "./support.ts";

export interface BuiltWorkers extends LaunchPart {
  processes: Process[];
  sidecars: Process[];
  dataRanks: number;
  /** The types of service that roles need on their nodes. */
  needs: { type: string; role: Role }[];
}

export function buildWorkers(job: RecipeJob, { roles }: Allocation): BuiltWorkers {
  const parts = roles.flatMap((placed) => {
    const settings = job.recipe.roles[placed.role];
    return settings ? [buildWorker(job, placed, planOf(job, placed, settings))] : [];
  });
  const launch = joinParts(...parts);
  const sharing = launch.processes.filter(({ instances }) => instances);
  const dataRanks = Math.max(1, ...sharing.map((worker) => job.engine.topology(worker, launch.files).dp));
  return {
    ...launch,
    processes: launch.processes.map((worker) => bindLocalValues(worker, { dataRanks, vendor: job.lane.vendor })),
    sidecars: parts.flatMap(({ sidecars }) => sidecars),
    dataRanks,
    needs: parts.flatMap(({ needs }) => needs),
  };
}

function planOf(
  job: RecipeJob,
  { role, gpus, nodesPerWorker, instances }: PlacedRole,
  settings: RecipeRole,
): WorkerPlan {
  const { recipe, lane } = job;
  const ownNuma = Object.entries(settings).filter(([key]) => NUMA_KNOBS.includes(key));
  return {
    recipe,
    role,
    settings,
    knobs: { ...(settings.engine ?? recipe.engine), ...Object.fromEntries(ownNuma) },
    checkpoint: lane.checkpoint,
    servedName: servedName(job),
    nodes: nodesPerWorker,
    gpus,
    sharesNode: instances !== undefined,
  };
}

function buildWorker(job: RecipeJob, placed: PlacedRole, plan: WorkerPlan): Omit<BuiltWorkers, "dataRanks"> {
  const { recipe, role, settings, nodes, gpus } = plan;
  const command = engineOfRole(job.engine, role).recipe.worker(plan);
  const { preamble, otherRanks, placement = placed.placement, bookkeeping = [], service, sidecar } = command;
  const { MOONCAKE_LOCAL_HOSTNAME, ...mooncake } = mooncakeEnv(recipe);
  const statedEnv = {
    ...job.router?.recipe.workerEnv?.(recipe),
    ...(MOONCAKE_LOCAL_HOSTNAME && { MOONCAKE_LOCAL_HOSTNAME }),
    ...mapStrings({ ...settings.env, ...recipe.environment }, fillTemplate),
  };
  const worker: Process = {
    kind: "worker",
    role,
    count: placed.workers,
    nodes,
    gpus,
    ...workerImage(job, plan),
    ...(placement && { placement }),
    ...(preamble && { preamble }),
    cmd: commandText(command.words),
    args: command.args,
    env: { ...statedEnv, ...command.env, ...mooncake },
    ...(otherRanks && { otherRanks }),
    ...(placed.instances && { instances: placed.instances }),
    removed: [],
  };
  const names = ["HEAD_NODE_IP", ...bookkeeping, ...(job.router?.recipe.bookkeeping ?? [])];
  return {
    processes: [{ ...worker, removed: leftOut(names, worker) }],
    sidecars: sidecar ? [sidecarOf(worker, sidecar, statedEnv)] : [],
    files: command.files,
    install: command.install,
    notes: [...(command.notes ?? []), ...numaNotes(role, plan.knobs)],
    needs: service ? [{ type: service, role }] : [],
  };
}

/** The recipe's own image for a role wins. Only without one does a second engine take the image that the row names. */
function workerImage(job: RecipeJob, { role, settings }: WorkerPlan): { image?: string } {
  const { engine, row, recipe } = job;
  const named = role === "prefill" && engine.prefill ? row.settings[engine.prefill.imageSetting] : undefined;
  const container = named && !isImageName(settings.container) ? named : settings.container;
  return ownImage(job, container ?? recipe.model.container);
}

function servedName({ recipe: { roles }, lane }: RecipeJob): string {
  const names = [roles.prefill, roles.agg, roles.decode].map(
    (role) => role?.args["served-model-name"] ?? role?.args.served_model_name,
  );
  return pythonStr([names.find(Boolean) ?? lane.checkpoint].flat()[0]);
}

/** The launcher formats variables as Python does. */
function fillTemplate(value: string): string {
  return value.replace(/\{\{|\}\}|\{node(_ip)?\}/g, (match) => (match.length === 2 ? match.charAt(0) : "$NODE_IP"));
}

/** Records the launcher's own settings for health checks, logs and placement, unless the command has them. */
function leftOut(names: string[], { args, env }: Process): Removal[] {
  return names
    .filter((name) => !hasFlag(args, name) && !(name in env))
    .map((name) => ({ name, reason: "launcher bookkeeping" }));
}
