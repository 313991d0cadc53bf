import { unique } from "../../model/collections.ts";
import { type CommandSet, commandSetsOfPoint } from "../../model/command-set.ts";
import { UsageError } from "../../model/errors.ts";
import { concsOf } from "../../model/lanes.ts";
import type { Lane, Output, Page, Point } from "../../model/page.ts";
import { alignColumns, printable } from "../../model/plain-text.ts";

export interface Filters {
  model?: string;
  hardware?: string;
  lane?: string;
  deployment?: string;
  conc?: number;
  kv?: string;
  router?: string;
}

/** A point, with those of its command sets that match. */
export interface MatchedPoint {
  page: Page;
  lane: Lane;
  point: Point;
  sets: CommandSet[];
}

/** The output with only the wanted model and hardware. A model is named by its page's id or title. */
export function narrowed(output: Output, { model, hardware }: Filters): Output {
  const ofModel = output.pages.filter(
    ({ id, title }) => model === undefined || [id, title].map(bare).includes(bare(model)),
  );
  if (model !== undefined && ofModel.length === 0) {
    throw usage(
      `There is no model ${model}. The models are:`,
      alignColumns(output.pages.map(({ id, title }) => [id, title])),
    );
  }
  if (hardware === undefined) return { ...output, pages: ofModel };
  const pages = ofModel
    .map((page) => ({ ...page, lanes: page.lanes.filter((lane) => bare(lane.hardware) === bare(hardware)) }))
    .filter(({ lanes }) => lanes.length > 0);
  if (pages.length > 0) return { ...output, pages };
  const offered = unique(ofModel.flatMap(({ lanes }) => lanes.map((lane) => lane.hardware)));
  throw usage(`${model ?? "The output"} has no lane on ${hardware}. It has ${offered.join(", ")}.`);
}

/** The output holds only the wanted lane, if there is one. */
export function matchingPoints(output: Output, { deployment, conc, kv, router }: Filters): MatchedPoint[] {
  const isWanted = (set: CommandSet): boolean => (kv ?? set.kv) === set.kv && (router ?? set.router) === set.router;
  return output.pages
    .flatMap((page) => page.lanes.flatMap((lane) => lane.points.map((point) => ({ page, lane, point }))))
    .filter(({ point }) => conc === undefined || point.concs.includes(conc))
    .filter(({ point }) => deployment === undefined || isDeployment(point, deployment))
    .map(({ page, lane, point }) => ({
      page,
      lane,
      point,
      sets: commandSetsOfPoint(page, lane, point).filter(isWanted),
    }))
    .filter((match) => (kv === undefined && router === undefined) || match.sets.length > 0);
}

/** What `--deployment` takes for a point: the number at the end of its deployment's id. */
export function deploymentNumber({ deploymentId }: Point): string {
  return deploymentId.slice(deploymentId.lastIndexOf("#") + 1);
}

export function deploymentTitle({ deployment, detail }: Point): string {
  return detail ? `${deployment} · ${detail}` : deployment;
}

/** Case and punctuation do not count, since labels hold characters that are hard to type. */
function bare(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, "");
}

function isDeployment(point: Point, wanted: string): boolean {
  const names = [point.deploymentId, deploymentNumber(point), point.deployment, deploymentTitle(point)];
  return names.some((name) => bare(name) === bare(wanted));
}

/** Names the first filter that leaves nothing, and what it could be. */
export function noMatch(output: Output, { lane, deployment, conc, kv, router }: Filters): UsageError {
  const pointsOf = (filters: Filters): Point[] => matchingPoints(output, filters).map(({ point }) => point);
  const subject = lane ?? "The output";
  if (pointsOf({ deployment }).length === 0) {
    const choices = unique(pointsOf({}).map((point) => `${deploymentNumber(point)}  ${deploymentTitle(point)}`));
    if (lane === undefined)
      return usage(`No lane has the deployment "${deployment}". Name a lane with --lane to see its own.`);
    return usage(`${lane} has no deployment "${deployment}". Give the number or the label of one of these:`, choices);
  }
  const points = pointsOf({ deployment, conc });
  if (points.length === 0) {
    const concs = concsOf(pointsOf({ deployment }));
    const where = deployment === undefined ? "" : " in that deployment";
    return usage(`${subject} has no point at concurrency ${conc}${where}. It has ${concs.join(", ")}.`);
  }
  const wanted = [kv && `--kv ${kv}`, router && `--router ${router}`].filter(Boolean).join(" ");
  const reasons = points
    .flatMap((point) => point.unavailable)
    .filter(
      (entry) =>
        (entry.kv === undefined || entry.kv === kv) &&
        (entry.router === undefined || entry.router === (router ?? entry.router)),
    )
    .filter((entry) => entry.kv !== undefined || router !== undefined)
    .map(({ reason }) => reason);
  if (lane !== undefined && reasons.length > 0) return usage(`${wanted} is unavailable for ${lane}:`, unique(reasons));
  const offered = points.flatMap((point) => [point.launch, ...point.variants]).map(optionsOf);
  return usage(`${subject} has no command set for ${wanted}. It offers:`, unique(offered));
}

export function optionsOf({ router, kv }: { router: string; kv: string }): string {
  return `--router ${router} --kv ${kv}`;
}

export function usage(message: string, items: readonly string[] = []): UsageError {
  return new UsageError([message, ...items.map((item) => `  ${item}`)].map(printable).join("\n"));
}
