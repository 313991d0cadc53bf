import { quoteLiteral } from "../../model/shell-quote.ts";
import type { Recipe, RecipeService } from "../../upstream/recipe/schema.ts";
import { dynamoEnv, etcdProcess } from "../placement.ts";
import { joinParts, type Part } from "./job.ts";

const DEFAULT_VERSION = "0.8.0";
const NVIDIA_INDEX = "https://pypi.nvidia.com";
const NATS_STORE = "/tmp/nats";
const SOURCE = "https://github.com/ai-dynamo/dynamo";

function serviceOf(recipe: Recipe, type: string): RecipeService | undefined {
  return recipe.services.find((service) => service.type === type);
}

function usesNats(recipe: Recipe): boolean {
  const { request_plane, event_plane } = recipe.dynamo;
  return serviceOf(recipe, "nats")?.enabled ?? (request_plane === "nats" || event_plane === "nats");
}

/** How Dynamo's processes find each other. Empty in a launch without Dynamo. */
export function discoveryEnv(recipe: Recipe): Record<string, string> {
  if (recipe.frontend.type !== "dynamo") return {};
  return dynamoEnv({ request: recipe.dynamo.request_plane, event: recipe.dynamo.event_plane, nats: usesNats(recipe) });
}

/** etcd, NATS and the installation of Dynamo. */
export function buildDynamo(recipe: Recipe): Part {
  if (recipe.frontend.type !== "dynamo") return {};
  const etcd = serviceOf(recipe, "etcd")?.enabled === false ? [] : [{ ...etcdProcess(), ...placeOf(recipe, "etcd") }];
  return joinParts({ processes: etcd, install: installLines(recipe.dynamo) }, usesNats(recipe) ? nats(recipe) : {});
}

function placeOf(recipe: Recipe, type: string): { placement: string } {
  const isDedicated = serviceOf(recipe, type)?.placement.node === "dedicated";
  return { placement: isDedicated ? "on a node without workers" : "on the head node" };
}

function nats(recipe: Recipe): Part {
  const megabytes = Number(serviceOf(recipe, "nats")?.options.max_payload_mb);
  const server = { kind: "nats", count: 1, ...placeOf(recipe, "nats"), cmd: "nats-server", env: {}, removed: [] };
  if (!(megabytes > 0)) return { processes: [{ ...server, args: [["-js"], ["-sd", NATS_STORE]] }] };
  return {
    processes: [{ ...server, args: [["-c", "nats.conf"]] }],
    files: [
      {
        name: "nats.conf",
        content: `max_payload: ${megabytes * 1_048_576}\njetstream { store_dir: "${NATS_STORE}" }\n`,
      },
    ],
  };
}

function installLines({ install, top_of_tree, source }: Recipe["dynamo"]): string[] {
  if (!install) return [];
  const revision = top_of_tree ? "the tip of its main branch on the day of the run" : (source.sha ?? source.rev);
  if (revision) {
    const patches = source.patches.length > 0 ? `, with the Cargo patches ${source.patches.join("; ")}` : "";
    const note = `Build and install Dynamo from ${source.git ?? SOURCE} at ${revision}${patches}.`;
    return [`# ${note.replace(/\s+/g, " ")}`];
  }
  const version = source.wheel ?? source.pypi ?? DEFAULT_VERSION;
  const packages = ["ai-dynamo-runtime", "ai-dynamo"].map((name) => quoteLiteral(`${name}==${version}`));
  return [`pip install ${source.wheel ? "--pre " : ""}--extra-index-url ${NVIDIA_INDEX} ${packages.join(" ")}`];
}
