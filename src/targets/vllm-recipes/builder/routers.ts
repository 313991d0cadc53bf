import { dynamo } from "../../../launch/routers/dynamo.ts";
import { vllmRouter } from "../../../launch/routers/vllm.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Launch } from "../../../model/launch.ts";
import { commandText } from "../../../model/shell-quote.ts";

/** A choice of the builder's "PD Router" row. */
export interface BuilderRouter {
  /** Its value in `select.pd_router`. */
  id: "vllm" | "dynamo";
  workerCommand(checkpoint: string): string;
  /** The flag that names the checkpoint, where the command does not. */
  modelFlag?: string;
  /** Whether the builder also starts its worker for aggregated serving. */
  aggregated: boolean;
}

/** By a launch's `router`. */
const BUILDER_ROUTERS = new Map<string, BuilderRouter>([
  [vllmRouter.id, { id: "vllm", workerCommand: (model) => commandText(["vllm", "serve", model]), aggregated: true }],
  [dynamo.id, { id: "dynamo", workerCommand: () => "python3 -m dynamo.vllm", modelFlag: "--model", aggregated: false }],
]);

export function builderRouterOf({ router }: Launch): BuilderRouter {
  const known = BUILDER_ROUTERS.get(router);
  if (!known) throw new LaneError(`The builder does not know the router ${router}.`);
  return known;
}
