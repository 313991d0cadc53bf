import { engineById } from "../launch/engines/index.ts";
import { processTitle, workersOf } from "../model/args.ts";
import { allLanes } from "../model/lanes.ts";
import type { Process } from "../model/launch.ts";
import type { Finding } from "../model/outcome.ts";
import type { Lane, Point } from "../model/page.ts";
import { withProgress } from "../model/progress.ts";
import { failure, type Result, success } from "../model/result.ts";
import { askDashboard } from "../sources/dashboard.ts";
import { type ImageFacts, imageInspector } from "../sources/registry.ts";
import { type CheckOutcome, type OnlineCheck, type OnlineInput, tally, type Verdict } from "./check.ts";
import { flagDifferences, variableDifferences, variablesFromHost } from "./real-run/compare.ts";
import { loggedProcess, type RunRecord } from "./real-run/log.ts";
import { recordOfFiles, recordOfRow } from "./real-run/record.ts";
import { compareResolved } from "./real-run/resolved.ts";

export const realRunCheck: OnlineCheck = {
  name: "real run",
  description: "The submitted launch equals what its run logged, but for placement and stated removals. Counts points.",
  command: "agentx-mirror check",
  run: checkRealRuns,
};

const WRAPPED = "in sidecar mode the launcher logs a shell program around the worker's command, which is not read";
const NO_LOG = "the dashboard has no srt-slurm launch log of its run; give a log or saved command with --log";
const UNSEEN_VARIABLES = { subject: "the worker's variables", reason: "a script saves only its command line" };
const ONLY_RESOLVED =
  "without a launcher log, only the flags that one worker's engine printed are compared, and no variables";

/** A point, and what its run left behind. */
interface PointRun {
  lane: Lane;
  point: Point;
  record: RunRecord;
  /** The variables that its image sets. */
  ofImage: string[];
}

async function checkRealRuns(input: OnlineInput): Promise<CheckOutcome> {
  const points = allLanes(input.output).flatMap((lane) => lane.points.map((point) => ({ lane, point })));
  const given = input.logs.length > 0 ? recordOfFiles(input.logs) : undefined;
  const inspect = imageInspector(input.http, input.pipeline.images);
  const verdicts = points.map(async ({ lane, point }): Promise<Verdict | Verdict[]> => {
    if (point.launch.processes.some(({ kind }) => kind === "sidecar")) return { subject: lane.key, reason: WRAPPED };
    const found = given ? success(given) : await storedRecord(point, input);
    if (!found.ok) return { subject: lane.key, reason: found.reason };
    const record = found.value;
    if (record.resolved) return judgeResolved(lane, point, record.resolved, input);
    const needsImage = input.images && Object.keys(record.fingerprints).length > 0;
    const { builds = [] }: Partial<ImageFacts> = needsImage ? await inspect(point.image) : {};
    return judge({ lane, point, record, ofImage: builds.flatMap(({ variables }) => variables) }, input);
  });
  const all = (await Promise.all(withProgress(verdicts, "Comparing with real runs", input.progress))).flat();
  // Several deployments can have the same concurrency, and a log belongs to only one of them.
  const judged: Verdict[] = given && all.includes("passed") ? ["passed"] : all;
  return tally([...judged, ...(given?.flagsOnly ? [UNSEEN_VARIABLES] : [])]);
}

async function storedRecord(point: Point, { dashboard }: OnlineInput): Promise<Result<RunRecord>> {
  const [measurement] = point.measurements;
  if (!measurement) return failure("the dashboard has no run of it; give a run's log with --log");
  const record = await askDashboard(() => recordOfRow(measurement.rowId, point.provenance.run, dashboard));
  if (!record.ok) return record;
  return record.value ? success(record.value) : failure(NO_LOG);
}

function judge(run: PointRun, input: OnlineInput): Verdict {
  const { lane, point, record } = run;
  const roles = point.launch.processes.flatMap(({ role }) => role ?? []);
  const extra = record.steps.find(({ kind, role }) => kind === "worker" && !roles.some((ours) => ours === role));
  const findings = [
    ...(extra ? [difference(lane, `${extra.role} worker`, "the run started it, but the launch has none")] : []),
    ...point.launch.processes.flatMap((process) =>
      process.kind === "worker" ? workerFindings(process, run, input) : frontendFindings(process, run, input),
    ),
  ];
  return findings.length > 0 ? { findings } : "passed";
}

/** Also says what this comparison cannot see, so that its pass is not taken for a whole one. */
function judgeResolved(
  lane: Lane,
  { launch }: Point,
  { role, args }: NonNullable<RunRecord["resolved"]>,
  { pipeline }: OnlineInput,
): Verdict[] {
  const [worker, another] = workersOf(launch).filter((each) => !role || each.role === role);
  if (!worker || another) return [{ subject: lane.key, reason: "the stored engine log does not say whose it is" }];
  const compared = compareResolved(worker, args, pipeline.images.realRun);
  if (compared.length === 0) return [{ subject: lane.key, reason: "the engine printed none of the worker's flags" }];
  const findings = compared.flatMap((text) => (text ? difference(lane, processTitle(worker), text) : []));
  return [findings.length > 0 ? { findings } : "passed", { subject: lane.key, reason: ONLY_RESOLVED }];
}

function workerFindings(
  process: Process,
  { lane, point, record, ofImage }: PointRun,
  { pipeline }: OnlineInput,
): Finding[] {
  const title = processTitle(process);
  const step = record.steps.find(({ kind, role }) => kind === "worker" && role === process.role);
  if (!step) return [difference(lane, title, "the run did not start it")];
  const { worker: ran, length } = engineById(lane.engine).withoutAcceptance(loggedProcess(step));
  const comparison = { process, ran, rules: pipeline.images.realRun };
  const fingerprint = record.fingerprints[step.role] ?? record.fingerprints[""];
  const fromHost = pipeline.clusters.facts.flatMap(({ env }) => Object.keys(env));
  const stated = point.launch.syntheticAcceptance;
  const differences = [
    ...(entryOf(ran, lane) === entryOf(process, lane) ? [] : [`it runs ${process.cmd}, but ${ran.cmd} ran`]),
    ...flagDifferences(comparison),
    ...(record.flagsOnly ? [] : variableDifferences(fingerprint, fromHost, comparison)),
    ...(length === undefined || length === stated
      ? []
      : [`the run forced acceptance ${length}, not ${stated ?? "none"}`]),
  ];
  return [
    ...differences.map((text) => difference(lane, title, text)),
    ...variablesFromHost(fingerprint ?? {}, ofImage, comparison).map((variable) => ({
      code: "cluster-table-outdated",
      lane: lane.key,
      message: `Workers on ${lane.hardware} ran with ${variable}, which neither the launch nor the cluster table sets.`,
      fix: "Add it to pipeline/clusters.yaml, or to `realRun.inherited` in pipeline/images.yaml if it does not matter.",
    })),
  ];
}

function entryOf({ cmd }: Process, lane: Lane): string | undefined {
  return engineById(lane.engine).programs.find(({ entry }) => cmd.includes(entry))?.entry;
}

/** A router's flags, where the run logged the same program. Its environment is not logged. */
function frontendFindings(process: Process, { lane, record }: PointRun, { pipeline }: OnlineInput): Finding[] {
  if (process.kind !== "router" && process.kind !== "frontend") return [];
  const ran = record.steps
    .filter(({ kind }) => kind === "frontend")
    .map(loggedProcess)
    .find(({ cmd }) => cmd.split(" ").at(-1) === process.cmd.split(" ").at(-1));
  if (!ran) return [];
  const comparison = { process, ran, rules: pipeline.images.realRun };
  return flagDifferences(comparison).map((text) => difference(lane, processTitle(process), text));
}

function difference({ key }: Lane, title: string, text: string): Finding {
  return {
    code: "run-differs",
    lane: key,
    message: `The ${title} differs from its real run: ${text}.`,
    fix: "Trust the run. `agentx-mirror explain` shows where our value comes from.",
  };
}
