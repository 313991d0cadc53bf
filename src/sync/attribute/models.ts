import { lookUp, unique } from "../../model/collections.ts";
import { UnreachableError } from "../../model/errors.ts";
import { type Result, valueIfOk } from "../../model/result.ts";
import { askDashboard, DashboardError } from "../../sources/dashboard.ts";
import type { AttributeInputs } from "../attribute.ts";
import type { ModelRows } from "./family.ts";

const NO_ROWS = { rows: [], unreadable: [] };

/** Each model's rows. Throws an UnreachableError if the whole dashboard is down. */
export async function readModels(
  models: string[],
  { dashboard, pipeline }: AttributeInputs,
): Promise<Map<string, Result<ModelRows>>> {
  const tableRequest = dashboard.displayNames();
  const table = valueIfOk(await askDashboard(() => tableRequest));
  const nameOf = (model: string): string | undefined =>
    table?.get(model) ?? lookUp(pipeline.dashboard.displayNames, model);
  const outages: string[] = [];

  async function read(model: string): Promise<ModelRows> {
    const name = nameOf(model);
    try {
      if (name) return { current: await dashboard.rows(name), history: () => dashboard.history(name) };
      // Only a table that was read proves that the dashboard does not know the model.
      await tableRequest;
      return { current: NO_ROWS, history: async () => NO_ROWS };
    } catch (error) {
      if (error instanceof DashboardError && error.isOutage) outages.push(error.message);
      throw error;
    }
  }

  const replies = await Promise.all(
    models.map(async (model) => [model, await askDashboard(() => read(model))] as const),
  );
  const asked = models.filter((model) => !table || nameOf(model));
  // The table is static, so it can answer while the database behind every other route is down.
  const isDown = outages.length === asked.length && (!table || unique(asked.map(nameOf)).length > 1);
  if (isDown && outages[0]) {
    const fix = "Try again later, check --dashboard-url, or use --git-only.";
    throw new UnreachableError(`The dashboard cannot be reached: ${outages[0]}. ${fix}`);
  }
  return new Map(replies);
}
