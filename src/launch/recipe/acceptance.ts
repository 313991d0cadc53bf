import type { RawLaunch } from "../../model/launch.ts";
import { attempt } from "../../model/result.ts";
import { goldenLength } from "../../upstream/golden.ts";
import type { RecipeJob } from "./job.ts";

/** The acceptance length that upstream adds at launch, which the recipe need not show. */
export async function injectedAcceptance(job: RecipeJob): Promise<Pick<RawLaunch, "syntheticAcceptance" | "notes">> {
  const { tree, lane, row, recipe, engine, pipeline } = job;
  const draft = engine.recipe.drafting(
    (recipe.roles.decode?.workers ? recipe.roles.decode : recipe.roles.agg)?.args ?? {},
  );
  const isRequested = row.settings.SYNTHETIC_ACCEPTANCE?.toLowerCase() === "true";
  const isAutomatic = recipe.schema === 2 && row.specDecoding !== "none" && !row.sequence;
  if (!draft || !(isRequested || isAutomatic)) return { notes: [] };

  const { acceptanceNote } = engine.recipe;
  const notes = acceptanceNote ? [{ code: "synthetic-sampling", text: acceptanceNote }] : [];
  const stated = Number(row.settings.SYNTHETIC_ACCEPTANCE_LENGTH);
  if (isRequested && stated >= 1) return { syntheticAcceptance: stated, notes };
  const golden = await attempt(() => goldenLength(tree, lane.modelPrefix, draft, pipeline.acceptance));
  if (golden.ok) return { syntheticAcceptance: golden.value, notes };
  // The length is only disclosed, so a curve that cannot be read need not skip the lane.
  const text = `InferenceX forces an acceptance length on speculative decoding, but its golden value could not be read: ${golden.reason}.`;
  return { notes: [{ code: "synthetic-acceptance", text }, ...notes] };
}
