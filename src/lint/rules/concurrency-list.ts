import { ascending, unique } from "../../model/collections.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { fileLine, masterLine, placeText } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

/** A single-node point finds its variant by its concurrency, so only multi-node rows can disagree. */
export const concurrencyList: LaneRule = {
  code: "concurrency-list",
  observe: (lane) =>
    observeEach(lane.config.multinode ? lane.recipes : [], async ({ path, name, recipe, row }) => {
      const client = mapAt(recipe, "benchmark");
      // InferenceX's own client takes the row's list, whatever the recipe says.
      if (client.type === "custom") return [];
      // A list, or text such as 4x8x16.
      const measured = ascending(unique(String(client.concurrencies).match(/\d+/g)?.map(Number) ?? [])).join(", ");
      const listed = ascending(row.concs).join(", ");
      if (measured === "" || measured === listed) return [];
      const inRecipe = (await fileLine(lane.tree, path, "concurrencies", name)) ?? { file: path };
      const text = `The row lists the concurrencies ${listed}, but its recipe measures ${measured}.`;
      const fix = `Make the row's conc-list and ${placeText(inRecipe)} agree.`;
      const at = await masterLine(lane, { row, field: "conc-list" });
      return [fault(at, text, fix, { row })];
    }),
};
