import { vllmRouter } from "../../../launch/routers/vllm.ts";
import { withoutFlags, workersOf } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import { jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Launch, Process, Role } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { MORIIO_WIRING } from "../builder/connectors.ts";
import type { BuilderCommand } from "../builder/preset.ts";
import { builderRouterOf } from "../builder/routers.ts";
import { ADDRESS_FLAGS } from "../builder/strategies.ts";

/** A worker as a preset must reproduce it. */
export interface Worker extends BuilderCommand {
  role: Role;
  nodes: number;
  image: string;
}

export function isDisaggregated(launch: Launch): boolean {
  return workersOf(launch).some(({ role }) => role !== "agg");
}

/** The builder knows Dynamo only for disaggregated serving. Elsewhere the derived `vllm serve` stands in. */
export function needsStandIn(launch: Launch): boolean {
  return !builderRouterOf(launch).aggregated && !isDisaggregated(launch);
}

export function launchFor({ launch, variants }: Point): Launch {
  if (!needsStandIn(launch)) return launch;
  const native = variants.find(({ router, kv }) => router === vllmRouter.id && kv === launch.kv);
  if (native) return native;
  throw new LaneError("the builder has no aggregated Dynamo worker, and no `vllm serve` could be derived");
}

/** The builder's clients and routers expect its own ports. Only a router that it does not show needs ours. */
function addressFlags(launch: Launch): string[] {
  const hasOwnRouter = !isDisaggregated(launch) && launch.processes.some(({ kind }) => kind === "router");
  return hasOwnRouter ? [] : ADDRESS_FLAGS;
}

/** Puts a JSON value on one line, since scripts spread it over several. */
function onOneLine(value: string): string {
  const json = value.includes("\n") ? parseJsonObject(value) : undefined;
  return json ? jsonObjectText(json) : value;
}

/** MoRI-IO workers register with the router, so they must name the builder's, and their own port in it. */
function rewired(value: string): string {
  if (!value.includes('"MoRIIOConnector"')) return value;
  return value.replace(/"(\w+)"\s*:\s*(?:"[^"]*"|\d+)/g, (entry, key) =>
    Object.hasOwn(MORIIO_WIRING, key) ? `"${key}":"${MORIIO_WIRING[key]}"` : entry,
  );
}

function workerOf(process: Process, launch: Launch, { checkpoint, image }: Point): Worker {
  const { cmd, args, env, otherRanks, role = "agg", nodes = 1 } = process;
  const { workerCommand, modelFlag } = builderRouterOf(launch);
  const namesModel = !modelFlag || args.some(([flag, value]) => flag === modelFlag && value === checkpoint);
  if (cmd !== workerCommand(checkpoint) || !namesModel)
    throw new LaneError(`the builder cannot start a worker as \`${cmd}\``);
  if (otherRanks?.add.some(([flag]) => flag !== "--headless")) {
    throw new LaneError("a preset cannot give the other nodes of a worker flags of their own");
  }
  const kept = withoutFlags(args, ...addressFlags(launch), ...(modelFlag ? [modelFlag] : []));
  return { role, nodes, image: process.image ?? image, args: kept.flat().map(onOneLine).map(rewired), env };
}

export function workersFor(launch: Launch, point: Point): [Worker, ...Worker[]] {
  const [first, ...others] = workersOf(launch).map((process) => workerOf(process, launch, point));
  const roles = [first, ...others].map((worker) => worker?.role).sort();
  if (!first || !["agg", "decode,prefill"].includes(roles.join())) {
    throw new LaneError("a preset holds one aggregated worker, or one kind of prefill and one of decode worker");
  }
  if (others.some(({ image }) => image !== first.image)) throw new LaneError("a preset has one image for both roles");
  return [first, ...others];
}
