import { processTitle } from "../../model/args.ts";
import { groupBy, unique } from "../../model/collections.ts";
import { type CommandSet, STATUS_LABELS, shownDetail } from "../../model/command-set.ts";
import { SUPERSEDED } from "../../model/lanes.ts";
import type { Donor, Launch } from "../../model/launch.ts";
import { provenanceLinks } from "../../model/links.ts";
import { counted } from "../../model/plain-text.ts";
import { scriptLocation, withPinnedLink } from "../deploy/links.ts";
import { comment, commentOut, titled } from "./comments.ts";

const LABEL_WIDTH = 14;

/** What the launch is, and how far it can be trusted. */
export function identityLines(set: CommandSet, repoUrl: string): string[] {
  const { provenance } = set;
  const gpus = counted(set.gpus, `${set.hardware.toUpperCase()} GPU`);
  return [
    ...comment(set.lane),
    ...comment([set.deployment, shownDetail(set), gpus].filter(Boolean).join(" · ")),
    ...comment(`Concurrency ${set.concs.join(", ")} · router ${set.router} · KV tier ${set.kv}`),
    "#",
    ...field("Status", statusOf(set)),
    ...field("Superseded", provenance.superseded ? SUPERSEDED : ""),
    ...field("Held", set.held && `This is the lane's last good data. ${set.held}`),
    ...field("Donor", set.donor && donorText(set.donor)),
    ...field("Checkpoint", set.checkpoint),
    ...field("Image", set.image),
    ...provenanceLinks(repoUrl, provenance).flatMap(({ label, url }) => field(label, url)),
    ...field("Override", provenance.override),
    ...field("Commit", provenance.approximate ? "The run's own commit is gone; this is its merge into main." : ""),
  ];
}

function field(label: string, text: string | undefined): string[] {
  return comment(text ?? "", `${label}:`.padEnd(LABEL_WIDTH));
}

function statusOf({ status, provenance }: CommandSet): string {
  if (status === "derived") return `${STATUS_LABELS.derived}. The links are those of the submitted launch.`;
  const date = provenance.date ? ` (${provenance.date})` : "";
  return `${STATUS_LABELS[status]}${date}${provenance.reason ? `: ${provenance.reason}` : ""}`;
}

function donorText({ lane, hardware, commit, lastResort, settings }: Donor): string {
  const source = `${lane} on ${hardware.toUpperCase()} at ${commit.slice(0, 8)}${lastResort ? " (main's version)" : ""}`;
  return settings.length > 0 ? `${source}, for ${settings.join(", ")}` : source;
}

export function disclosureLines(launch: Launch): string[] {
  return titled("Disclosures:", [...unnotedAcceptance(launch), ...launch.notes.map(({ text }) => text)]);
}

/** Discloses a forced acceptance length, unless one of the launch's notes does. */
export function unnotedAcceptance({ notes, syntheticAcceptance }: Launch): string[] {
  if (syntheticAcceptance === undefined || notes.some(({ code }) => code === "synthetic-acceptance")) return [];
  return [`The benchmark forced an acceptance length of ${syntheticAcceptance}. This launch does not.`];
}

/** Setup is upstream's own shell, so it is shown and never run. */
export function setupLines(set: CommandSet, repoUrl: string): string[] {
  if (set.setup.length === 0) return [];
  const steps = set.setup.flatMap(({ command, script, reason }) => [
    ...comment(reason, "  - "),
    ...[script && scriptLocation(set, script, repoUrl), command].flatMap((text) =>
      text ? commentOut(text, "      ") : [],
    ),
  ]);
  return [
    ...comment("Upstream ran this setup first. It is not run here: review it, and apply what you need."),
    ...steps,
  ];
}

/** The install lines that are notes: what the reader must fetch or know first. */
export function preparationLines(set: CommandSet): string[] {
  const notes = set.install.filter((line) => line.startsWith("#"));
  return titled(
    "Before you start:",
    notes.map((note) => withPinnedLink(set, note.slice(1))),
  );
}

export function removalLines({ processes }: Launch): string[] {
  const removals = processes.flatMap((process) => process.removed.map((removal) => ({ ...removal, process })));
  const items = [...groupBy(removals, ({ reason }) => reason)].map(([reason, group]) => {
    const from =
      processes.length > 1 ? ` (${unique(group.map(({ process }) => processTitle(process))).join(", ")})` : "";
    return `${reason}${from}: ${unique(group.map(({ name }) => name)).join(", ")}`;
  });
  return titled("Left out of upstream's launch:", items);
}
