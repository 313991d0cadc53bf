import { unique } from "../../model/collections.ts";
import { UnreachableError } from "../../model/errors.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { ModelRows } from "./family.ts";
import type { AttributeInputs } from "./inputs.ts";
import { lookUp } from "./names.ts";

const NO_ROWS = { rows: [], unreadable: [] };

/** Each model's rows, or why they could not be had. Throws an UnreachableError if the whole dashboard is down. */
export async function readModels(
  models: string[],
  { dashboard, pipeline }: AttributeInputs,
): Promise<Map<string, ModelRows | DashboardError>> {
  const table = await dashboard.displayNames().catch(asFailure);
  const isTableDown = table instanceof DashboardError;
  const nameOf = (model: string): string | undefined =>
    (isTableDown ? undefined : table.get(model)) ?? lookUp(pipeline.dashboard.displayNames, model);

  async function read(model: string): Promise<ModelRows> {
    const name = nameOf(model);
    if (name) return { current: await dashboard.rows(name), history: () => dashboard.history(name) };
    if (isTableDown) throw table;
    return { current: NO_ROWS, history: async () => NO_ROWS };
  }

  const replies = new Map(
    await Promise.all(models.map(async (model) => [model, await read(model).catch(asFailure)] as const)),
  );
  const asked = models.filter((model) => isTableDown || nameOf(model));
  const outages = asked.map((model) => replies.get(model)).filter(isOutage);
  // The table is static, so it can answer while the database behind every other route is down.
  const isDown = outages.length === asked.length && (isTableDown || unique(asked.map(nameOf)).length > 1);
  if (isDown && outages[0]) {
    const fix = "Try again later, check --dashboard-url, or use --git-only.";
    throw new UnreachableError(`The dashboard cannot be reached: ${outages[0].message}. ${fix}`);
  }
  return replies;
}

function isOutage(reply: unknown): reply is DashboardError {
  return reply instanceof DashboardError && reply.isOutage;
}

function asFailure(error: unknown): DashboardError {
  if (error instanceof DashboardError) return error;
  throw error;
}
