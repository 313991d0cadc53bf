import { groupBy } from "../../model/collections.ts";
import { UsageError } from "../../model/errors.ts";
import type { Dashboard } from "../../sources/dashboard.ts";
import type { StoredLogs } from "../../sources/dashboard-replies.ts";
import { factCache } from "../../sources/disk-cache.ts";
import type { OnlineInput } from "../check.ts";
import { fingerprintEnv, fingerprintRole, type RunRecord, savedCommand, stepsInLog } from "./log.ts";

const SWEEP_LOG = /(?:^|\/)sweep_\d+\.log$/;
const KNOWN_FILES = "srt-slurm's sweep_N.log, a fingerprint_ROLE_wN.json, or a script's ENGINE_command.txt";

/** Undefined where the dashboard kept neither a launch log nor engine arguments for the row. Throws a DashboardError. */
export function recordOfRow(rowId: string, run: string | null, dashboard: Dashboard): Promise<RunRecord | undefined> {
  return factCache<RunRecord>("launch-records").lookUp([run, rowId], async () => {
    const logs = await dashboard.logs(rowId);
    const sweepLog = logs.files.find((file) => SWEEP_LOG.test(file));
    const steps = logs.launch?.steps ?? (sweepLog ? stepsInLog(await dashboard.logText(rowId, sweepLog)) : []);
    if (!steps.some(({ kind }) => kind === "worker")) return resolvedRecord(logs);
    // The reproduce route sums up each fingerprint, but leaves its environment out.
    const fingerprints = [...groupBy(logs.files.toSorted(), fingerprintRole)].map(async ([role, [file]]) => {
      const env = role && fingerprintEnv(await dashboard.logText(rowId, file));
      return env ? [[role, env] as const] : [];
    });
    return { steps, fingerprints: Object.fromEntries((await Promise.all(fingerprints)).flat()) };
  });
}

function resolvedRecord({ engine, engine_file: file }: StoredLogs): RunRecord | undefined {
  const role = /_(agg|prefill|decode)_w\d+\.out$/.exec(file ?? "")?.[1];
  return engine ? { steps: [], fingerprints: {}, resolved: { role, args: engine.engine_args.args } } : undefined;
}

export function recordOfFiles(files: OnlineInput["logs"]): RunRecord {
  const record: RunRecord = { steps: [], fingerprints: {} };
  for (const { name, text } of files) {
    const env = fingerprintEnv(text);
    const steps = stepsInLog(text);
    const saved = savedCommand(text);
    if (env) record.fingerprints[fingerprintRole(name) ?? ""] = env;
    else if (steps.length > 0) record.steps.push(...steps);
    else if (saved) Object.assign(record, { steps: [saved], flagsOnly: true });
    else throw new UsageError(`${name} shows no launch. Give ${KNOWN_FILES}.`);
  }
  if (record.steps.length === 0) throw new UsageError("A fingerprint needs its run's sweep_N.log: add it with --log.");
  return record;
}
