import { uniqueBy } from "../../model/collections.ts";
import { shortImage } from "../../model/image-name.ts";
import type { RawLaunch } from "../../model/launch.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { Tree } from "../../model/upstream.ts";
import type { Workload } from "../../upstream/binder.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import type { Engine } from "../engine.ts";
import type { Router } from "../router.ts";

/** One bound recipe, as a row submits it. */
export interface RecipeJob extends Workload {
  tree: Tree;
  recipe: Recipe;
  engine: Engine;
  /** Undefined where one worker serves by itself. */
  router: Router | undefined;
  pipeline: Pipeline;
}

/** Some of a launch's processes, files and notes. `joinParts` makes the whole. */
export type LaunchPart = Partial<Omit<RawLaunch, "syntheticAcceptance">>;

export function joinParts(...parts: LaunchPart[]): RawLaunch {
  const eachOnce = <T>(listOf: (part: LaunchPart) => T[] | undefined): T[] =>
    uniqueBy(
      parts.flatMap((part) => listOf(part) ?? []),
      JSON.stringify,
    );
  return {
    processes: parts.flatMap((part) => part.processes ?? []),
    files: eachOnce((part) => part.files),
    install: eachOnce((part) => part.install),
    setup: eachOnce((part) => part.setup),
    notes: eachOnce((part) => part.notes),
  };
}

/** A bare word or a path is a cluster's own name for an image. */
export function isImageName(container: string | undefined): container is string {
  return container !== undefined && /[/:]/.test(container) && !container.startsWith("/");
}

/** The `image` of a process whose container is not the lane's. A cluster's own name is taken for the lane's. */
export function ownImage({ lane }: RecipeJob, container: string | undefined): { image?: string } {
  if (!isImageName(container)) return {};
  return shortImage(container) === shortImage(lane.image) ? {} : { image: shortImage(container) };
}
