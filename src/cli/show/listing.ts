import { ascending, groupBy, unique } from "../../model/collections.ts";
import type { Output, Point } from "../../model/page.ts";
import { alignColumns, counted, rangeText } from "../../model/plain-text.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { deploymentNumber, deploymentTitle, type Match } from "./select.ts";

/** One line a lane, by page. */
export function overview({ pin }: Output, matches: Match[], command: string): string[] {
  const lanes = [...groupBy(matches, ({ lane }) => lane).values()];
  const rows = alignColumns(lanes.map(laneRow));
  const lines = lanes.flatMap(([{ page }], index) => {
    const heading = `${page.title}${page.frozen ? " (frozen)" : ""}`;
    return [...(lanes[index - 1]?.[0].page === page ? [] : ["", heading]), `  ${rows[index]}`];
  });
  return [
    `${counted(lanes.length, "lane")} and ${counted(matches.length, "point")}, pinned to ${pin.slice(0, 8)}`,
    ...lines,
    "",
    `The points of a lane: ${command} --lane KEY`,
  ];
}

function laneRow(matches: [Match, ...Match[]]): string[] {
  const [{ lane }] = matches;
  const concs = concsOf(matches.map(({ point }) => point));
  const marks = [
    ...unique(matches.map(({ point }) => point.status)),
    lane.overlay && `PR ${lane.overlay}`,
    lane.held && "held",
  ];
  return [lane.key, counted(matches.length, "point"), `conc ${rangeText(concs)}`, marks.filter(Boolean).join(", ")];
}

/** The deployments of one lane. */
export function laneListing(matches: Match[], command: string): string[] {
  const [first] = matches;
  if (!first) return [];
  const { page, lane, point } = first;
  const points = matches.map((match) => match.point);
  const deployments = [...groupBy(points, ({ deploymentId }) => deploymentId).values()];
  const conc = point.concs[0] ?? 1;
  const isShared = points.filter(({ concs }) => concs.includes(conc)).length > 1;
  const example = `--lane ${quoteLiteral(lane.key)} --conc ${conc}${isShared ? ` --deployment ${deploymentNumber(point)}` : ""}`;
  return [
    lane.key,
    [page.title, lane.engine, lane.hardware.toUpperCase(), ...unique(points.map(({ checkpoint }) => checkpoint))].join(
      " · ",
    ),
    ...(lane.overlay ? [`From pull request ${lane.overlay}.`] : []),
    ...(lane.held ? [`Held at its last good data: ${lane.held}`] : []),
    ...(page.frozen ? [`The page is frozen: ${page.frozen}`] : []),
    ...deployments.flatMap(deploymentLines),
    "",
    `One launch: ${command} ${example}`,
  ];
}

function deploymentLines(points: [Point, ...Point[]]): string[] {
  const [first] = points;
  const runs = [...groupBy(points, ({ launch, status }) => `router ${launch.router}, kv ${launch.kv}, ${status}`)];
  const variants = points.flatMap((point) => point.variants.map(({ router, kv }) => `${router}/${kv}`));
  const rows = [
    ...runs.map(([what, group]) => ["conc", `${concsOf(group).join(", ")} (${what})`]),
    ["image", unique(points.map(({ image }) => image)).join(", ")],
    ["derived", unique(variants).join(", ")],
  ].filter(([, text]) => text);
  const title = `Deployment ${deploymentNumber(first)}: ${deploymentTitle(first)} · ${counted(first.gpus, "GPU")}`;
  return ["", title, ...alignColumns(rows).map((row) => `  ${row}`)];
}

function concsOf(points: Point[]): number[] {
  return ascending(unique(points.flatMap(({ concs }) => concs)));
}
