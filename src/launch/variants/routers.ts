import { uniqueBy } from "../../model/collections.ts";
import type { Launch, Process } from "../../model/launch.ts";
import { filesStillRead } from "../files.ts";
import { keepingOwnNode } from "../placement/plan.ts";
import type { Router, Serving } from "../router.ts";
import { ROUTERS } from "../routers/index.ts";
import type { Translation } from "./support.ts";

export const FRONT_KINDS = ["router", "frontend", "nginx", "nats"];

/** The launch with other processes, and without the files and notes that only the former ones needed. */
export function withProcesses(launch: Launch, processes: Process[]): Launch {
  const hasRawShell = processes.some(({ rawShell }) => rawShell?.length);
  const files = filesStillRead(launch, processes);
  const gone = launch.files.filter((file) => !files.includes(file));
  const notes = launch.notes.filter(
    ({ code, text }) => (code !== "raw-shell" || hasRawShell) && !gone.some(({ name }) => text.includes(name)),
  );
  return { ...launch, processes, files, notes };
}

export function withoutRouterVariables(service: Process): Process {
  return ROUTERS.reduce((process, { detach }) => detach?.(process) ?? process, service);
}

/** The point's launch with the engine's plain workers, and nothing in front of them. */
function withoutRouter(translation: Translation): Serving {
  const { router, processes, install } = translation.point.launch;
  const behind = processes.filter(({ kind }) => !FRONT_KINDS.includes(kind));
  const removeFrom = ROUTERS.find(({ id }) => id === router)?.removeFrom;
  if (removeFrom) return removeFrom({ processes: behind, install }, translation);
  return { processes: behind, install: install.filter((line) => !/[-_]router\b/.test(line)) };
}

export type DerivableRouter = Router & Required<Pick<Router, "addTo">>;

/** The point's launch under another router. Throws Underivable where that would be unsound. */
export function withRouter(router: DerivableRouter, translation: Translation): Launch {
  const { processes, install } = router.addTo(withoutRouter(translation), translation);
  const submitted = translation.point.launch;
  const launch = withProcesses(submitted, keepingOwnNode(submitted.processes, processes));
  const kept = launch.notes.filter(({ code }) => code !== "numa-bind");
  return {
    ...launch,
    router: router.id,
    install,
    notes: [...kept, ...uniqueBy(translation.notes, ({ text }) => text)],
  };
}
