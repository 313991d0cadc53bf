// Which of a lane's points share a cell, and what the cell can offer for all of them.

import { linkedDetail } from "../../lanes/deployments.ts";
import { canonicalJson, compareText, groupBy } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import { lowestConc } from "../../model/lanes.ts";
import type { Launch } from "../../model/launch.ts";
import type { Lane, Output, Point } from "../../model/page.ts";
import { blocksOf } from "./blocks.ts";
import { KV_TIERS, ROUTERS } from "./cookbook.ts";
import type { CookbookDialect } from "./dialect.ts";
import { installOf } from "./setup.ts";

/** The points behind one cell. */
export interface Deployment {
  id: string;
  lane: Lane;
  first: Point;
  /** By concurrency. */
  points: Point[];
  /** Those that every point has; the submitted router comes first. */
  routers: string[];
  tiers: string[];
}

export function launchOf(point: Point, router: string, kv: string): Launch | undefined {
  return [point.launch, ...point.variants].find((launch) => launch.router === router && launch.kv === kv);
}

function checkShowable({ engine, points }: Lane, dialect: CookbookDialect): void {
  if (engine !== "sglang") throw new LaneError(`it shows only SGLang launches, not ${engine}`);
  for (const { launch, variants } of points) {
    if (!KV_TIERS.includes(launch.kv)) throw new LaneError(`it does not know the KV tier ${launch.kv}`);
    if (!ROUTERS.includes(launch.router)) throw new LaneError(`it does not know the router ${launch.router}`);
    for (const each of [launch, ...variants]) blocksOf(each, dialect);
  }
}

/** What a cell states once. Points of one deployment differ in it when they were measured by different runs. */
function cellFacts(point: Point, dialect: CookbookDialect): string {
  const { deploymentId, deployment, gpus, checkpoint, image, launch } = point;
  const look = [deploymentId, deployment, linkedDetail(point), gpus, checkpoint, image];
  return canonicalJson([look, launch.router, installOf(launch, point), dialect.filesByPoint ? [] : launch.files]);
}

/** The component fails on a derived Mooncake tier without a master. */
function hasTier(point: Point, kv: string): boolean {
  const launch = launchOf(point, point.launch.router, kv);
  if (kv !== "mooncake" || launch === point.launch) return launch !== undefined;
  return launch?.processes.some(({ kind }) => kind === "mooncake-master") ?? false;
}

/** Throws a LaneError for a lane that the component would show wrongly. */
export function deploymentsOf(lane: Lane, dialect: CookbookDialect): Deployment[] {
  checkShowable(lane, dialect);
  const sorted = lane.points.toSorted((a, b) => lowestConc(a) - lowestConc(b));
  const groups = [...groupBy(sorted, (point) => cellFacts(point, dialect)).values()];
  return groups.map((points) => {
    const [first] = points;
    const part = groups.filter(([each]) => each.deploymentId === first.deploymentId).indexOf(points);
    const derived = ROUTERS.filter(
      (router) => router !== first.launch.router && points.every((point) => launchOf(point, router, point.launch.kv)),
    );
    const routers = [first.launch.router, ...derived];
    const tiers = KV_TIERS.filter((kv) => points.every((point) => hasTier(point, kv)));
    return {
      id: part === 0 ? first.deploymentId : `${first.deploymentId}-${part + 1}`,
      lane,
      first,
      points,
      routers,
      tiers,
    };
  });
}

/** Low latency first, as the component announces. */
export function inDisplayOrder(deployments: Deployment[], hardware: Output["hardware"]): Deployment[] {
  const rank = ({ lane }: Deployment): number => {
    const index = hardware.findIndex(({ id }) => id === lane.hardware);
    return index < 0 ? hardware.length : index;
  };
  return deployments.toSorted(
    (a, b) =>
      rank(a) - rank(b) ||
      compareText(a.lane.hardware, b.lane.hardware) ||
      compareText(a.first.checkpoint, b.first.checkpoint) ||
      lowestConc(a.first) - lowestConc(b.first) ||
      compareText(a.first.deployment, b.first.deployment) ||
      compareText(a.lane.key, b.lane.key) ||
      a.first.provenance.row - b.first.provenance.row,
  );
}
