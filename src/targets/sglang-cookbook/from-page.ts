import { linkedDetail } from "../../lanes/deployments.ts";
import { groupBy } from "../../model/collections.ts";
import { isCommitPrefix } from "../../model/commit-id.ts";
import { hardwareOf } from "../../model/lanes.ts";
import type { Launch } from "../../model/launch.ts";
import { runUrl } from "../../model/links.ts";
import type { Output, Page, Point } from "../../model/page.ts";
import type { NoteChoices } from "../../model/pipeline/targets.ts";
import { attemptSync } from "../../model/result.ts";
import type { Refusal } from "../target.ts";
import { blocksOf } from "./blocks.ts";
import type { Cell, CellPoint, Cookbook } from "./cookbook.ts";
import { type Deployment, deploymentsOf, inDisplayOrder, launchOf } from "./deployments.ts";
import type { CookbookDialect } from "./dialect.ts";
import { provOf } from "./provenance.ts";
import { withPublishedDetails, withPublishedImage } from "./published.ts";
import { disclosuresOf, setupOf, shownInstall } from "./setup.ts";
import { withTabNotes } from "./tab-notes.ts";
import { kvMooncakeOf, kvOf, usesLegacyLinker } from "./tiers.ts";

export interface BuiltPage {
  cookbook: Cookbook;
  /** One for each cell. */
  deployments: Deployment[];
  refused: Refusal[];
}

function imageFields(image: string, { images }: Output): Pick<Cell, "imageStatus" | "imageCommit"> {
  const verdict = images.find((each) => each.image === image);
  if (!verdict || verdict.status === "unknown") return {};
  const commit = Object.values(verdict.commits).find(isCommitPrefix);
  // An image whose tag moved is named with its digest, which still pulls.
  return {
    imageStatus: verdict.status === "tag-moved" ? "ok" : verdict.status,
    imageCommit: commit?.slice(0, 8) ?? null,
  };
}

function measuredLaunches(point: Point, routers: string[]): Launch[] {
  return routers.flatMap((router) => launchOf(point, router, point.launch.kv) ?? []);
}

function cellPointOf(point: Point, routers: string[], dialect: CookbookDialect, notes?: NoteChoices): CellPoint {
  const launches = measuredLaunches(point, routers).map((launch) => [
    launch.router,
    { blocks: withTabNotes(blocksOf(launch, dialect), launch, notes), files: launch.files },
  ]);
  const { concs, provenance, launch } = point;
  return { concs, item: provenance.row, kv: launch.kv, prov: provOf(point), launches: Object.fromEntries(launches) };
}

function cellOf(deployment: Deployment, output: Output, dialect: CookbookDialect, notes?: NoteChoices): Cell {
  const { id, lane, first, points, routers } = deployment;
  return {
    id,
    hw: lane.hardware,
    ckpt: first.checkpoint,
    label: first.deployment,
    detail: linkedDetail(first),
    gpus: first.gpus,
    configKey: lane.key,
    image: first.image,
    ...imageFields(first.image, output),
    ...(dialect.renamesLinkerConfig && usesLegacyLinker(deployment) && { legacyLinkerConfig: true }),
    submitted: first.launch.router,
    setup: setupOf(
      points.map((point) => ({ point, launches: measuredLaunches(point, routers) })),
      dialect,
      notes,
    ),
    disclosures: disclosuresOf(points, notes),
    kv: kvOf(deployment, dialect),
    install: Object.fromEntries(
      measuredLaunches(first, routers).map((launch) => [launch.router, shownInstall(launch, first, notes)]),
    ),
    points: points.map((point) => cellPointOf(point, routers, dialect, notes)),
  };
}

/** Cells of different lanes that would look alike add their keys. */
function withTwinsMarked(cells: Cell[]): Cell[] {
  const lookOf = ({ hw, ckpt, label, detail }: Cell): string => JSON.stringify([hw, ckpt, label, detail]);
  const alike = groupBy(cells, lookOf);
  return cells.map((cell) => {
    const hasTwin = alike.get(lookOf(cell))?.some((other) => other.configKey !== cell.configKey);
    return hasTwin ? { ...cell, detail: `${cell.detail} · ${cell.configKey}` } : cell;
  });
}

/** This page's overlays only, so that another page's never rewrites it. */
function pullsOf(deployments: Deployment[], repoUrl: string): Cookbook["source"]["prs"] {
  const pulls = deployments.flatMap(({ lane, first: { provenance, status } }) => {
    const run = provenance.run && runUrl(repoUrl, provenance.run);
    return lane.overlay ? [[lane.overlay, { run, sha: provenance.commit, status }]] : [];
  });
  return Object.fromEntries(pulls);
}

function showableDeployments(page: Page, dialect: CookbookDialect): Omit<BuiltPage, "cookbook"> {
  const refused: Refusal[] = [];
  const deployments = page.lanes.flatMap((lane) => {
    const shown = attemptSync(() => deploymentsOf(lane, dialect));
    if (shown.ok) return shown.value;
    const reason = `The cookbook's component would show it wrongly: ${shown.reason}. Exclude it in pipeline/targets.yaml.`;
    refused.push({ page: page.id, lane: lane.key, reason });
    return [];
  });
  return { deployments, refused };
}

/** `published` are the cells that the cookbook has now. */
export function buildPage(
  page: Page,
  output: Output,
  dialect: CookbookDialect,
  { notes, published = [] }: { notes?: NoteChoices; published?: Cell[] } = {},
): BuiltPage {
  const showable = showableDeployments(page, dialect);
  const deployments = inDisplayOrder(showable.deployments, output.hardware);
  const dates = deployments.flatMap(({ points }) => points.flatMap(({ provenance }) => provenance.date ?? []));
  const hardware = hardwareOf(
    deployments.map(({ lane }) => lane),
    output.hardware,
  );
  const cells = deployments.map((each) => withPublishedImage(cellOf(each, output, dialect, notes), published));
  const cookbook = {
    model: page.title,
    page: page.id,
    // Dated by the newest run, so that the same data always gives the same file.
    generatedOn: dates.sort().at(-1),
    source: { repo: output.repoUrl, main: output.pin, prs: pullsOf(deployments, output.repoUrl) },
    hardware,
    kvMooncake: kvMooncakeOf(deployments, dialect),
    cells: withTwinsMarked(withPublishedDetails(cells, published)),
  };
  return { cookbook, deployments, refused: showable.refused };
}
