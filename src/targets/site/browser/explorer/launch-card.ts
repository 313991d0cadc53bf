import { processTitle } from "../../../../model/args.ts";
import { groupBy, unique } from "../../../../model/collections.ts";
import type { CommandSet } from "../../../../model/command-set.ts";
import type { Donor, Launch } from "../../../../model/launch.ts";
import type { ImageVerdict, Measurement } from "../../../../model/page.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { type Child, code, html, joined } from "../dom.ts";
import { codes, commitLink, copyButton, list, muted } from "../widgets.ts";
import type { Choice } from "./choices.ts";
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

/** How the commands differ from what upstream ran. These stand open, above the commands. */
function disclosures(set: CommandSet, repoUrl: string): Child {
  const { notes, syntheticAcceptance, donor, setup } = set;
  const needsAcceptance =
    syntheticAcceptance !== undefined && notes.every(({ code }) => code !== "synthetic-acceptance");
  const items = [
    donor && donorText(donor, repoUrl),
    needsAcceptance && `The benchmark forced an acceptance length of ${syntheticAcceptance}. This launch does not.`,
    ...notes.map(({ text }) => text),
    ...setup.map(({ reason, script, command }) => [
      `Upstream's setup is not part of these commands. ${reason}`,
      [script, command].map((text) => text && html("pre", {}, code(text))),
    ]),
  ].filter(Boolean);
  return items.length > 0 && html("section", { class: "disclosures" }, html("h3", {}, "Disclosures"), list(items));
}

function donorText({ lane, hardware, commit, lastResort, settings }: Donor, repoUrl: string): Child {
  return [
    ["The KV tier comes from ", code(lane), ` on ${hardware.toUpperCase()} at `],
    commitLink(repoUrl, commit),
    lastResort && " (main's version)",
    settings.length > 0 ? [": ", codes(settings)] : ".",
  ];
}

function installation({ install }: Launch): Child {
  if (install.length === 0) return undefined;
  const text = install.join("\n");
  const hasCommand = install.some((line) => !line.startsWith("#"));
  return html(
    "section",
    { class: "install" },
    html("div", {}, html("h3", {}, "Install first, in each container"), html("pre", {}, code(text))),
    hasCommand && copyButton("Copy", () => text),
  );
}

function removals({ processes }: Launch): Child {
  const removed = processes.flatMap((process) => process.removed.map((removal) => ({ ...removal, process })));
  if (removed.length === 0) return undefined;
  const items = [...groupBy(removed, ({ reason }) => reason)].map(([reason, group]) => [
    reason,
    processes.length > 1 && muted(` (${unique(group.map(({ process }) => processTitle(process))).join(", ")})`),
    html("div", { class: "muted" }, codes(unique(group.map(({ name }) => name)))),
  ]);
  const count = counted(unique(removed.map(({ name }) => name)).length, "setting");
  return html(
    "details",
    { class: "removals" },
    html("summary", {}, `${count} of upstream's launch left out`),
    list(items),
  );
}
