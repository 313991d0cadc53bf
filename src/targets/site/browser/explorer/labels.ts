import { hardwareLabel } from "../../../../model/lanes.ts";
import type { Point } from "../../../../model/page.ts";
import type { Catalog } from "../../payload.ts";
import type { Choice, Facet, LaunchField } from "./choices.ts";

export const FIELD_TITLES: Record<LaunchField, string> = {
  model: "Model",
  engine: "Engine",
  hardware: "Hardware",
  checkpoint: "Checkpoint",
  precision: "Precision",
  lane: "Lane",
  shape: "Shape",
  detail: "Detail",
  deployment: "Deployment",
  conc: "Concurrency",
  kv: "KV tier",
  router: "Router",
};

/** KV tiers and routers keep their ids, which are what `show --kv` and `--router` take. */
export function labelOf(catalog: Catalog, { path, page, point, conc }: Choice, facet: Facet): string {
  const labels: Partial<Record<Facet, string>> = {
    model: page.title,
    engine: catalog.engines.find(({ id }) => id === path.engine)?.label,
    hardware: hardwareLabel(catalog.hardware, path.hardware),
    deployment: splitDeployment(point).name,
    conc: path.conc === `${conc}` ? path.conc : `${conc} (row ${point.provenance.row})`,
  };
  return labels[facet] ?? path[facet];
}

/** Engines and hardware keep the catalog's order, whichever lane comes first. What it does not list comes last. */
export function displayOrder(catalog: Catalog, facet: Facet, id: string): number {
  const listed: Partial<Record<Facet, { id: string }[]>> = { engine: catalog.engines, hardware: catalog.hardware };
  const ids = listed[facet]?.map((each) => each.id) ?? [];
  return ids.includes(id) ? ids.indexOf(id) : ids.length;
}

/** "Disagg 1P1D · prefill TP4 · decode TP8" has a name, and then the shapes of its workers. */
export function splitDeployment({ deployment }: Point): { name: string; shapes: string } {
  const [name = "", ...shapes] = deployment.split(" · ");
  return { name, shapes: shapes.join(" · ") };
}

/** Such as "SGLang on B300". */
export function platformOf(catalog: Catalog, choice: Choice): string {
  return `${labelOf(catalog, choice, "engine")} on ${labelOf(catalog, choice, "hardware")}`;
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}
