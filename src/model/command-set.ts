import type { Launch } from "./launch.ts";
import type { Lane, Page, Point, Status } from "./page.ts";

/** A point with one router and KV tier. */
export interface CommandSet
  extends Launch,
    Pick<Lane, "engine" | "hardware" | "vendor" | "held">,
    Omit<Point, "launch" | "variants" | "status" | "declared"> {
  page: string;
  lane: string;
  derived: boolean;
  status: Status | "derived";
}

export const STATUS_LABELS: Record<CommandSet["status"], string> = {
  verified: "Verified",
  "verified-pr": "Verified in an open pull request",
  "in-progress": "In progress — not yet measured",
  unattributed: "Unattributed — no run was looked up",
  derived: "Derived — not run",
};

/** A run measured it, on main or in a pull request. */
export function isMeasured({ status }: Pick<CommandSet, "status">): boolean {
  return status === "verified" || status === "verified-pr";
}

/** Names one of a point's command sets as `router/kv`. What is unavailable may have only one of the two. */
export function variantId({ router, kv }: { router?: string; kv?: string }): string {
  return [router, kv].filter(Boolean).join("/");
}

/** A detail names the tier that twins were "measured with", which only a launch that ran may claim. */
export function shownDetail({ detail, status }: Pick<CommandSet, "detail" | "status">): string {
  return isMeasured({ status }) ? detail : detail.replace("measured with", "submitted with");
}

/** The submitted command set of a point, then its derived ones. Only the first carries measurements. */
export function commandSetsOfPoint(page: Pick<Page, "id">, lane: Lane, point: Point): CommandSet[] {
  const { launch, variants, status, declared: _, checkpoint, image, ...rest } = point;
  const shared = { page: page.id, lane: lane.key, engine: lane.engine, hardware: lane.hardware, checkpoint, image };
  const base = { ...shared, vendor: lane.vendor, ...(lane.held && { held: lane.held }), ...rest };
  return [
    { ...base, derived: false, status, ...launch },
    ...variants.map(
      (variant): CommandSet => ({ ...base, measurements: [], derived: true, status: "derived", ...variant }),
    ),
  ];
}

export function commandSets(pages: readonly Page[]): CommandSet[] {
  return pages.flatMap((page) =>
    page.lanes.flatMap((lane) => lane.points.flatMap((point) => commandSetsOfPoint(page, lane, point))),
  );
}
