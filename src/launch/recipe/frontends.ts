import { withoutFlags } from "../../model/args.ts";
import type { Arg, Note, Process } from "../../model/launch.ts";
import { commandText } from "../../model/shell-quote.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import { dynamoFrontend, PUBLIC_PORT } from "../placement.ts";
import type { Allocation } from "./allocation.ts";
import { verbatimArgs } from "./arguments.ts";
import { discoveryEnv } from "./dynamo.ts";
import { yamlText } from "./file-text.ts";
import { type Job, joinParts, ownImage, type Part } from "./job.ts";
import { buildNginx, PORT_BEHIND_NGINX } from "./nginx.ts";
import type { Workers } from "./workers.ts";

const POLICY_FILE = "router_policy.yaml";

const PLACES = {
  head: "on the head node",
  first_decode: "on the first decode node",
  dedicated: "on a node without workers",
};

const NUMA_NOTE: Note = {
  code: "numa-bind",
  text: "The benchmark bound the frontend to NUMA node 0, by starting it under `numactl --cpunodebind=0 --membind=0`.",
};

/** What stands in front of the workers. Dynamo's frontends start before them, and a router after. */
export function buildFrontends(job: Job, allocation: Allocation, workers: Workers): { early: Part; late: Part } {
  const { frontend } = job.recipe;
  const front = job.engine.recipe.frontends[frontend.type];
  const replicas = frontend.enable_multiple_frontends && allocation.nodes > 1 ? replicasOf(job.recipe, allocation) : 0;
  const port = replicas > 0 ? PORT_BEHIND_NGINX : PUBLIC_PORT;
  const part = front === "dynamo" ? dynamo(job.recipe, port) : front === "router" && router(job, workers, port);
  if (!part) return { early: {}, late: {} };

  const place = PLACES[frontend.placement.node];
  const processes = part.processes?.map((process) => ({
    ...process,
    count: Math.max(replicas, 1),
    ...ownImage(job, frontend.container_image ?? job.recipe.model.container),
    placement: replicas > 0 ? "on worker nodes other than nginx's, at most one on each" : place,
  }));
  const placed = joinParts({ ...part, processes }, { notes: frontend.numa_bind ? [NUMA_NOTE] : [] });
  const nginx = replicas > 0 ? buildNginx(job, replicas, place) : {};
  return front === "dynamo" ? { early: joinParts(nginx, placed), late: {} } : { early: nginx, late: placed };
}

/** Behind nginx, at most one frontend runs on each worker node but the head. */
function replicasOf({ frontend }: Recipe, { nodes }: Allocation): number {
  return Math.min(frontend.num_additional_frontends + 1, frontend.placement.node === "dedicated" ? nodes : nodes - 1);
}

function dynamo(recipe: Recipe, port: number): Part {
  const { args, env, worker_selection } = recipe.frontend;
  const policy: Arg[] = worker_selection ? [["--router-policy-config", POLICY_FILE]] : [];
  const stated = withoutFlags(verbatimArgs(args), "--http-port");
  return {
    processes: [
      dynamoFrontend([...stated, ...policy], { ...discoveryEnv(recipe), ...recipe.environment, ...env }, port),
    ],
    files: worker_selection ? [{ name: POLICY_FILE, content: yamlText({ worker_selection }) }] : [],
  };
}

function router({ recipe, row, engine }: Job, { processes, dataRanks }: Workers, port: number): Part | undefined {
  const command = engine.recipe.router({ recipe, row, port, workers: processes, dataRanks });
  if (!command) return undefined;
  const env = { ...(recipe.schema === 2 && recipe.environment), ...recipe.frontend.env };
  const process: Process = {
    kind: "router",
    count: 1,
    cmd: commandText(command.words),
    args: command.args,
    env,
    removed: [],
  };
  return { processes: [process], files: command.files, install: command.install };
}
