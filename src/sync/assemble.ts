import { orLaneError, type RenderedPoint } from "../lanes/reader.ts";
import { renderPins } from "../lanes/render.ts";
import type { Upstream } from "../lanes/upstream.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import type { ImageVerdict, Lane, Output, Page } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { sameData } from "../model/same-data.ts";
import type { LanePlan, Snapshot } from "../model/snapshot.ts";
import { derive } from "./derive.ts";
import { isOnPage } from "./previous.ts";

/** A plan with its submitted launches. */
export interface PlannedLane {
  plan: LanePlan;
  lane: Lane;
  sources: RenderedPoint[];
  /** Rendering the plan today gives these launches. Only a kept lane can differ. */
  isReproducible: boolean;
}

const FROZEN = "main has deleted its last key";

/** Throws a LaneError for a plan that neither renders nor has kept data. */
export function renderPlans(upstream: Upstream, plans: LanePlan[]): Promise<PlannedLane[]> {
  return Promise.all(
    plans.map(async (plan) => {
      const { key, points, overlay, held, kept } = plan;
      const rendered = await orLaneError(() => renderPins(upstream, key, points));
      if (rendered instanceof LaneError) {
        if (!kept) throw new LaneError(`${key}: ${rendered.message}`);
        return { plan, lane: submittedOnly(kept), sources: [], isReproducible: false };
      }
      const fresh = { ...rendered.lane, ...(overlay && { overlay }), ...(held && { held }) };
      const lane = kept ? submittedOnly(kept) : fresh;
      return { plan, lane, sources: rendered.sources, isReproducible: !kept || sameData(lane, fresh) };
    }),
  );
}

/** Derives the variants and lays out the pages. The plans come back with only the kept data that a replay needs. */
export function assemble(
  planned: PlannedLane[],
  { pin, images, missingDonors }: Pick<Snapshot, "pin" | "images" | "missingDonors">,
  pipeline: Pipeline,
): { output: Output; plans: LanePlan[] } {
  const lanesFor = (use: LanePlan["use"]): Lane[] =>
    planned.filter(({ plan }) => plan.use === use).map(({ lane }) => lane);
  const onPages = planned.filter(({ plan }) => isOnPage(plan));
  const donors = { donors: lanesFor("donor"), lastResort: lanesFor("last-resort"), missingDonors };
  const derived = derive({ lanes: onPages.map(({ lane }) => lane), ...donors, images, pipeline });
  const derivedByKey = new Map(derived.map((lane) => [lane.key, lane]));

  const shown = onPages.map(({ plan, lane }) => ({ plan, lane: plan.kept ?? derivedByKey.get(plan.key) ?? lane }));
  const plans = planned.map(({ plan, isReproducible }) => {
    const { kept, ...rest } = plan;
    return kept && isReproducible && sameData(kept, derivedByKey.get(plan.key)) ? rest : plan;
  });
  return { output: outputOf(shown, pin, images, pipeline), plans };
}

function submittedOnly(lane: Lane): Lane {
  return { ...lane, points: lane.points.map((point) => ({ ...point, variants: [], unavailable: [] })) };
}

type Shown = Pick<PlannedLane, "plan" | "lane">;

function outputOf(shown: Shown[], pin: string, images: ImageVerdict[], pipeline: Pipeline): Output {
  const labels = new Map(Object.entries(pipeline.pages.hardware));
  const used = shown.map(({ lane }) => lane.hardware).sort();
  const ids = unique([...labels.keys(), ...used]).filter((id) => used.includes(id));
  const ordered = shown.toSorted(
    (a, b) => ids.indexOf(a.lane.hardware) - ids.indexOf(b.lane.hardware) || compareText(a.lane.key, b.lane.key),
  );
  return {
    repoUrl: repoUrlOf(pipeline.upstream),
    pin,
    hardware: ids.map((id) => ({ id, label: labels.get(id) ?? id.toUpperCase() })),
    images,
    pages: [...groupBy(ordered, ({ lane }) => lane.modelPrefix)]
      .map(([id, lanes]) => pageOf(id, lanes, pipeline))
      .sort((a, b) => compareText(a.id, b.id)),
  };
}

function pageOf(id: string, shown: Shown[], { pages: { pages } }: Pipeline): Page {
  const lanes = shown.map(({ lane }) => lane);
  const listed = Object.hasOwn(pages, id) ? pages[id]?.title : undefined;
  const title = listed ?? lanes[0]?.points[0]?.checkpoint.split("/").at(-1) ?? id;
  return { id, title, ...(shown.every(({ plan }) => plan.use === "frozen") && { frozen: FROZEN }), lanes };
}
