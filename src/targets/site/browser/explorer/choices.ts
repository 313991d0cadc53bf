import { groupBy } from "../../../../model/collections.ts";
import { type CommandSet, commandSetsOfPoint } from "../../../../model/command-set.ts";
import type { Lane, Measurement, Page, Point } from "../../../../model/page.ts";

/** What a reader picks, from the widest to the narrowest. These are also the fields of a link. */
export const FACETS = ["model", "engine", "hardware", "checkpoint", "deployment", "conc", "kv", "router"] as const;
export type Facet = (typeof FACETS)[number];
type Path = Record<Facet, string>;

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

/** Follows the wanted path as far as it exists. Where it leaves a choice, the best attested command set wins. */
export function resolve(choices: Choice[], wanted: Partial<Path>): Choice | undefined {
  let remaining = choices;
  for (const facet of FACETS) {
    const matching = remaining.filter((choice) => choice.path[facet] === wanted[facet]);
    if (matching.length > 0) remaining = matching;
  }
  const submitted = remaining.filter(({ set }) => !set.derived);
  return submitted.find(({ set, page }) => set.status === "verified" && !page.frozen) ?? submitted[0] ?? remaining[0];
}

/**
 * The path to ask for when one facet changes. The KV tier and router are kept only where the reader chose them for
 * this deployment, so that nobody slips from a measured command set into a derived one.
 */
export function pathAfter(current: Choice, facet: Facet, value: string): Partial<Path> {
  const { kv, router, ...deployment } = current.path;
  const keepsVariant = facet === "kv" || facet === "router" || (facet === "conc" && current.set.derived);
  return { ...deployment, ...(keepsVariant && { kv, router }), [facet]: value };
}

/** The choices that agree with this one on every facet before the given one. */
export function alternatives(choices: Choice[], current: Choice, facet: Facet): Choice[] {
  const wider = FACETS.slice(0, FACETS.indexOf(facet));
  return choices.filter((choice) => wider.every((each) => choice.path[each] === current.path[each]));
}
