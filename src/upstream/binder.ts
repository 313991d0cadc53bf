import { lookUp } from "../model/collections.ts";
import { LaneError, SubmissionError } from "../model/errors.ts";
import { roleSchema } from "../model/launch.ts";
import type { LaneConfig, Row } from "../model/upstream.ts";
import type { Recipe } from "./recipe/schema.ts";
import { mapStrings } from "./recipe/values.ts";
import { type Cluster, dramBudgetGb, gpusOfWorker } from "./runners.ts";

export interface Workload {
  lane: LaneConfig;
  row: Row;
  cluster: Cluster;
}

/** Upstream has renamed its fabric facts, so they are told by their words. The first match wins. */
const FABRIC_PLACEHOLDERS: [name: RegExp, placeholder: string][] = [
  [/\bgid\b/, "$IB_GID_INDEX"],
  [/\b(tc|traffic)\b/, "$IB_TRAFFIC_CLASS"],
  [/\b(ifname|interface)\b/, "$SOCKET_IFNAME"],
  [/\befa\b/, "$EFA_DEVICES"],
  [/\b(ports|ucx)\b/, "$IB_DEVICE_PORTS"],
  [/\b(devices?|hca|nics?)\b/, "$IB_DEVICES"],
];

/** Writes into a recipe what the master config and the cluster decide: counts, memory sizes and fabric facts. */
export function bindRecipe({ benchmark, ...recipe }: Recipe, workload: Workload): Recipe {
  const { cluster } = workload;
  const gpusPerNode = recipe.resources.gpus_per_node ?? (recipe.schema === 2 ? cluster.gpusPerNode : undefined);
  const bound = {
    ...recipe,
    resources: {
      ...recipe.resources,
      gpus_per_node: gpusPerNode,
      gpu_type: recipe.resources.gpu_type ?? workload.lane.hardware,
    },
    roles: boundRoles(recipe.roles, workload),
  };
  return { ...mapStrings(bound, (text) => resolved(text, workload)), benchmark };
}

/** A row with `gpus-per-worker` overwrites the worker and GPU counts. Another only fills in what a fragment leaves out. */
function boundRoles(roles: Recipe["roles"], { lane, row, cluster }: Workload): Recipe["roles"] {
  const entries = roleSchema.options.map((name) => {
    const role = roles[name];
    const declared = row.declared[name];
    if (!role) return [name, role];
    const env = { ...cluster.env, ...role.env };
    if (!declared || lane.recipeDir === undefined) return [name, { ...role, env }];
    if (declared.gpusPerWorker)
      return [name, { ...role, env, workers: declared.workers, gpus: declared.gpusPerWorker }];
    const gpus = role.gpus ?? (lane.multinode ? undefined : gpusOfWorker(declared));
    return [name, { ...role, env, workers: role.workers ?? declared.workers, gpus }];
  });
  return Object.fromEntries(entries);
}

function resolved(text: string, workload: Workload): string {
  if (!text.includes("@")) return text;
  const fact = /^@fabric\.([\w-]+)$/.exec(text)?.[1];
  if (fact) return fabricValue(fact, workload.cluster);
  // Inside JSON, a quoted reference becomes a number.
  const sized = text.replace(/^@dram\.[\w-]+$|"@dram\.[\w-]+"/g, (match) => dramSize(match, workload));
  const unknown = /^@[a-z]+\.[\w-]+$|@(?:fabric|dram)\.[\w-]+/.exec(sized)?.[0];
  if (unknown) throw new LaneError(`the reference ${unknown} cannot be resolved where it stands`);
  return sized;
}

function fabricValue(name: string, { id, fabric }: Cluster): string {
  const placeholder = FABRIC_PLACEHOLDERS.find(([pattern]) => pattern.test(name))?.[1];
  const value = placeholder ?? lookUp(fabric, name);
  if (value === undefined) throw new SubmissionError(`runners.yaml gives no @fabric.${name} for ${id}`);
  return value;
}

function dramSize(reference: string, { lane, row, cluster }: Workload): string {
  const [, share, unit] = /\.(total|per-gpu)-(gb|bytes)"?$/.exec(reference) ?? [];
  const worker = row.declared.agg ?? row.declared.prefill;
  const budget = dramBudgetGb(cluster, lane, row);
  if (!share || !worker || budget === 0) throw new LaneError(`row ${row.index} has no memory budget for ${reference}`);
  const gpus = share === "total" ? 1 : Math.min(gpusOfWorker(worker), cluster.gpusPerNode ?? Infinity);
  return String(Math.floor((budget * (unit === "gb" ? 1 : 1e9)) / gpus));
}
