import { narrow } from "../../model/collections.ts";
import { dockerImage, isSameImage } from "../../model/image-name.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { Curve } from "./names.ts";

/** A search-space row that a dashboard row may have come from. */
export interface CandidateRow {
  lane: LaneConfig;
  curve: Curve;
  row: Row;
}

type DashboardSide = "prefill" | "decode";

/** Same concurrency and topology. GPU counts are left out, because older rows have them wrong. */
export function hasShapeOf(measured: DashboardRow, row: Row): boolean {
  if (!row.concs.includes(measured.conc)) return false;
  const { agg, prefill, decode } = row.declared;
  if (!agg) return hasWorker(measured, "prefill", prefill) && hasWorker(measured, "decode", decode);
  // Some frameworks are always marked disaggregated, even with no decode workers.
  return !(measured.disagg && measured.decode_num_workers > 0) && hasWorker(measured, "prefill", agg);
}

export function hasShapeIn(measured: DashboardRow, lane: LaneConfig): boolean {
  return lane.rows.some((row) => hasShapeOf(measured, row));
}

export function hasOffloadOf(measured: DashboardRow, row: Row): boolean {
  return isOffloading(measured.offload_mode) === isOffloading(row.kvOffloading);
}

/** The candidates with the dashboard row's shape and image. */
export function possibleFor(measured: DashboardRow, all: CandidateRow[]): CandidateRow[] {
  return all.filter(({ lane, row }) => hasShapeOf(measured, row) && hasImage(measured, lane.image));
}

/** The dashboard's owners correct labels after a run, so a label that fits no candidate rules out none. */
export function narrowByLabels(measured: DashboardRow, possible: CandidateRow[]): CandidateRow[] {
  const { kv_offload_backend: backend, router_name: router } = measured.metrics;
  const labels: ((candidate: CandidateRow) => boolean)[] = [
    ({ row }) => hasOffloadOf(measured, row),
    ({ curve }) => curve.framework === measured.framework,
    ({ lane }) => lane.multinode === measured.is_multinode,
    ({ lane }) => dockerImage(lane.image) === dockerImage(measured.image ?? ""),
    ({ row }) => row.specDecoding === measured.spec_method,
    ({ row }) => hasOtherParallelism(measured, row),
    ({ row }) => backend !== undefined && row.kvBackend?.name === backend,
    ({ row }) => router !== undefined && row.router?.name === router,
  ];
  return labels.reduce(narrow, possible);
}

export function describeShape(measured: DashboardRow): string {
  const worker = (side: DashboardSide): string => {
    const attention = measured[`${side}_dp_attention`] ? " DP attention" : "";
    return `${workerCount(measured, side)}× TP${measured[`${side}_tp`]} EP${measured[`${side}_ep`]}${attention}`;
  };
  const workers = measured.disagg ? `${worker("prefill")} + ${worker("decode")}` : worker("prefill");
  return `${workers}, concurrency ${measured.conc}, offload ${measured.offload_mode}`;
}

function isOffloading(mode: string): boolean {
  return mode !== "off" && mode !== "none";
}

/** A single-node row counts its one worker as 0. */
function workerCount(measured: DashboardRow, side: DashboardSide): number {
  return Math.max(measured[`${side}_num_workers`], 1);
}

function hasWorker(measured: DashboardRow, side: DashboardSide, worker: DeclaredWorker | undefined): boolean {
  return (
    measured[`${side}_tp`] === worker?.tp &&
    measured[`${side}_ep`] === worker.ep &&
    measured[`${side}_dp_attention`] === worker.dpAttention &&
    workerCount(measured, side) === worker.workers
  );
}

function hasImage({ image }: DashboardRow, configured: string): boolean {
  return image === null || isSameImage(image, configured);
}

/** Pipeline and context parallelism, which the dashboard keeps among the metrics where it has them. */
function hasOtherParallelism({ metrics }: DashboardRow, { declared }: Row): boolean {
  const agrees = (prefix: string, worker: DeclaredWorker | undefined): boolean =>
    !worker ||
    Object.entries({ pp: worker.pp, dcp_size: worker.dcp, pcp_size: worker.pcp }).every(
      ([name, size]) => Number(metrics[prefix + name] ?? size) === size,
    );
  const { agg, prefill, decode } = declared;
  return agrees("", agg) && agrees("prefill_", agg ?? prefill) && agrees("decode_", decode);
}
