import { groupBy } from "../../model/collections.ts";
import type { Launch, Process } from "../../model/launch.ts";
import type { Lane, Output, Page, Point } from "../../model/page.ts";
import { evenlyQuoted } from "../../model/shell-quote.ts";
import { sortedArgs } from "./block-diff.ts";
import { PYTHON_ROUTER } from "./blocks.ts";
import { type Cell, type CellPoint, type Cookbook, detailWithoutKey } from "./cookbook.ts";
import { NEWEST_DIALECT } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";
import { type Selection, selectionsOf, tierBlocks } from "./kv-transform.ts";
import { provenanceOf } from "./provenance.ts";
import { readSetup } from "./setup.ts";

// Cookbooks as our data, for the diff. What the format does not hold is left empty.

/** A file does not say which component shows it, so flags keep the names that it stores. */
const AS_STORED = { ...NEWEST_DIALECT, renamesLinkerConfig: false };

function launchOf(selection: Selection, cookbook: Cookbook): Launch {
  const { cell, point, router, kv } = selection;
  const acceptance = cell.disclosures.includes("synthetic-acceptance") && point.prov.goldenAL;
  return {
    router,
    kv,
    ...(acceptance && { syntheticAcceptance: Number(acceptance) }),
    processes: processesOf(tierBlocks(selection, cookbook, AS_STORED)),
    files: point.launches[router]?.files ?? [],
    install: cell.install[router]?.map(evenlyQuoted) ?? [],
    ...readSetup(cell),
  };
}

function pointOf(cell: Cell, point: CellPoint, cookbook: Cookbook): Point {
  const derived = selectionsOf(cell, point).filter(({ router, kv }) => router !== cell.submitted || kv !== point.kv);
  return {
    deploymentId: cell.id,
    deployment: cell.label,
    detail: detailWithoutKey(cell),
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
export function pageIdOf({ page, cells }: Cookbook): string {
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

const KINDS = new Map([
  ["sgl-router", "router"],
  ["sglang-router", "router"],
  ["dynamo-frontend", "frontend"],
]);

/** What the component shows for an nginx block without flags, whatever its `cmd`. */
const PLAIN_NGINX: Pick<Process, "cmd" | "args"> = {
  cmd: "nginx",
  args: [
    ["-c", "nginx.conf"],
    ["-g", "daemon off;"],
  ],
};

function commandOf({ kind, args, ...block }: CookbookBlock): Pick<Process, "cmd" | "args"> {
  const cmd = evenlyQuoted(block.cmd);
  if (kind === "nginx" && args.length === 0) return PLAIN_NGINX;
  if (KINDS.get(kind) !== "router") return { cmd, args: sortedArgs(args) };
  // Generators list a router's workers in different orders, which means nothing.
  return { cmd: cmd === "sgl-router" ? PYTHON_ROUTER : cmd, args: sortedArgs(args.toSorted()) };
}

function processOf(block: CookbookBlock): Process {
  const { role, workers, nodes_per_worker: nodes, count, count_nodes, ports = [], preamble, env } = block;
  const kind = block.kind.replace(/ \(\d+\)$/, "");
  return {
    kind: KINDS.get(kind) ?? kind,
    ...(role && { role }),
    count: workers ?? count ?? count_nodes ?? 1,
    ...(nodes && { nodes }),
    ...(ports.length > 1 && { ports }),
    ...(preamble && { preamble: preamble.map(evenlyQuoted) }),
    ...commandOf(block),
    env,
    removed: [],
  };
}

/** The component's blocks as our processes, in one spelling whatever the generator and the dialect. */
export function processesOf(blocks: CookbookBlock[]): Process[] {
  const processes = blocks.map(processOf);
  return processes.map((process) => {
    const earlier = processes
      .filter(({ kind, role }) => kind === process.kind && role === process.role)
      .indexOf(process);
    return earlier === 0 ? process : { ...process, name: String(earlier + 1) };
  });
}
