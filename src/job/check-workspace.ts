import { readFileSync } from "node:fs";
import { imageVerdicts } from "../checks/images/verdicts.ts";
import { allChecks, isOnlineCheck } from "../checks/index.ts";
import { rulesCheck } from "../checks/rules.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { allLanes, keepLanes } from "../model/lanes.ts";
import type { CheckResult } from "../model/outcome.ts";
import type { ImageVerdict, Output } from "../model/page.ts";
import { counted } from "../model/plain-text.ts";
import type { Progress } from "../model/progress.ts";
import type { Report } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import { nearestWord } from "../model/suggest.ts";
import type { Connections } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { withCheckResults } from "../report/build-report.ts";
import { createServices } from "../sources/services.ts";
import { reportFiles } from "../sync/write.ts";
import { readExportRecord } from "../targets/export-record.ts";
import { shownInCookbook } from "../targets/sglang-cookbook/read.ts";
import { readReport, requireOutput } from "../workspace/read-output.ts";
import { commitFiles, withWorkspaceLock } from "../workspace/transaction.ts";
import { openContext } from "./context.ts";

export interface CheckOptions extends Connections {
  lanes?: string[];
  /** Only the lanes that differ from the report's base, or those that the last export to this target changed. */
  changed?: true | string;
  /** Only the points that serve this concurrency. */
  conc?: number;
  /** False asks no registry, and uses the last sync's verdicts. */
  images?: boolean;
  parseInImage?: boolean;
  /** A run's sweep log and fingerprints, to compare one point with. */
  logs?: string[];
  progress?: Progress;
}

/** Runs every check on the last sync's output, and puts the results in its report. The data files stay as they are. */
export async function checkWorkspace(workspace: Workspace, options: CheckOptions): Promise<CheckResult[]> {
  const { images = true, parseInImage = false, progress } = options;
  if (parseInImage && workspace.example) {
    throw new UsageError("--parse-in-image pulls real images, so it cannot go with --example, which works offline.");
  }
  const context = await openContext(workspace, options);
  const { pipeline } = context;
  const { http, dashboard } = createServices(pipeline, context);
  const logs = (options.logs ?? []).map((name) => ({ name, text: readLog(name) }));
  return withWorkspaceLock(workspace, async () => {
    const whole = requireOutput(workspace);
    const report = readReport(workspace);
    const changed = options.changed && changedKeys(workspace, report, options.changed);
    const chosen = choose(changed ? keepLanes(whole, ({ key }) => changed.includes(key)) : whole, options);
    const lanes = allLanes(chosen);
    if (changed && lanes.length === 0) return [];
    const verdicts = images
      ? await imageVerdicts({ lanes, previous: whole.images.map(unconfirmed), http, pipeline, progress })
      : whole.images;
    const input = {
      output: { ...chosen, images: verdicts },
      pipeline,
      rulesUsed: undefined,
      shown: shownInCookbook(whole, pipeline),
    };
    const results = await allChecks({ ...input, http, dashboard, images, parseInImage, logs, progress });
    const current = results.map((result) => keepingRulesCheck(result, report, options));
    const covered = changed ? { ...options, lanes: lanes.map(({ key }) => key) } : options;
    if (report)
      commitFiles(workspace, { write: reportFiles(workspace, updatedReport(report, current, covered), whole) });
    return current;
  });
}

function changedKeys(workspace: Workspace, report: Report | undefined, since: true | string): string[] {
  const keys =
    since === true ? report?.diff.lanes.map(({ lane }) => lane) : readExportRecord(workspace, since).changedLanes;
  if (keys) return keys;
  const command = since === true ? "sync" : `export ${since}`;
  throw new UsageError(`Nothing tells which lanes changed. Run \`agentx-mirror ${command}\` first.`);
}

/** True also where nothing could be checked, except for the rules check, most of which only a sync can run. */
export function needsReading({ name, findings, passed, failed, unchecked }: CheckResult): boolean {
  return findings.length > 0 || (name !== rulesCheck.name && passed + failed === 0 && unchecked.length > 0);
}

/** An image that was there at the last sync may be gone now, so a registry that gives no answer gives no pass. */
function unconfirmed(verdict: ImageVerdict): ImageVerdict {
  return verdict.status === "ok" ? { ...verdict, status: "unknown" } : verdict;
}

function readLog(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new UsageError(`The log ${path} cannot be read (${messageOf(error)}). Check the path given to --log.`);
  }
}

function choose(output: Output, { lanes: keys = [], conc, logs = [] }: CheckOptions): Output {
  const known = allLanes(output).map(({ key }) => key);
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const nearest = nearestWord(unknown, known);
    const fix = nearest ? `Did you mean ${nearest}?` : "`agentx-mirror show` lists the lanes.";
    throw new UsageError(`The output has no lane ${unknown}. ${fix}`);
  }
  const pages = output.pages.map((page) => ({
    ...page,
    lanes: page.lanes
      .filter(({ key }) => keys.length === 0 || keys.includes(key))
      .map((lane) => ({ ...lane, points: lane.points.filter(({ concs }) => !conc || concs.includes(conc)) }))
      .filter(({ points }) => points.length > 0),
  }));
  const points = allLanes({ pages }).flatMap((lane) => lane.points);
  if (conc && points.length === 0)
    throw new UsageError(`No point has concurrency ${conc}. \`agentx-mirror show\` lists them.`);
  if (logs.length > 0 && points.length > 1 && !(conc && keys.length === 1)) {
    throw new UsageError(`--log holds one run, but ${points.length} points are chosen. Give one --lane, and --conc.`);
  }
  return { ...output, pages };
}

/** Only a sync sees which rules match, so the rules check keeps the sync's result. */
function keepingRulesCheck(result: CheckResult, report: Report | undefined, options: CheckOptions): CheckResult {
  const ofSync = report?.checks.find(({ name }) => name === rulesCheck.name);
  return result.name === ofSync?.name && isWhole(options) ? ofSync : result;
}

function isWhole({ lanes = [], changed, conc, logs = [] }: CheckOptions): boolean {
  return !changed && lanes.length === 0 && conc === undefined && logs.length === 0;
}

/** A check that was skipped, or limited to some points, leaves the report's other results in place. */
function updatedReport(report: Report, results: CheckResult[], options: CheckOptions): Report {
  const merged = results.map((result): CheckResult => {
    const earlier = report.checks.find(({ name, notRun }) => name === result.name && notRun === undefined);
    if (result.notRun !== undefined) return earlier ?? result;
    if (isWhole(options)) return result;
    const part = options.changed ? `the ${counted(options.lanes?.length ?? 0, "lane")} that changed` : "some points";
    const partial = { ...result, remarks: [...(result.remarks ?? []), `The counts cover only ${part}.`] };
    if (!earlier) return partial;
    const isRechecked = (lane: string): boolean =>
      options.conc === undefined && result.unchecked.length === 0 && options.lanes?.includes(lane) === true;
    const kept = earlier.findings.filter(
      (finding) => !isRechecked(finding.lane) && !result.findings.some((each) => sameData(each, finding)),
    );
    const findings = [...kept, ...result.findings];
    // The earlier counts of an online check may be those of other changed lanes.
    if (options.changed && isOnlineCheck(result.name)) return { ...partial, findings };
    return { ...earlier, findings, failed: findings.length > 0 ? Math.max(earlier.failed, result.failed) : 0 };
  });
  return withCheckResults(report, merged);
}
