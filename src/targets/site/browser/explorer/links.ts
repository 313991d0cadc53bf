// How a link names a launch. Upstream renumbers its rows, so a deployment goes by its lane and shape.
import type { Lane, Point } from "../../../../model/page.ts";

/** `detail` is there only for twins: deployments of one lane with one shape. */
export function deploymentFields(lane: Lane, point: Point): { lane: string; shape: string; detail: string } {
  const hasTwin = lane.points.some(
    ({ deployment, deploymentId }) => deployment === point.deployment && deploymentId !== point.deploymentId,
  );
  return { lane: lane.key, shape: slug(point.deployment), detail: hasTwin ? slug(point.detail) : "" };
}

function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z\d_.]+/g) ?? []).join("-");
}
