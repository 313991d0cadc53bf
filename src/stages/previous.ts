import type { Lane, Output } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import type { LanePlan, Snapshot } from "../model/snapshot.ts";
import type { Workspace } from "../model/workspace.ts";
import { readOutput, readReport } from "../workspace/read-output.ts";
import { latestSnapshot } from "../workspace/snapshots.ts";

/** What the last sync left. Everything is empty in a new workspace. */
export interface Previous {
  snapshot?: Snapshot;
  output?: Output;
  report?: Report;
  plans: LanePlan[];
  /** The lanes on its pages, each with its plan. */
  shown: Map<string, { plan: LanePlan; lane?: Lane }>;
}

export function isOnPage({ use }: LanePlan): boolean {
  return use === "shown" || use === "frozen";
}

export function previousOf(snapshot?: Snapshot, output?: Output, report?: Report): Previous {
  const plans = snapshot?.lanes ?? [];
  const lanes = new Map(output?.pages.flatMap((page) => page.lanes).map((lane) => [lane.key, lane]));
  const shown = new Map(
    plans.filter(isOnPage).map((plan) => [plan.key, { plan, lane: lanes.get(plan.key) ?? plan.kept }]),
  );
  return { snapshot, output, report, plans, shown };
}

export function readPrevious(workspace: Workspace): Previous {
  return previousOf(latestSnapshot(workspace), readOutput(workspace), readReport(workspace));
}
