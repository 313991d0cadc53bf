import * as z from "zod";
import { vllm } from "../../launch/engines/vllm.ts";
import { lookUp } from "../../model/collections.ts";
import type { Role } from "../../model/launch.ts";
import type { TargetSettings } from "../../model/pipeline/targets.ts";
import { filesOf } from "../../targets/checkout.ts";
import { settingsOf } from "../../targets/select.ts";
import { atPoint, shownCommand } from "../../targets/vllm-recipes/builder/build.ts";
import { DISAGGREGATED } from "../../targets/vllm-recipes/builder/scope.ts";
import { flagsOf } from "../../targets/vllm-recipes/builder/tokens.ts";
import { RECIPE_FOLDERS } from "../../targets/vllm-recipes/checkout.ts";
import { parseRecipeFile } from "../../targets/vllm-recipes/file/recipe-file.ts";
import { vllmRecipes } from "../../targets/vllm-recipes/index.ts";
import type { DocsReader, DocumentedCommand } from "./reader.ts";

const words = z.array(z.coerce.string()).optional();
const edits = z.looseObject({
  args: words,
  remove_args: words,
  env: z.record(z.string(), z.coerce.string()).optional(),
});
const delta = edits.extend({ roles: z.record(z.string(), edits).optional() });
/** Anyone may have written a preset. One of another shape is passed over. */
const presetSchema = delta.extend({
  hardware: z.string(),
  strategy: z.string(),
  variants: z.array(z.string()).default(["default"]),
  source: z.looseObject({ key: z.string().optional() }).optional(),
  points: z.record(z.string(), delta.extend({ concurrency: z.number().optional() })).default({ only: {} }),
});

export const recipesReader: DocsReader = {
  target: vllmRecipes.id,
  engine: vllm.id,
  exportFlags: ["--unmeasured", "--adopt"],
  recognizes: (folder) => RECIPE_FOLDERS.some((each) => filesOf(folder).list(each).length > 0),
  async compare(folder, output, pipeline) {
    const [checkout, settings] = [filesOf(folder), settingsOf(pipeline, vllmRecipes.id)];
    const { files, refused } = await vllmRecipes.plan({
      output,
      unfiltered: output,
      refused: [],
      example: false,
      settings,
      checkout,
      committed: checkout,
      options: { force: true, adopt: true, unmeasured: true },
    });
    const shown = [...files.keys()].map(async (path) => commandsIn(path, (await checkout.read(path)) ?? "", settings));
    return {
      wanted: [...files].flatMap(([path, text]) => commandsIn(path, text, settings)),
      shown: (await Promise.all(shown)).flat(),
      doubts: refused,
    };
  },
};

/** What the recipes' command builder shows for each point of each preset. */
function commandsIn(path: string, text: string, { profiles = {} }: TargetSettings): DocumentedCommand[] {
  const { recipe } = parseRecipeFile(path, text);
  const presets = Object.values(recipe.presets ?? {}).flatMap((each) => presetSchema.safeParse(each).data ?? []);
  return presets.flatMap((preset) => {
    const { hardware, strategy, variants, source, points } = preset;
    const profile = lookUp(profiles, hardware);
    if (!profile) return [];
    const roles: Role[] = strategy === DISAGGREGATED ? ["prefill", "decode"] : ["agg"];
    return variants.flatMap((variant) =>
      Object.values(points).map((point) => {
        const [scope, chosen] = [
          { recipe, gpu: { id: hardware, ...profile }, variant, strategy },
          atPoint(preset, point),
        ];
        const settings = roles.flatMap((role) => {
          const { args, env } = shownCommand(scope, chosen, role);
          return [...flagsOf(args).map(({ name, values }) => [name, values.join(" ")]), ...Object.entries(env)].map(
            ([name, value = ""]): [string, string] => [`${role} worker ${name}`, value],
          );
        });
        return {
          lane: source?.key,
          scope: `${path} ${hardware} ${variant} ${roles}`,
          concs: point.concurrency ? [point.concurrency] : [],
          image: chosen.image ?? "the recipe's default",
          settings: new Map(settings),
        };
      }),
    );
  });
}
