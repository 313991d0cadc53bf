import { flagValue, withArg } from "../../model/args.ts";
import { canonicalJson, groupBy, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Process } from "../../model/launch.ts";
import { commandText } from "../../model/shell-quote.ts";
import { requireHarmless } from "../../upstream/recipe/harmless.ts";
import { type Recipe, type RecipeService, serviceSchema } from "../../upstream/recipe/schema.ts";
import { mapStrings } from "../../upstream/recipe/values.ts";
import { onNodesOf, PLACES } from "../placement/places.ts";
import type { Allocation } from "./allocation.ts";
import { splitCommandLine } from "./arguments.ts";
import { type LaunchPart, ownImage, type RecipeJob } from "./job.ts";
import { MOONCAKE_PORTS, mooncakeEnv, mooncakeMasterOf } from "./mooncake.ts";
import { OTHER_SERVICES, SERVICE_KINDS, type ServiceKind } from "./service-kinds.ts";
import type { BuiltWorkers } from "./workers.ts";

/** The only shell lines of upstream's that are plain enough to run unread. */
const LIMIT = /^ulimit( -[A-Za-z]+ (\d+|unlimited))+$/;

const DISCOVERY_VARIABLES = ["ETCD_ENDPOINTS", "NATS_SERVER"];

const GENERIC_NOTE = {
  code: "raw-shell",
  process: "service",
  text: "The commands of the services come from the recipe. Read them first.",
};

/** The side processes that start before the workers, and those that start last. */
export function buildServices(
  job: RecipeJob,
  allocation: Allocation,
  workers: BuiltWorkers,
): { early: LaunchPart; late: LaunchPart } {
  const services = [...job.recipe.services, ...impliedServices(job.recipe, workers)]
    .filter(({ enabled, type }) => enabled && !OTHER_SERVICES.test(type))
    .map((service) => {
      const kind = kindOf(service, job);
      return { start: service.start ?? kind.start, process: serviceProcess(job, service, kind, allocation) };
    });
  const startingAt = (start: ServiceKind["start"]): Process[] =>
    services.filter((each) => each.start === start).map(({ process }) => process);
  const notes = services.some(({ process }) => process.kind === "service") ? [GENERIC_NOTE] : [];
  return {
    early: { processes: [...startingAt("infra"), ...foldStores(startingAt("before_workers"))], notes },
    late: { processes: startingAt("after_frontend") },
  };
}

function impliedServices(recipe: Recipe, { needs }: BuiltWorkers): RecipeService[] {
  const undeclared = needs.filter(({ type }) => !recipe.services.some((service) => service.type === type));
  return [...groupBy(undeclared, ({ type }) => type)].map(([type, [{ role }, ...others]]) =>
    serviceSchema.parse({ name: type, type, placement: { node: others.length > 0 ? "workers" : role } }),
  );
}

function kindOf({ type, options }: RecipeService, { pipeline }: RecipeJob): ServiceKind {
  const kind = SERVICE_KINDS.get(type);
  if (!kind) throw new LaneError(`the service type ${type} is not modelled`);
  const unknown = Object.keys(options).filter((key) => !kind.options?.includes(key));
  requireHarmless(
    unknown.map((key) => `services.*.options.${key}`),
    pipeline.harmless,
  );
  return kind;
}

function serviceProcess(job: RecipeJob, written: RecipeService, kind: ServiceKind, allocation: Allocation): Process {
  const { recipe } = job;
  const node = written.placement.node ?? kind.node;
  const place = placeOf(node, allocation);
  const service = mapStrings(written, (text) => fillTemplate(text, recipe, node, place.count));
  const lines = (service.preamble ?? "").split("\n").filter((line) => line.trim() !== "");
  return {
    kind: kind.kind,
    ...(service.name !== service.type && { name: service.name }),
    ...place,
    ...ownImage(job, service.container),
    ...(lines.length > 0 && (lines.every((line) => LIMIT.test(line)) ? { preamble: lines } : { rawShell: lines })),
    ...commandOf(service, kind),
    env: { ...inheritedEnv(job, service), ...service.env },
    removed: [],
  };
}

function commandOf({ name, command, args }: RecipeService, kind: ServiceKind): Pick<Process, "cmd" | "args"> {
  const line = [...(command.length > 0 ? command : kind.words), ...args];
  const stated = splitCommandLine(line);
  if (stated.words.length === 0) throw new LaneError(`the service ${name} has no command`);
  const defaults = command.length > 0 ? [] : kind.args;
  const unset = defaults.filter(([flag]) => !line.some((word) => word.split("=")[0] === flag));
  return { cmd: commandText(stated.words), args: [...unset, ...stated.args] };
}

function inheritedEnv(
  { recipe, router }: RecipeJob,
  { type, inherit_discovery_env }: RecipeService,
): Record<string, string> {
  if (type === "mooncake-store") return mooncakeEnv(recipe);
  if (type !== "generic" || !inherit_discovery_env) return {};
  const discovery = Object.entries(router?.recipe.workerEnv?.(recipe) ?? {});
  return Object.fromEntries(discovery.filter(([name]) => DISCOVERY_VARIABLES.includes(name)));
}

function placeOf(node: ServiceKind["node"], { roles }: Allocation): { count: number; placement: string } {
  if (node === "dedicated") return { count: 1, placement: PLACES.dedicated };
  if (node === "head" || node === "infra") return { count: 1, placement: PLACES.head };
  const isRole = node === "prefill" || node === "decode" || node === "agg";
  const count = unique(roles.filter(({ role }) => !isRole || role === node).flatMap(({ nodes }) => nodes)).length;
  if (count === 0) throw new LaneError(`a service is placed with ${node} workers, and there are none`);
  const name = isRole && node !== "agg" ? node : "worker";
  return { count, placement: onNodesOf(name, count) };
}

function fillTemplate(text: string, recipe: Recipe, node: string, count: number): string {
  const infra = mooncakeMasterOf(recipe) ? "$MOONCAKE_MASTER_IP" : "$HEAD_IP";
  return text.replace(/\{(\w+)\}/g, (match, name: string) => {
    if (/^node(_ip)?$/.test(name)) return "$NODE_IP";
    if (/^head_(node|ip)$/.test(name)) return "$HEAD_IP";
    if (/^infra_(node|ip)$/.test(name)) return infra;
    if (name === "master_port") return String(MOONCAKE_PORTS.master);
    if (name === "metadata_port") return String(MOONCAKE_PORTS.metadata);
    if (name === "role") return node;
    if (name === "index" && count === 1) return "0";
    if (name === "index" || name === "node_id") throw new LaneError(`the service template ${match} is not modelled`);
    return match;
  });
}

/** Stores that differ only in their port become one process. */
function foldStores(processes: Process[]): Process[] {
  const portOf = ({ kind, args }: Process): string | undefined =>
    kind === "mooncake-store" ? flagValue(args, "--port") : undefined;
  const general = ({ name: _, ...store }: Process): Process => ({
    ...store,
    args: withArg(store.args, ["--port", "$PORT"]),
  });
  const groups = [...groupBy(processes, (each) => (portOf(each) ? canonicalJson(general(each)) : each)).values()];
  return groups.map(([first, ...rest]) => {
    if (rest.length === 0) return first;
    const ports = [first, ...rest].flatMap((store) => portOf(store) ?? []);
    return { ...general(first), ...(groups.length > 1 && { name: first.name }), ports };
  });
}
