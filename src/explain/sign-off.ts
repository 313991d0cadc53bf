import { stepsOf } from "../launch/shell/steps.ts";
import { stepText } from "../launch/shell-text.ts";
import { groupBy, unique } from "../model/collections.ts";
import { type CommandSet, STATUS_LABELS } from "../model/command-set.ts";
import { provenanceLinks, pullUrl } from "../model/links.ts";
import { replaceUnprintable } from "../model/plain-text.ts";
import { blocks, bullets, code, codeBlock, escapeText, link, table } from "../report/markdown-text.ts";
import type { ExplainedSet } from "./explain.ts";
import { originText } from "./text.ts";

/** The evidence for InferenceX's sign-off: every role's command, and the reason for each exclusion. */
export function signOffMarkdown(explained: ExplainedSet[], repoUrl: string, pr?: number): string {
  const title = pr ? `## Launch commands of ${link(`pull request ${pr}`, pullUrl(repoUrl, pr))}` : "## Launch commands";
  const lanes = [...groupBy(explained, ({ set }) => set.lane)].map(([lane, sets]) =>
    blocks(
      `### ${code(lane)}`,
      ...sets.map(({ set }) => commandsOf(set, repoUrl)),
      "#### Left out of these commands",
      exclusions(sets) || "Nothing.",
      bullets(unique(sets.flatMap(({ set }) => set.notes.map(({ text }) => escapeText(text))))),
    ),
  );
  return `${blocks(title, ...lanes)}\n`;
}

function commandsOf(set: CommandSet, repoUrl: string): string {
  const links = provenanceLinks(repoUrl, set.provenance).map(({ label, url }) => link(label, url));
  const setup = set.setup.map(
    ({ command, script, reason }) => `Setup ${code(command ?? script ?? "")}: ${escapeText(reason)}`,
  );
  return blocks(
    `#### ${escapeText(`${set.deployment} · ${set.detail} · concurrency ${set.concs.join(", ")}`)}`,
    [STATUS_LABELS[set.status], code(set.image), ...links].join(" · "),
    bullets(setup),
    set.install.length > 0 && listing("bash", set.install.join("\n")),
    ...stepsOf(set).map((step) =>
      blocks(`**${escapeText(step.id)}**, ${escapeText(step.where)}`, listing("bash", stepText(step))),
    ),
    ...set.files.map(({ name, content }) => blocks(code(name), listing("", content))),
  );
}

function exclusions(sets: ExplainedSet[]): string {
  const removals = sets
    .flatMap(({ processes }) => processes)
    .flatMap(({ title, removed }) => removed.map((removal) => ({ ...removal, process: title })));
  const rows = [...groupBy(removals, ({ name, reason }) => `${name} ${reason}`).values()].map((same) => {
    const [{ name, reason, explanation, origin }] = same;
    const from = originText(origin ?? { kind: "launcher" });
    const processes = unique(same.map(({ process }) => process)).join(", ");
    return [code(name), ...[processes, from, reason, explanation ?? ""].map(escapeText)];
  });
  return rows.length > 0 ? table(["Setting", "Process", "Set by", "Reason", "Explanation"], rows) : "";
}

function listing(language: string, text: string): string {
  const lines = text.trimEnd().split("\n");
  return codeBlock(
    language,
    lines.map((line) => replaceUnprintable(line, () => " ")),
  );
}
