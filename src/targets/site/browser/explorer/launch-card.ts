import { scriptLocation, withPinnedLink } from "../../../../launch/deploy/links.ts";
import { unnotedAcceptance } from "../../../../launch/shell/header.ts";
import { processTitle } from "../../../../model/args.ts";
import { groupBy, unique } from "../../../../model/collections.ts";
import { type CommandSet, shownDetail } from "../../../../model/command-set.ts";
import { isAboutFigures } from "../../../../model/lanes.ts";
import type { Donor, Launch } from "../../../../model/launch.ts";
import type { ImageVerdict, Measurement } from "../../../../model/page.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { type Child, code, html, joined } from "../dom.ts";
import { callout, codes, commitLink, copyButton, list, muted, prose } from "../widgets.ts";
import type { Choice } from "./choices.ts";
import { formatNumber, platformOf, splitDeployment } from "./labels.ts";
import { figureFaults, statusBanner, warnings, whyNoFigures } from "./status.ts";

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

export function launchCard(catalog: Catalog, choice: Choice, commands: HTMLElement, link: () => string): Child {
  const { set } = choice;
  const verdict = catalog.images.find(({ image }) => image === set.image);
  return [
    statusBanner(choice, catalog.repoUrl),
    html(
      "div",
      { class: "launch-summary" },
      heading(catalog, choice, link),
      warnings(choice, verdict && IMAGE_PROBLEMS[verdict.status]),
      choice.measurement
        ? metrics(choice.measurement)
        : !set.derived && html("p", { class: "muted" }, whyNoFigures(set)),
      figureFaults(set).map((text) => callout("warn", "Mind the figures.", prose(text))),
      facts(choice),
      disclosures(set, catalog.repoUrl),
    ),
    commands,
    removals(set),
  ];
}

function heading(catalog: Catalog, choice: Choice, link: () => string): HTMLElement {
  const { set, conc, page } = choice;
  const { name, shapes } = splitDeployment(choice.point);
  const lines = [
    [page.title, platformOf(catalog, choice), counted(set.gpus, "GPU"), shownDetail(set)],
    [`Concurrency ${conc}`, `KV tier ${set.kv}`, `router ${set.router}`],
  ].map((parts) => html("p", {}, joined(parts, " · ")));
  return html(
    "div",
    { class: "launch-heading" },
    html("div", {}, html("h2", {}, name, shapes && [" ", html("span", { class: "shapes" }, shapes)]), lines),
    copyButton("Copy link", link),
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
  const { notes, donor, setup, install } = set;
  const items = [
    donor && donorText(donor, repoUrl),
    ...unnotedAcceptance(set),
    ...notes.filter((note) => !isAboutFigures(note)).map(({ text }) => prose(text)),
    ...install.filter((line) => line.startsWith("#")).map((note) => withPinnedLink(set, note.slice(1))),
    ...setup.map(({ reason, script, command }) => [
      `Upstream's setup is not part of these commands. ${reason}`,
      [script && scriptLocation(set, script, repoUrl), command].map((text) => text && html("pre", {}, code(text))),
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
