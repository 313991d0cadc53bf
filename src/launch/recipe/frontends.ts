import type { Note } from "../../model/launch.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import { PLACES } from "../placement/places.ts";
import { PUBLIC_PORT } from "../placement.ts";
import type { Allocation } from "./allocation.ts";
import { joinParts, type LaunchPart, ownImage, type RecipeJob } from "./job.ts";
import { buildNginx, PORT_BEHIND_NGINX } from "./nginx.ts";
import type { BuiltWorkers } from "./workers.ts";

const NUMA_NOTE: Note = {
  code: "numa-bind",
  text: "The benchmark bound the frontend to NUMA node 0, by starting it under `numactl --cpunodebind=0 --membind=0`.",
};

/** What stands in front of the workers, as the part that starts before them and the part that starts after. */
export function buildFrontends(
  job: RecipeJob,
  allocation: Allocation,
  workers: BuiltWorkers,
): { early: LaunchPart; late: LaunchPart } {
  const { recipe, row, router, engine } = job;
  const { frontend } = recipe;
  const replicas = frontend.enable_multiple_frontends && allocation.nodes > 1 ? replicasOf(recipe, allocation) : 0;
  const port = replicas > 0 ? PORT_BEHIND_NGINX : PUBLIC_PORT;
  const part = router?.recipe.front({
    recipe,
    row,
    engine: engine.id,
    port,
    workers: workers.processes,
    dataRanks: workers.dataRanks,
  });
  if (!part) return { early: {}, late: {} };

  const place = PLACES[frontend.placement.node];
  const processes = part.processes?.map((process) => ({
    ...process,
    count: Math.max(replicas, 1),
    ...ownImage(job, frontend.container_image ?? recipe.model.container),
    placement: replicas > 0 ? PLACES.behindNginx : place,
  }));
  const notes = frontend.numa_bind ? [{ ...NUMA_NOTE, process: processes?.[0]?.kind }] : [];
  const placed = joinParts({ ...part, processes }, { notes });
  const nginx = replicas > 0 ? buildNginx(job, replicas, place) : {};
  return router?.recipe.startsBeforeWorkers?.(engine.id)
    ? { early: joinParts(nginx, placed), late: {} }
    : { early: nginx, late: placed };
}

/** Behind nginx, at most one frontend runs on each worker node but the head. */
function replicasOf({ frontend }: Recipe, { nodes }: Allocation): number {
  return Math.min(frontend.num_additional_frontends + 1, frontend.placement.node === "dedicated" ? nodes : nodes - 1);
}
