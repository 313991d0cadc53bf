import { meaningOfPoint } from "../../lanes/compare.ts";
import type { Upstream } from "../../lanes/pin.ts";
import type { RenderedLane } from "../../lanes/reader.ts";
import { ascending, canonicalJson, unique } from "../../model/collections.ts";
import { atMost } from "../../model/plain-text.ts";
import { attempt } from "../../model/result.ts";
import type { LaneConfig, Tree } from "../../model/upstream.ts";
import { type ChangeRule, findingAt, joinResults, type LintResults, namesKey, type ReviewedChange } from "../change.ts";
import { masterLine } from "../lines.ts";
import { type LaunchSettings, launchSettings, settingDifferences } from "../settings.ts";

const code = "append-only";
const fix = "Leave the existing points as they are, or drop append-only so that the whole curve is measured again.";

const MAX_DIFFERENCES = 6;

interface ComparedPoint {
  conc: number;
  identity: string;
}

interface LaunchedPoint extends ComparedPoint {
  settings: LaunchSettings;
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
    const { keys } = await upstream.reader.masterAt(head.commit);
    const named = keys.filter((key) => appending.some((entry) => namesKey(entry, key, scenario)));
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
  const removed = lostPoints(declaredPoints(before), declaredPoints(after));
  if (removed[0])
    return failed(`An append-only entry removes or relabels the points at concurrency ${concsOf(removed)}.`);
  const lanes = await attempt(() =>
    Promise.all([reader.renderLane(base.commit, key), reader.renderLane(head.commit, key)]),
  );
  if (!lanes.ok) return { unchecked: remark(`Its launches cannot be compared: ${lanes.reason}.`) };
  const now = launchedPoints(lanes.value[1], head);
  const changed = lostPoints(launchedPoints(lanes.value[0], base), now);
  if (changed[0]) {
    const text = `An append-only entry changes the launch of the points at concurrency ${concsOf(changed)}`;
    return failed(`${text}${howItDiffers(changed[0], now)}.`);
  }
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

/** A launch names its setup scripts, and does not hold their text. */
function launchedPoints({ config, points }: RenderedLane, tree: Tree): LaunchedPoint[] {
  return points.flatMap(({ concs, launch }) => {
    const scripts = launch.setup.flatMap(({ script }): [string, string][] =>
      script ? [[script, `blob ${tree.blobId(script)?.slice(0, 8)}`]] : [],
    );
    const settings = new Map([...launchSettings(launch.processes, launch.files), ...scripts]);
    return concs.map((conc) => ({ conc, identity: `${conc} ${meaningOfPoint(config, launch)} ${scripts}`, settings }));
  });
}

function lostPoints<Point extends ComparedPoint>(before: Point[], after: Point[]): Point[] {
  const kept = new Set(after.map(({ identity }) => identity));
  return before.filter(({ identity }) => !kept.has(identity));
}

function concsOf(points: ComparedPoint[]): string {
  return ascending(unique(points.map(({ conc }) => conc))).join(", ");
}

function howItDiffers(before: LaunchedPoint, now: LaunchedPoint[]): string {
  const [nearest = []] = now
    .filter(({ conc }) => conc === before.conc)
    .map(({ settings }) => settingDifferences(settings, before.settings, "right"))
    .sort((a, b) => a.length - b.length);
  return nearest.length > 0 ? `. At ${before.conc}, ${atMost(nearest, MAX_DIFFERENCES)}` : "";
}
