import { groupBy } from "../../../../model/collections.ts";
import { shownDetail } from "../../../../model/command-set.ts";
import type { Unavailable } from "../../../../model/page.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { type Child, html } from "../dom.ts";
import { alternatives, type Choice, type Facet } from "./choices.ts";
import { displayOrder, FIELD_TITLES, labelOf, splitDeployment } from "./labels.ts";

interface Picker {
  catalog: Catalog;
  choices: Choice[];
  current: Choice;
  pick(facet: Facet, value: string): void;
}

interface FacetOption {
  value: string;
  label: string;
  note?: Child;
  secondLine?: string;
  /** Stands above the options that share it. */
  caption?: string;
  /** Why it cannot be chosen. */
  unavailable?: Child;
}

/** Native radio buttons, so that the keyboard and screen readers work as they do everywhere. */
export function facetGroup(picker: Picker, facet: Facet): HTMLElement {
  const offered = offeredOptions(picker, facet);
  const missing = missingOptions(picker.current, facet).filter(({ value }) =>
    offered.every((option) => option.value !== value),
  );
  const reasons = missing.map(({ label, unavailable }) =>
    html("div", { class: "reason" }, html("b", {}, `${label} is unavailable.`), " ", unavailable),
  );
  const all = [...offered, ...missing];
  const options = [...groupBy(all, ({ caption }) => caption)].map(([caption, group]) => [
    caption && html("small", { class: "caption" }, caption),
    group.map((option) => radio(picker, facet, option, all.indexOf(option))),
  ]);
  return html(
    "div",
    { class: `facet facet-${facet}`, role: "radiogroup", "aria-labelledby": `${facet}-title` },
    html("span", { class: "facet-title", id: `${facet}-title` }, FIELD_TITLES[facet]),
    html("div", {}, html("div", { class: "options" }, options), reasons),
  );
}

function radio({ current, pick }: Picker, facet: Facet, option: FacetOption, index: number): HTMLElement {
  const { value, label, note, secondLine, unavailable } = option;
  const input = html("input", {
    type: "radio",
    id: `${facet}-${index}`,
    name: facet,
    value,
    checked: current.path[facet] === value,
    disabled: unavailable !== undefined,
    change: () => pick(facet, value),
  });
  const notes = [note && html("small", {}, note), secondLine && html("small", { class: "second-line" }, secondLine)];
  return html("label", { class: "option" }, input, html("span", {}, label), notes);
}

function offeredOptions({ catalog, choices, current }: Picker, facet: Facet): FacetOption[] {
  const groups = [...groupBy(alternatives(choices, current, facet), ({ path }) => path[facet])];
  groups.sort(([a], [b]) => displayOrder(catalog, facet, a) - displayOrder(catalog, facet, b));
  return groups.map(([value, group]) => ({
    value,
    label: labelOf(catalog, group[0], facet),
    note: noteOf(group, facet),
    ...(facet === "deployment" && {
      caption: laneCaption(group[0]),
      secondLine: splitDeployment(group[0].point).shapes,
    }),
  }));
}

function laneCaption({ lane: { key, overlay, held } }: Choice): string {
  return [key, overlay && `from PR ${overlay}`, held && "held"].filter(Boolean).join(" · ");
}

function noteOf(group: [Choice, ...Choice[]], facet: Facet): Child {
  const [{ page, point }] = group;
  if (facet === "model") return page.frozen !== undefined && "frozen";
  if (facet === "deployment") {
    const isSuperseded = group.every(({ set }) => set.provenance.superseded);
    return [counted(point.gpus, "GPU"), shownDetail(point), isSuperseded && "superseded"].filter(Boolean).join(" · ");
  }
  if (facet !== "kv" && facet !== "router") return undefined;
  return group.every(({ set }) => set.derived) ? html("span", { class: "derived-note" }, "derived") : "submitted";
}

function missingOptions({ point, path }: Choice, facet: Facet): FacetOption[] {
  if (facet !== "kv" && facet !== "router") return [];
  const relevant = point.unavailable.filter(({ kv }) => facet === "kv" || kv === undefined || kv === path.kv);
  return [...groupBy(relevant, (entry) => entry[facet])].flatMap(([value, [entry]]) =>
    value === undefined ? [] : [{ value, label: value, unavailable: reasonForReader(entry) }],
  );
}

function reasonForReader({ reason, audience }: Unavailable): Child {
  if (audience !== "maintainer") return reason;
  const cause = html("details", {}, html("summary", {}, "Cause, for the maintainer"), reason);
  return ["This site has no measured launch to take its settings from.", cause];
}
