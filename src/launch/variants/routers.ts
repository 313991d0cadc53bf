import { uniqueBy } from "../../model/collections.ts";
import type { Launch, Process } from "../../model/launch.ts";
import { holdsFor } from "../../model/notes.ts";
import { filesStillRead } from "../files.ts";
import { keepingOwnNode } from "../placement/plan.ts";
import type { Router, Serving } from "../router.ts";
import { ROUTERS, routerById } from "../routers/index.ts";
import type { Translation } from "./support.ts";

export const ROUTING_KINDS = ["router", "frontend", "nginx", "nats"];

/** The launch with other processes, and without the files and notes that only the former ones needed. */
export function withProcesses(launch: Launch, processes: Process[]): Launch {
  const changed = { ...launch, processes, files: filesStillRead(launch, processes) };
  return { ...changed, notes: launch.notes.filter((note) => holdsFor(note, changed)) };
}

export function withoutRouterVariables(service: Process): Process {
  return ROUTERS.reduce((process, { detach }) => detach?.(process) ?? process, service);
}

/** The point's launch with the engine's plain workers, and nothing in front of them. */
function withoutRouter(translation: Translation): Serving {
  const { router, processes, install } = translation.point.launch;
  const behind = processes.filter(({ kind }) => !ROUTING_KINDS.includes(kind));
  const removeFrom = routerById(router)?.removeFrom;
  if (removeFrom) return removeFrom({ processes: behind, install }, translation);
  return { processes: behind, install: install.filter((line) => !/[-_]router\b/.test(line)) };
}

export type DerivableRouter = Router & Required<Pick<Router, "addTo">>;

/** The point's launch under another router. Throws Underivable where that would be unsound. */
export function withRouter(router: DerivableRouter, translation: Translation): Launch {
  const { processes, install } = router.addTo(withoutRouter(translation), translation);
  const submitted = translation.point.launch;
  const rerouted = { ...submitted, router: router.id, install };
  const launch = withProcesses(rerouted, keepingOwnNode(submitted.processes, processes));
  // A held or frozen lane of the first release has this note without its process.
  const kept = launch.notes.filter(({ code }) => code !== "numa-bind");
  const added = uniqueBy(translation.notes, ({ text }) => text).map((note) => ({ ...note, router: router.id }));
  return { ...launch, notes: [...kept, ...added] };
}
