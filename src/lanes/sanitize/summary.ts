import { compareText, groupBy, unique, uniqueBy } from "../../model/collections.ts";
import type { Finding, NewSetting } from "../../model/outcome.ts";
import type { LaneVersion } from "../version.ts";

const VALUES_SHOWN = 3;

/** What sanitizing met in these lanes, each thing once. */
export function summarizeSanitizing(versions: LaneVersion[]): { newSettings: NewSetting[]; findings: Finding[] } {
  const points = versions.flatMap(({ lane, sources }) => sources.map((point) => ({ lane: lane.key, point })));
  const seen = points.flatMap(({ lane, point }) => point.newSettings.map((setting) => ({ lane, ...setting })));
  const findings = points.flatMap(({ point }) => point.findings);
  return {
    newSettings: [...groupBy(seen, ({ name }) => name)]
      .map(([name, uses]) => ({
        name,
        values: unique(uses.map(({ value }) => value)).slice(0, VALUES_SHOWN),
        lanes: unique(uses.map(({ lane }) => lane)),
      }))
      .sort((a, b) => compareText(a.name, b.name)),
    findings: uniqueBy(findings, (finding) => JSON.stringify(finding)),
  };
}

export function rulesUsedIn(versions: LaneVersion[]): Set<string> {
  return new Set(versions.flatMap(({ sources }) => sources.flatMap(({ rulesUsed }) => rulesUsed)));
}
