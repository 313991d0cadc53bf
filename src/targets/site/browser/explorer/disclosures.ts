import { processTitle } from "../../../../model/args.ts";
import { groupBy, unique } from "../../../../model/collections.ts";
import type { CommandSet } from "../../../../model/command-set.ts";
import type { Donor, Launch } from "../../../../model/launch.ts";
import { counted } from "../../../../model/plain-text.ts";
import { copyButton } from "../copy.ts";
import { type Child, code, html } from "../dom.ts";
import { codes, commitLink, list, muted } from "../widgets.ts";

/** How the commands differ from what upstream ran. These stand open, above the commands. */
export function disclosures(set: CommandSet, repoUrl: string): Child {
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

export function installation({ install }: Launch): Child {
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

export function removals({ processes }: Launch): Child {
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
