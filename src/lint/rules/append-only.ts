import { meaningOfPoint } from "../../lanes/compare.ts";
import type { Upstream } from "../../lanes/pin.ts";
import type { RenderedLane } from "../../lanes/reader.ts";
import { ascending, canonicalJson, unique } from "../../model/collections.ts";
import { attempt } from "../../model/result.ts";
import type { LaneConfig } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { type ChangeRule, findingAt, joinResults, type LintResults, type ReviewedChange } from "../change.ts";
import { masterLine } from "../lines.ts";

const code = "append-only";
const fix = "Leave the existing points as they are, or drop append-only so that the whole curve is measured again.";

interface ComparedPoint {
  conc: number;
  identity: string;
}

export const appendOnly: ChangeRule = async (change) => {
  const { entries, scenarios, head } = change;
  const appending = entries.filter((entry) => entry.appendOnly);
  if (appending.length === 0) return {};
  const message = "This entry is not append-only, and another new one is. A sweep cannot mix the two.";
  const mixed = entries
    .filter((entry) => !entry.appendOnly)
    .map(({ at }) => findingAt(at, { code, lane: "", message, fix: "Split the pull request." }));
  const perScenario = Object.entries(scenarios).map(async ([scenario, upstream]) => {
    const patterns = appending
      .filter((entry) => entry.scenarios?.includes(scenario) ?? true)
      .flatMap((entry) => entry.patterns);
    const { keys } = await upstream.reader.masterAt(head.commit);
    const named = keys.filter((key) => patterns.some((pattern) => matchesWildcard(pattern, key)));
    return Promise.all(named.map((key) => judge(change, upstream, key)));
  });
  return joinResults([{ findings: mixed }, ...(await Promise.all(perScenario)).flat()]);
};

async function judge({ base, head }: ReviewedChange, { reader }: Upstream, key: string): Promise<Partial<LintResults>> {
  const [atBase, atHead] = await Promise.all([reader.masterAt(base.commit), reader.masterAt(head.commit)]);
  const remark = (reason: string): LintResults["passed"] => [{ code, subject: key, reason }];
  const configs = await attempt(() => ({
    before: atBase.keys.includes(key) ? atBase.lane(key) : undefined,
    after: atHead.lane(key),
  }));
  if (!configs.ok) return { unchecked: remark(`${configs.reason}.`) };
  const { before, after } = configs.value;
  const failed = async (message: string, field?: string): Promise<Partial<LintResults>> => ({
    findings: [
      findingAt(await masterLine({ tree: head, config: after }, { field }), { code, lane: key, message, fix }),
    ],
  });
  if (!before) return failed("An append-only entry names this lane, which is new: it has no curve to add to.");
  if (before.image !== after.image) {
    return failed(`An append-only entry changes the image to ${after.image} (right: ${before.image}).`, "image");
  }
  const removed = lostConcs(declaredPoints(before), declaredPoints(after));
  if (removed) return failed(`An append-only entry removes or relabels the points at concurrency ${removed}.`);
  const lanes = await attempt(() =>
    Promise.all([reader.renderLane(base.commit, key), reader.renderLane(head.commit, key)]),
  );
  if (!lanes.ok) return { unchecked: remark(`Its launches cannot be compared: ${lanes.reason}.`) };
  const changed = lostConcs(launchedPoints(lanes.value[0]), launchedPoints(lanes.value[1]));
  if (changed) return failed(`An append-only entry changes the launch of the points at concurrency ${changed}.`);
  return { passed: remark(`Its ${declaredPoints(before).length} existing points keep their image and launch.`) };
}

function declaredPoints({ rows }: LaneConfig): ComparedPoint[] {
  return rows.flatMap(({ concs, declared, specDecoding, kvOffloading, kvBackend, sequence }) =>
    concs.map((conc) => ({
      conc,
      identity: canonicalJson([conc, declared, specDecoding, kvOffloading, kvBackend, sequence]),
    })),
  );
}

function launchedPoints({ config, points }: RenderedLane): ComparedPoint[] {
  return points.flatMap(({ concs, launch }) =>
    concs.map((conc) => ({ conc, identity: `${conc} ${meaningOfPoint(config, launch)}` })),
  );
}

function lostConcs(before: ComparedPoint[], after: ComparedPoint[]): string {
  const kept = new Set(after.map(({ identity }) => identity));
  return ascending(unique(before.filter(({ identity }) => !kept.has(identity)).map(({ conc }) => conc))).join(", ");
}
