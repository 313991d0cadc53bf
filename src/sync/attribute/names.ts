import { ENGINES } from "../../launch/engines/index.ts";
import { lookUp } from "../../model/collections.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { LaneConfig } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";

/** The dashboard replaces the rows of a curve together, whichever keys they belong to. */
export type Curve = Pick<DashboardRow, "model" | "hardware" | "framework" | "precision">;

export type LaneOnCurve = LaneConfig & { curve: Curve };

type DashboardNames = Pipeline["dashboard"];

export function curveOf(lane: LaneConfig, { aliases }: DashboardNames): Curve {
  const rename = (table: Record<string, string>, name: string): string =>
    lookUp(table, name.toLowerCase()) ?? name.toLowerCase();
  return {
    model: rename(aliases.models, lane.modelPrefix.replace(/-(?:nv|mx)?fp[48](?:-.*)?$/i, "")),
    hardware: rename(aliases.hardware, lane.hardware),
    framework: rename(aliases.frameworks, lane.framework),
    precision: rename(aliases.precisions, lane.precision),
  };
}

/** Curves that differ only in what fronts the engine. The dashboard sometimes moves a run between them. */
export function familyOf({ model, hardware, framework, precision }: Curve): string {
  // The dashboard's own names, which no master config has, end in the engine's.
  const ending = framework.replace(/.*-/, "");
  const engine = ENGINES.find(({ frameworks }) => frameworks.includes(framework) || frameworks.includes(ending));
  return [model, hardware, precision, engine?.id ?? ending].join(" ");
}

/** Whether a changelog's patterns name a key. The dashboard renames frameworks and hardware inside its copies. */
export function namesKey(patterns: string[], key: string, { aliases }: DashboardNames): boolean {
  const renamed = Object.entries({ ...aliases.frameworks, ...aliases.hardware }).reduce(
    (text, [alias, name]) => text.replaceAll(alias, name),
    key,
  );
  return patterns.some((pattern) => matchesWildcard(pattern, key) || matchesWildcard(pattern, renamed));
}
