import { unique } from "../model/collections.ts";
import { isMeasured } from "../model/command-set.ts";
import { few } from "../model/plain-text.ts";
import type { LaneDiff, PointSource } from "../model/report.ts";

/** The pull request that made a lane what it is now. */
export function pullOf({ kind, departure, overlay, sources = [] }: LaneDiff): number | undefined {
  if (kind === "removed") return departure?.pr ?? undefined;
  return overlay ?? sources.find((source) => source.new)?.pr ?? undefined;
}

/** The overlay that the lane came from at the base, if that has changed. */
export function formerOverlayOf({ provenanceChanges }: LaneDiff): number | undefined {
  return Number(provenanceChanges.find(({ name }) => name === "overlay")?.before) || undefined;
}

export function hasUnmeasured({ kind, sources = [] }: LaneDiff): boolean {
  return kind !== "removed" && sources.some(({ status }) => status === "in-progress");
}

/** Such as "PR 2703, verified by run 30000000100". Empty where the report does not know. */
export function causeText(lane: LaneDiff): string {
  const { kind, overlay, departure, sources = [] } = lane;
  const all = few(unique(sources.map(sourceText)), 2);
  if (kind === "removed") return [departure?.reason, all && `it came from ${all}`].filter(Boolean).join("; ");
  const fresh = sources.filter((source) => source.new);
  const isNamed = (pr: number): boolean => (fresh.length > 0 ? fresh : sources).some((source) => source.pr === pr);
  const former = formerOverlayOf(lane);
  const parts = [
    departure?.reason,
    overlay !== undefined && !isNamed(overlay) && `PR ${overlay}`,
    fresh.length > 0 ? unique(fresh.map(sourceText)).join("; ") : all && `still from ${all}`,
    former && !isNamed(former) && `was overlay ${former}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function sourceText({ status, pr, run, commit }: PointSource): string {
  const evidence = run ? `${isMeasured({ status }) ? "verified by " : ""}run ${run}` : "";
  const origin = pr ? `PR ${pr}` : commit && `commit \`${commit.slice(0, 8)}\``;
  return [origin, status === "in-progress" ? "not yet measured" : evidence].filter(Boolean).join(", ");
}
