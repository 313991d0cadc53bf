// Cookbooks as our data, for the diff. What the format does not hold is left empty.
import { groupBy } from "../../model/collections.ts";
import type { Launch } from "../../model/launch.ts";
import type { Lane, Output, Page, Point } from "../../model/page.ts";
import type { Cell, CellPoint, Cookbook } from "./cookbook.ts";
import { NEWEST_DIALECT } from "./dialect.ts";
import { type Selection, selectionsOf, shownBlocks } from "./kv-transform.ts";
import { processesOf } from "./processes.ts";
import { provenanceOf } from "./provenance.ts";
import { readSetup } from "./setup.ts";

/** A file does not say which component shows it, so flags keep the names that it stores. */
const AS_STORED = { ...NEWEST_DIALECT, renamesLinkerConfig: false };

function launchOf(selection: Selection, cookbook: Cookbook): Launch {
  const { cell, point, router, kv } = selection;
  const acceptance = cell.disclosures.includes("synthetic-acceptance") && point.prov.goldenAL;
  return {
    router,
    kv,
    ...(acceptance && { syntheticAcceptance: Number(acceptance) }),
    processes: processesOf(shownBlocks(selection, cookbook, AS_STORED)),
    files: point.launches[router]?.files ?? [],
    install: cell.install[router] ?? [],
    ...readSetup(cell),
  };
}

function pointOf(cell: Cell, point: CellPoint, cookbook: Cookbook): Point {
  const derived = selectionsOf(cell, point).filter(({ router, kv }) => router !== cell.submitted || kv !== point.kv);
  return {
    deploymentId: cell.id,
    deployment: cell.label,
    detail: cell.detail.replace(` · ${cell.configKey}`, ""),
    concs: point.concs,
    gpus: cell.gpus,
    checkpoint: cell.ckpt,
    image: cell.image,
    status: point.prov.status ?? "unattributed",
    provenance: provenanceOf(point),
    declared: {},
    measurements: [],
    launch: launchOf({ cell, point, router: cell.submitted, kv: point.kv }, cookbook),
    variants: derived.map((selection) => launchOf(selection, cookbook)),
    unavailable: Object.entries(cell.kv.unavailable).map(([kv, reason]) => ({ kv, reason })),
  };
}

/** The previous generator did not write the id. A key starts with its model's prefix, which is the id. */
function pageIdOf({ page, cells }: Cookbook): string {
  return page ?? cells[0]?.configKey.split("-")[0] ?? "";
}

function lanesOf(cookbook: Cookbook): Lane[] {
  return [...groupBy(cookbook.cells, (cell) => cell.configKey)].map(([key, cells]) => {
    const points = cells.flatMap((cell) => cell.points.map((point) => pointOf(cell, point, cookbook)));
    const overlay = points.find(({ status }) => status === "verified-pr" || status === "in-progress")?.provenance.pr;
    const unknown = { framework: "", precision: "", vendor: "" };
    const facts = { key, modelPrefix: pageIdOf(cookbook), engine: "sglang", hardware: cells[0].hw, ...unknown };
    return { ...facts, ...(overlay && { overlay }), points };
  });
}

export function outputOf(cookbooks: Cookbook[]): Output {
  const hardware = new Map(cookbooks.flatMap((cookbook) => cookbook.hardware).map((each) => [each.id, each]));
  const shown = cookbooks.filter(({ cells }) => cells.length > 0);
  const pages = [...groupBy(shown, pageIdOf)].map(
    ([id, files]): Page => ({ id, title: files[0].model ?? id, lanes: files.flatMap(lanesOf) }),
  );
  const source = cookbooks[0]?.source;
  return { repoUrl: source?.repo ?? "", pin: source?.main ?? "", hardware: [...hardware.values()], images: [], pages };
}
