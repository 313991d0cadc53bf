// The builder's choices that could give a point's workers, before any flag is edited.
import { LaneError } from "../../../model/errors.ts";
import type { Launch } from "../../../model/launch.ts";
import { counted } from "../../../model/plain-text.ts";
import { RUST_FRONTEND, waysOn } from "../builder/build.ts";
import { KV_OFFLOADS, offersConnector, PD_CONNECTORS } from "../builder/connectors.ts";
import { editBetween, sameValues } from "../builder/json-edit.ts";
import type { BuilderCommand, Choices, Pool, PoolMode } from "../builder/preset.ts";
import type { Feature } from "../builder/recipe.ts";
import type { BuilderRouter } from "../builder/routers.ts";
import { type BuilderScope, DISAGGREGATED, dcpSizes, offersPool } from "../builder/scope.ts";
import { ranksPerPoolNode } from "../builder/strategies.ts";
import { flagsOf, valueOfFlag } from "../builder/tokens.ts";
import type { Worker } from "./workers.ts";

function sizeOf({ args }: BuilderCommand, kind: string): number {
  return Number(valueOfFlag(args, `--${kind}-parallel-size`) ?? 1);
}

/** The closest first. A worker on several nodes keeps its way of joining them, since no preset can change that. */
function modesOf(worker: Worker): PoolMode[] {
  const tensor: PoolMode[] = worker.args.includes("--enable-expert-parallel") ? ["tep", "tp"] : ["tp", "tep"];
  if (worker.nodes > 1) return worker.args.includes("--node-rank") ? tensor : ["dep"];
  return sizeOf(worker, "data") > 1 ? ["dep", ...tensor] : [...tensor, "dep"];
}

/** The strategies that could carry these workers, the closest first. */
export function strategiesFor(worker: Worker): string[] {
  if (worker.role !== "agg") return [DISAGGREGATED];
  const modes: string[] = modesOf(worker);
  if (worker.nodes === 1) return modes.map((mode) => `single_node_${mode}`);
  const isPipelined = sizeOf(worker, "pipeline") > 1 && !modes.includes("dep");
  return [...(isPipelined ? ["tp_pp"] : []), ...modes].map((mode) => `multi_node_${mode}`);
}

function poolOf(scope: BuilderScope, worker: Worker): Pool {
  const { role, nodes, args } = worker;
  const parallelism = modesOf(worker).find((mode) => offersPool(scope, mode, nodes));
  if (!parallelism || role === "agg") {
    throw new LaneError(`the recipe offers no ${role} pool of this kind on ${counted(nodes, "node")}`);
  }
  const perNode = Number(valueOfFlag(args, "--data-parallel-size-local"));
  if (parallelism === "dep" && nodes > 1 && perNode !== ranksPerPoolNode(scope, role)) {
    throw new LaneError(`the builder numbers the data-parallel ranks of the ${role} pool in another way`);
  }
  return { nodes, parallelism };
}

function usesConnector(workers: Worker[], name: string): boolean {
  return workers.every(({ args }) => valueOfFlag(args, "--kv-transfer-config")?.includes(`"${name}"`));
}

export function offloadOf(scope: BuilderScope, workers: Worker[], { processes }: Launch): string | undefined {
  const otherStore = processes.some(({ kind }) => kind === "mooncake-store") ? "distributed" : "centralized";
  return Object.entries(KV_OFFLOADS).find(
    ([id, { name, isOffered }]) => !id.includes(otherStore) && isOffered(scope, id) && usesConnector(workers, name),
  )?.[0];
}

function connectorOf(scope: BuilderScope, workers: Worker[], router: string): string {
  const [id, connector] = Object.entries(PD_CONNECTORS).find(([, { name }]) => usesConnector(workers, name)) ?? [];
  if (!id || !connector)
    throw new LaneError("the builder's pools transfer their KV cache only with NIXL, Mooncake or MoRI-IO");
  if (offersConnector(connector, scope, router)) return id;
  throw new LaneError(`the builder does not offer ${connector.name} on ${scope.gpu.id} behind the router ${router}`);
}

/** How much a preset would have to edit of a feature's flags. Infinity if the worker does not use the feature. */
function distance(layer: BuilderCommand, worker: Worker): number {
  const wanted = flagsOf(worker.args);
  const flags = flagsOf(layer.args).map(({ name, values }) => {
    const own = wanted.find((flag) => flag.name === name)?.values;
    if (own && sameValues(values, own)) return 0;
    const edit = own && name === "--speculative-config" && editBetween(values, own);
    return edit ? JSON.stringify(edit).length * ("method" in edit ? 100 : 1) : Infinity;
  });
  const variables = Object.entries(layer.env).map(([name, value]) => (worker.env[name] === value ? 0 : Infinity));
  const all = [...flags, ...variables];
  return all.length > 0 ? Math.max(...all) : Infinity;
}

function featureChoice(feature: Feature, scope: BuilderScope, workers: Worker[]): boolean | string {
  if (feature.companion) return false;
  const ways = [...waysOn(feature, scope)]
    .map(([way, layer]) => ({ way, cost: Math.max(...workers.map((worker) => distance(layer, worker))) }))
    .filter(({ cost }) => cost < Infinity);
  return ways.sort((a, b) => a.cost - b.cost)[0]?.way ?? false;
}

/** The builder's choices that come closest to the workers. All but the KV offload are stated, so no default applies. */
export function choicesFor(scope: BuilderScope, workers: [Worker, ...Worker[]], router: BuilderRouter["id"]): Choices {
  const [first] = workers;
  const { recipe, strategy, gpu } = scope;
  const isRust = recipe.model.rust_frontend !== "unsupported" && workers.every(({ env }) => env[RUST_FRONTEND] === "1");
  const features = Object.entries(recipe.features ?? {}).map(([name, each]) => [
    name,
    featureChoice(each, scope, workers),
  ]);
  const hasPools = strategy === DISAGGREGATED;
  return {
    image: first.image,
    ...(strategy === "single_node_tp" && { tp: Math.min(sizeOf(first, "tensor") || 1, gpu.gpus) }),
    select: {
      ...(strategy.startsWith("multi_node_") && { nodes: first.nodes }),
      ...(hasPools && {
        pd_router: router,
        pd_connector: connectorOf(scope, workers, router),
      }),
      frontend: isRust ? "rust" : "python",
      ...(features.length > 0 && { features: Object.fromEntries(features) }),
      ...(dcpSizes(scope).length > 0 && { dcp: sizeOf(first, "decode-context") }),
    },
    ...(hasPools && { roles: Object.fromEntries(workers.map((worker) => [worker.role, poolOf(scope, worker)])) }),
  };
}
