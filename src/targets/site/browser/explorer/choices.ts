import { groupBy } from "../../../../model/collections.ts";
import { type CommandSet, commandSetsOfPoint } from "../../../../model/command-set.ts";
import type { Lane, Measurement, Page, Point } from "../../../../model/page.ts";
import { deploymentFields } from "./links.ts";

/** What a reader picks, from the widest to the narrowest. */
export const FACETS = ["model", "engine", "hardware", "checkpoint", "deployment", "conc", "kv", "router"] as const;
export type Facet = (typeof FACETS)[number];
type Path = Record<Facet, string>;

/** What a launch can be asked for by, from the widest to the narrowest. */
export const FIELDS = [
  "model",
  "engine",
  "hardware",
  "checkpoint",
  "precision",
  "lane",
  "shape",
  "detail",
  "deployment",
  "conc",
  "kv",
  "router",
] as const;
export type LaunchField = (typeof FIELDS)[number];
type Wanted = Partial<Record<LaunchField, string>>;

/** A command set at one of its concurrencies. */
export interface Choice {
  path: Path;
  page: Page;
  lane: Lane;
  point: Point;
  conc: number;
  set: CommandSet;
  /** Only a submitted command set has one. */
  measurement?: Measurement;
}

export function choicesOf(pages: Page[]): Choice[] {
  return pages.flatMap((page) =>
    page.lanes.flatMap((lane) =>
      [...groupBy(lane.points, (point) => point.deploymentId).values()].flatMap((points) =>
        choicesOfDeployment(page, lane, points),
      ),
    ),
  );
}

function choicesOfDeployment(page: Page, lane: Lane, points: Point[]): Choice[] {
  const loads = points.flatMap((point) => point.concs.map((conc) => ({ point, conc }))).sort((a, b) => a.conc - b.conc);
  return loads.flatMap(({ point, conc }, index) => {
    // Two points of one deployment may share a concurrency; the second is then "8.2".
    const repeat = index - loads.findIndex((load) => load.conc === conc);
    return commandSetsOfPoint(page, lane, point).map((set) => {
      const path = pathOf(set, repeat === 0 ? `${conc}` : `${conc}.${repeat + 1}`);
      return { path, page, lane, point, conc, set, measurement: set.measurements.find((each) => each.conc === conc) };
    });
  });
}

function pathOf({ page, engine, hardware, checkpoint, deploymentId, kv, router }: CommandSet, conc: string): Path {
  return { model: page, engine, hardware, checkpoint, deployment: deploymentId, conc, kv, router };
}

export function fieldsOf({ path, lane, point }: Choice): Record<LaunchField, string> {
  return { ...path, precision: lane.precision, ...deploymentFields(lane, point) };
}

export function linkFields({ path, lane, point }: Choice): Wanted {
  const { model, engine, hardware, checkpoint, conc, kv, router } = path;
  return { model, engine, hardware, checkpoint, ...deploymentFields(lane, point), conc, kv, router };
}

/** Follows the wanted fields as far as they exist. Where they leave a choice, the best attested command set wins. */
export function resolve(choices: Choice[], wanted: Wanted): Choice | undefined {
  let remaining = choices;
  for (const field of FIELDS.filter((each) => wanted[each] !== undefined)) {
    const matching = remaining.filter((choice) => fieldsOf(choice)[field] === wanted[field]);
    if (matching.length > 0) remaining = matching;
    else if (field === "conc") remaining = nearest(remaining, Number.parseInt(wanted.conc ?? "", 10) || 0);
  }
  const submitted = remaining.filter(({ set }) => !set.derived);
  const verified = submitted.filter(({ set, page }) => set.status === "verified" && !page.frozen);
  const plotted = verified.find(({ set, measurement }) => measurement && !set.provenance.superseded);
  return plotted ?? verified[0] ?? submitted[0] ?? remaining[0];
}

function nearest(choices: Choice[], wanted: number): Choice[] {
  const least = Math.min(...choices.map(({ conc }) => Math.abs(conc - wanted)));
  return choices.filter(({ conc }) => Math.abs(conc - wanted) === least);
}

/**
 * The path to ask for when one facet changes. The KV tier and router are kept only where the reader chose them for
 * this deployment, so that nobody slips from a measured command set into a derived one. Where the checkpoint is
 * missing, one of its precision is the next best.
 */
export function pathAfter(current: Choice, facet: Facet, value: string): Wanted {
  const { kv, router, ...deployment } = current.path;
  const keepsVariant = facet === "kv" || facet === "router" || (facet === "conc" && current.set.derived);
  return { ...deployment, precision: current.lane.precision, ...(keepsVariant && { kv, router }), [facet]: value };
}

/** The choices that agree with this one on every facet before the given one. */
export function alternatives(choices: Choice[], current: Choice, facet: Facet): Choice[] {
  const wider = FACETS.slice(0, FACETS.indexOf(facet));
  return choices.filter((choice) => wider.every((each) => choice.path[each] === current.path[each]));
}
