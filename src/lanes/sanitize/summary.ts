import { compareText, groupBy, unique, uniqueBy } from "../../model/collections.ts";
import type { Finding, NewSetting } from "../../model/outcome.ts";
import type { PlannedLane } from "../../sync/assemble.ts";
import { isOnPage } from "../../sync/previous.ts";

const VALUES_SHOWN = 3;

/** What sanitizing met in the lanes on the pages, each thing once. */
export function summarizeSanitizing(planned: PlannedLane[]): {
  newSettings: NewSetting[];
  findings: Finding[];
  rulesUsed: Set<string>;
} {
  const points = planned
    .filter(({ plan }) => isOnPage(plan))
    .flatMap(({ plan, sources }) => sources.map((point) => ({ lane: plan.key, point })));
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
    rulesUsed: new Set(planned.flatMap(({ sources }) => sources.flatMap(({ rulesUsed }) => rulesUsed))),
  };
}
