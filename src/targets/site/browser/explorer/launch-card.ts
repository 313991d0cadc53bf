import type { ImageVerdict, Measurement } from "../../../../model/page.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { copyButton } from "../copy.ts";
import { type Child, code, html, joined } from "../dom.ts";
import type { Choice } from "./choices.ts";
import { disclosures, installation, removals } from "./disclosures.ts";
import { formatNumber, platformOf, splitDeployment } from "./labels.ts";
import { statusBanner, warnings } from "./status.ts";

const METRICS: [name: string, label: string, unit: string][] = [
  ["tput_per_gpu", "Throughput", "tok/s/GPU"],
  ["p90_intvty", "Interactivity, p90", "tok/s/user"],
  ["p90_ttft", "First token, p90", "s"],
];

const IMAGE_PROBLEMS: Partial<Record<ImageVerdict["status"], string>> = {
  "digest-only": "Its tag is gone, so it can be pulled by digest only.",
  "tag-moved": "Its tag now points to another image.",
  pruned: "The registry no longer has it.",
};

export function launchCard(catalog: Catalog, choice: Choice, commands: HTMLElement): Child {
  const { set } = choice;
  const verdict = catalog.images.find(({ image }) => image === set.image);
  return [
    statusBanner(choice, catalog.repoUrl),
    html(
      "div",
      { class: "launch-summary" },
      heading(catalog, choice),
      warnings(choice, verdict && IMAGE_PROBLEMS[verdict.status]),
      choice.measurement && metrics(choice.measurement),
      facts(choice),
      disclosures(set, catalog.repoUrl),
      installation(set),
    ),
    commands,
    removals(set),
  ];
}

function heading(catalog: Catalog, choice: Choice): HTMLElement {
  const { set, conc, page } = choice;
  const { name, shapes } = splitDeployment(choice.point);
  const lines = [
    [page.title, platformOf(catalog, choice), counted(set.gpus, "GPU"), set.detail],
    [`Concurrency ${conc}`, `KV tier ${set.kv}`, `router ${set.router}`],
  ].map((parts) => html("p", {}, joined(parts, " · ")));
  return html(
    "div",
    { class: "launch-heading" },
    html("div", {}, html("h2", {}, name, shapes && [" ", html("span", { class: "shapes" }, shapes)]), lines),
    copyButton("Copy link", () => location.href),
  );
}

function metrics({ metrics }: Measurement): Child {
  const tiles = METRICS.flatMap(([name, label, unit]) => {
    const value = metrics[name];
    if (value === undefined) return [];
    return html("div", {}, html("dt", {}, label), html("dd", {}, formatNumber(value), " ", html("small", {}, unit)));
  });
  return tiles.length > 0 && html("dl", { class: "metrics" }, tiles);
}

function facts({ set }: Choice): HTMLElement {
  const rows = Object.entries({ Image: set.image, Lane: set.lane, Override: set.provenance.override });
  return html(
    "dl",
    { class: "facts" },
    rows.map(([name, value]) => value && [html("dt", {}, name), html("dd", {}, code(value))]),
  );
}
