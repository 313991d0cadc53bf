import { type CommandSet, STATUS_LABELS } from "../../../../model/command-set.ts";
import { isAboutFigures, SUPERSEDED } from "../../../../model/lanes.ts";
import { provenanceLinks } from "../../../../model/links.ts";
import { type Child, html, link } from "../dom.ts";
import { badge, callout, commitLink, muted, prose, type Tone } from "../widgets.ts";
import type { Choice } from "./choices.ts";

const STATUSES: Record<CommandSet["status"], { tone: Tone; sign: string; word: string; meaning: string }> = {
  verified: {
    tone: "good",
    sign: "✓",
    word: "Verified",
    meaning: "InferenceX measured this launch, and published the result.",
  },
  "verified-pr": {
    tone: "info",
    sign: "✓",
    word: "Open PR",
    meaning: "The pull request's /use run measured this launch.",
  },
  "in-progress": {
    tone: "warn",
    sign: "…",
    word: "In progress",
    meaning: "It comes from the head of a pull request, and may change.",
  },
  unattributed: {
    tone: "plain",
    sign: "?",
    word: "Unattributed",
    meaning: "It was read from git alone, and may never have run.",
  },
  derived: {
    tone: "derived",
    sign: "≈",
    word: "Not run",
    meaning: "Adapted from the submitted launch, which the links refer to.",
  },
};

export function statusBanner({ set }: Choice, repoUrl: string): HTMLElement {
  const { tone, sign, meaning } = STATUSES[set.status];
  const { provenance, derived, held } = set;
  const links = [
    !derived && provenance.date && muted(provenance.date),
    ...provenanceLinks(repoUrl, provenance).map(({ label, url }) => link(url, linkLabel(label, set))),
    commitLink(repoUrl, provenance.commit),
  ];
  const label = [html("span", { "aria-hidden": "true" }, sign), html("b", { id: "status" }, STATUS_LABELS[set.status])];
  return html(
    "header",
    { class: `status ${tone}` },
    html(
      "div",
      { class: "status-line" },
      html("span", { class: "status-badge" }, label),
      held !== undefined && html("span", { class: "status-badge warn" }, html("b", {}, "Held")),
      provenance.superseded && html("span", { class: "status-badge warn" }, html("b", {}, "Superseded")),
      html("span", { class: "evidence" }, links),
    ),
    html("p", {}, meaning),
    !derived && provenance.reason && html("p", { class: "muted" }, "Not verified: ", prose(provenance.reason)),
  );
}

/** For the bar that stays in view beside the copy button, however far the reader has scrolled. */
export function statusReminder({ status, held }: CommandSet): Child {
  return [status !== "verified" && badge(STATUSES[status].tone, STATUSES[status].word), held && badge("warn", "Held")];
}

function linkLabel(label: string, { provenance }: CommandSet): string {
  if (label === "Source") return provenance.recipe.endsWith(".sh") ? "Script" : "Recipe";
  return label === "Pull request" ? `PR ${provenance.pr}` : label;
}

/** Reasons not to take the status at face value. */
export function warnings({ set, page }: Choice, imageProblem: string | undefined): Child {
  return [
    set.held !== undefined && callout("warn", "Held at its last good data:", prose(set.held)),
    page.frozen !== undefined && callout("info", "This page is frozen:", prose(page.frozen)),
    set.provenance.superseded && callout("warn", "Superseded.", SUPERSEDED),
    set.provenance.approximate && callout("warn", "Approximate.", "The run's own commit is gone; this is its merge."),
    imageProblem && callout("warn", "Check the image.", imageProblem),
  ];
}

const NO_FIGURES: Record<CommandSet["status"], string> = {
  verified: "It ran, but the dashboard has no figures that are surely its own, as when it shares a row with a twin.",
  "verified-pr": "It ran, but the dashboard has no figures of it yet.",
  "in-progress": "Not measured yet, so it has no figures.",
  unattributed: "No run was looked up, so it has no figures.",
  derived: "Derived, so not measured.",
};

export function whyNoFigures({ status }: CommandSet): string {
  return NO_FIGURES[status];
}

/** The ways in which the dashboard's figures for this launch mislead. */
export function figureFaults({ notes }: CommandSet): string[] {
  return notes.filter(isAboutFigures).map(({ text }) => text);
}
