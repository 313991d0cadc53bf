import { type CommandSet, STATUS_LABELS } from "../../../../model/command-set.ts";
import { commitUrl, provenanceLinks } from "../../../../model/links.ts";
import { type Child, code, html, link } from "../dom.ts";
import { callout, type Tone } from "../widgets.ts";
import type { Choice } from "./choices.ts";

const STATUSES: Record<CommandSet["status"], { tone: Tone; sign: string; meaning: string }> = {
  verified: { tone: "good", sign: "✓", meaning: "InferenceX ran this launch and published its result." },
  "verified-pr": { tone: "info", sign: "✓", meaning: "The pull request's /use run measured this launch." },
  "in-progress": { tone: "warn", sign: "…", meaning: "It comes from the head of a pull request, and may change." },
  unattributed: { tone: "plain", sign: "?", meaning: "It was read from git alone, and may never have run." },
  derived: { tone: "derived", sign: "≈", meaning: "Nobody ran it. The links are those of the submitted launch." },
};

export function statusBanner({ set }: Choice, repoUrl: string): HTMLElement {
  const { tone, sign, meaning } = STATUSES[set.status];
  const { provenance, derived, held } = set;
  const links = [
    ...provenanceLinks(repoUrl, provenance).map(({ label, url }) => link(url, linkLabel(label, set))),
    link(commitUrl(repoUrl, provenance.commit), code(provenance.commit.slice(0, 8))),
  ];
  const badge = [html("span", { "aria-hidden": "true" }, sign), html("b", { id: "status" }, STATUS_LABELS[set.status])];
  return html(
    "header",
    { class: `status ${tone}` },
    html(
      "div",
      { class: "status-line" },
      html("span", { class: "status-badge" }, badge),
      held !== undefined && html("span", { class: "status-badge warn" }, html("b", {}, "Held")),
      html("span", { class: "evidence" }, links),
    ),
    html("p", {}, meaning, !derived && [provenance.date && ` (${provenance.date})`, " ", provenance.reason]),
  );
}

function linkLabel(label: string, { provenance }: CommandSet): string {
  if (label === "Source") return provenance.recipe.endsWith(".sh") ? "Script" : "Recipe";
  return label === "Pull request" ? `PR ${provenance.pr}` : label;
}

/** Reasons not to take the status at face value. */
export function warnings({ set, page }: Choice, imageProblem: string | undefined): Child {
  return [
    set.held !== undefined && callout("warn", "Held at its last good data.", set.held),
    page.frozen !== undefined && callout("info", "This page is frozen.", page.frozen),
    set.provenance.approximate && callout("warn", "Approximate.", "The run's own commit is gone; this is its merge."),
    imageProblem && callout("warn", "Check the image.", imageProblem),
  ];
}
