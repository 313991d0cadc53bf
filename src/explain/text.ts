import { posix } from "node:path";
import { unique } from "../model/collections.ts";
import { STATUS_LABELS } from "../model/command-set.ts";
import { fileUrl } from "../model/links.ts";
import { alignColumns, printable } from "../model/plain-text.ts";
import type { ExplainedProcess, ExplainedRemoval, ExplainedSet, ExplainedSetting, SettingOrigin } from "./explain.ts";

const LONGEST_SETTING = 64;

export function originText({ kind, file, lines = [], override, name }: SettingOrigin): string {
  if (file) return `${posix.basename(file)}:${lines.join(" or ")}${override ? ` (${override})` : ""}`;
  if (kind === "cluster") return `the cluster table (${name} in pipeline/clusters.yaml)`;
  if (kind === "donor") return `the donor ${name}`;
  return kind === "derived" ? "derived for this router or tier" : "the launcher";
}

export function explanationText({ set, processes }: ExplainedSet, repoUrl: string): string {
  const { commit, recipe } = set.provenance;
  const entries = processes.flatMap(({ settings, removed }) => [...settings, ...removed]);
  const files = unique([recipe, ...entries.flatMap(({ origin }) => origin?.file ?? [])]);
  const rules = unique(entries.flatMap(({ rule, explanation }) => (explanation ? [`  ${rule}: ${explanation}`] : [])));
  const lines = [
    `${set.lane} · ${set.deployment} · concurrency ${set.concs.join(", ")} · router ${set.router} · KV ${set.kv}`,
    STATUS_LABELS[set.status],
    ...files.map((file) => fileUrl(repoUrl, commit, file)),
    ...processes.flatMap((process) => processLines(process, entries.length > 3)),
    ...(rules.length > 0 ? ["", "Rules in pipeline/settings.yaml", ...rules] : []),
  ];
  return `${lines.map((line) => printable(line).trimEnd()).join("\n")}\n`;
}

function processLines({ title, settings, removed }: ExplainedProcess, shorten: boolean): string[] {
  const table = (rows: string[][]): string[] => alignColumns(rows).map((line) => `  ${line}`);
  return [
    ...(settings.length > 0 ? ["", title, ...table(settings.map((setting) => settingRow(setting, shorten)))] : []),
    ...(removed.length > 0 ? ["", `Removed from the ${title}`, ...table(removed.map(removalRow))] : []),
  ];
}

function settingRow({ name, value, origin, rule }: ExplainedSetting, shorten: boolean): string[] {
  const text = `${name}${name.startsWith("-") ? " " : "="}${value.replace(/\s+/g, " ")}`;
  const shown = shorten && text.length > LONGEST_SETTING ? `${text.slice(0, LONGEST_SETTING - 1)}…` : text;
  return [shown, originText(origin) + (rule ? `, rule ${rule}` : "")];
}

function removalRow({ name, reason, origin, rule }: ExplainedRemoval): string[] {
  return [name, originText(origin ?? { kind: "launcher" }), reason + (rule ? ` (rule ${rule})` : "")];
}
