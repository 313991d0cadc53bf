import { lanesByKey } from "../model/lanes.ts";
import type { Lane, Output } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import type { LanePlan, Snapshot } from "../model/snapshot.ts";
import type { Workspace } from "../model/workspace.ts";
import { type DamagedError, unlessDamaged } from "../workspace/format/json-file.ts";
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
  warnings?: string[];
}

export function isOnPage({ use }: LanePlan): boolean {
  return use === "shown" || use === "frozen";
}

/** Main's own version of a lane, whether it is shown or an overlay covers it. */
export function isOfMain({ use, overlay }: LanePlan): boolean {
  return use !== "donor" && overlay === undefined;
}

export function previousOf(snapshot?: Snapshot, output?: Output, report?: Report): Previous {
  const plans = snapshot?.lanes ?? [];
  const lanes = lanesByKey(output);
  const shown = new Map(
    plans.filter(isOnPage).map((plan) => [plan.key, { plan, lane: lanes.get(plan.key) ?? plan.kept }]),
  );
  return { snapshot, output, report, plans, shown };
}

/** The snapshot can rebuild the output, so damage to that stops no sync. It is told in `warnings`. */
export function readPrevious(workspace: Workspace): Previous {
  const snapshot = latestSnapshot(workspace);
  const warnings: string[] = [];
  const warn = ({ problem }: DamagedError): unknown => warnings.push(`${problem}. This sync does without it.`);
  const output = snapshot ? unlessDamaged(() => readOutput(workspace), warn) : readOutput(workspace);
  const report = unlessDamaged(() => readReport(workspace), warn);
  if (output && !snapshot) {
    warnings.push(`${workspace.snapshotsDir} has no snapshot, so earlier overlays and frozen pages are forgotten.`);
  }
  return { ...previousOf(snapshot, output, report), warnings };
}
