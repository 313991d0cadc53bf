import type { Engine } from "../launch/engine.ts";
import { engineById } from "../launch/engines/index.ts";
import { workersOf } from "../model/args.ts";
import { groupBy } from "../model/collections.ts";
import { allLanes, concsOf } from "../model/lanes.ts";
import type { RawLaunch } from "../model/launch.ts";
import type { Finding } from "../model/outcome.ts";
import type { Declared } from "../model/page.ts";
import { counted } from "../model/plain-text.ts";
import type { OfflineCheck } from "./check.ts";

interface DeclaredPoint {
  concs: number[];
  declared: Declared;
  launch: RawLaunch;
}

export const TOPOLOGY_MISMATCH = {
  code: "topology-mismatch",
  fix: "Correct the master config's row, or the recipe or script. The dashboard labels its points by the row.",
};

export const topologyCheck: OfflineCheck = {
  name: "topology",
  description:
    "The master config's TP, EP, DP attention and worker counts are what the command launches. Counts points.",
  run({ output }) {
    const lanes = allLanes(output).map((lane) => ({ ...lane, engine: engineById(lane.engine) }));
    const verdicts = lanes.flatMap(({ points, engine }) =>
      points.map((point) => mismatchesOf(point, engine).length === 0),
    );
    const passed = verdicts.filter(Boolean).length;
    const findings = lanes.flatMap(({ key, points, engine }) => topologyFindings(key, points, engine));
    return { passed, failed: verdicts.length - passed, unchecked: [], findings };
  },
};

/** One finding per mismatch, with the concurrencies that have it. */
function topologyFindings(lane: string, points: DeclaredPoint[], engine: Engine): Finding[] {
  const found = points.flatMap((point) => mismatchesOf(point, engine).map((text) => ({ text, concs: point.concs })));
  return [...groupBy(found, ({ text }) => text)].map(([text, same]) => ({
    code: TOPOLOGY_MISMATCH.code,
    lane,
    message: `At concurrency ${concsOf(same).join(", ")}, the master config ${text}.`,
    fix: TOPOLOGY_MISMATCH.fix,
  }));
}

export function mismatchesOf({ declared, launch }: Omit<DeclaredPoint, "concs">, engine: Engine): string[] {
  const workers = workersOf(launch);
  const [stated, launched] = [Object.keys(declared), workers.map(({ role }) => role)].map((roles) =>
    roles.toSorted().join(" and "),
  );
  if (stated !== launched) return [`declares ${stated} workers, but the command launches ${launched}`];
  return workers.flatMap((worker) => {
    const row = worker.role && declared[worker.role];
    if (!row) return [];
    const { tp, rankTp, ep, dp } = engine.topology(worker, launch.files);
    // Where the engine states the tensor size of one data-parallel rank, a row may too, and may count ranks as workers.
    const isPerRank = row.tp === rankTp;
    // An engine may divide its tensor ranks for context parallelism, which a row counts apart.
    const sameTp = isPerRank || row.tp * row.pcp === tp;
    const countsRanks = isPerRank && dp > 1 && row.workers === worker.count * dp;
    // A single rank computes the same with DP attention as without.
    const launchesDpAttention = countsRanks || tp === 1 ? row.dpAttention : dp > 1;
    const attention = (isOn: boolean): string => (isOn ? "DP attention" : "no DP attention");
    const pairs = [
      [`TP${row.tp}`, `TP${sameTp ? row.tp : tp}`],
      [`EP${row.ep}`, `EP${ep}`],
      [attention(row.dpAttention), attention(launchesDpAttention)],
      [counted(row.workers, "worker"), counted(countsRanks ? row.workers : worker.count, "worker")],
    ];
    return pairs
      .filter(([says, does]) => says !== does)
      .map(([says, does]) => `declares ${says} for the ${worker.role} role, but the command launches ${does}`);
  });
}
