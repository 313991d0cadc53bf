import { workersOf } from "../../../model/args.ts";
import { groupBy, unique } from "../../../model/collections.ts";
import { jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Launch, LaunchFile, Process } from "../../../model/launch.ts";
import type { NoteChoices } from "../../../model/pipeline/targets.ts";
import { placeholdersIn } from "../../../model/placeholders.ts";
import { counted } from "../../../model/plain-text.ts";
import { commandText } from "../../../model/shell-quote.ts";
import { blocks, bullets, code, escapeText } from "../../../report/markdown-text.ts";
import { notesFor } from "../../notes.ts";
import { KV_OFFLOADS } from "../builder/connectors.ts";
import { evidenceOf, onlyAt } from "../evidence.ts";
import { type Fit, isDerived } from "./fit.ts";
import { isDisaggregated } from "./workers.ts";

// What the builder cannot show, as prose. Upstream's schema forbids launch commands here.

const DERIVED =
  "The lane's worker is Dynamo's, which the builder offers only for disaggregated serving. " +
  "The preset starts the same engine without Dynamo, which was not run.";
const OWN_ROUTER = "The builder shows its own router and addresses, not the lane's.";
const BEHIND_ROUTER = "The worker listens behind a router that the builder does not show.";

/** A longer file, such as an nginx config, is only named. */
const MOST_FILE_LINES = 4;

function replicas(launch: Launch): string | false {
  const workers = workersOf(launch);
  const counts = workers.map(({ count, role }) => counted(count, role === "agg" ? "worker" : `${role} worker`));
  return (
    workers.some(({ count }) => count > 1) &&
    `The lane runs ${counts.join(" and ")}; the builder shows one of each kind.`
  );
}

/** Every way in which the builder's page differs from the lane's launch, as plain text. */
export function differencesOf(fit: Fit): string[] {
  const { launch, caveats, draft } = fit;
  const hasRouter = launch.processes.some(({ kind }) => kind === "router");
  const service = KV_OFFLOADS[draft.select?.kv_offload || ""]?.service;
  return [
    isDerived(fit) && DERIVED,
    replicas(launch),
    isDisaggregated(launch) ? OWN_ROUTER : hasRouter && BEHIND_ROUTER,
    service !== undefined && `The builder shows its own ${service}. Use the lane's settings in their place.`,
    ...caveats,
  ].filter((text) => text !== false);
}

function disclosures({ notes, setup, processes, syntheticAcceptance }: Launch, choices?: NoteChoices): string[] {
  const isTold = syntheticAcceptance === undefined || notes.some((note) => note.code === "synthetic-acceptance");
  const forced = `The benchmark forced an acceptance length of ${syntheticAcceptance}. This command does not.`;
  const shell = workersOf({ processes }).flatMap(({ rawShell = [] }) => rawShell);
  return [
    ...(isTold ? [] : [forced]),
    ...notesFor(notes, choices).map(({ text }) => escapeText(text)),
    ...setup.map(({ script, command, reason }) => `Setup ${code(script ?? command ?? "")}: ${escapeText(reason)}`),
    ...shell.map((line) => `The benchmark also ran ${code(line)} before the worker. Review it before use.`),
  ];
}

/** Services of one kind: the settings that they share, then those that each has. */
function serviceText(group: [Process, ...Process[]]): string {
  const [{ kind, placement }] = group;
  const settings = group.map(({ args, env }) => [
    ...args.map((arg) => commandText(arg)),
    ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
  ]);
  const shared = settings[0]?.filter((setting) => settings.every((list) => list.includes(setting))) ?? [];
  const own = settings.map((list) => list.filter((setting) => !shared.includes(setting)).join(" ")).filter(Boolean);
  const count = group.reduce((sum, process) => sum + process.count, 0);
  const parts = [
    `Service: ${count > 1 ? `${count} × ` : ""}${escapeText(kind)}`,
    placement && escapeText(placement),
    shared.length > 0 && `with ${shared.map(code).join(", ")}`,
    own.length > 0 && `one each with ${own.map(code).join(", ")}`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function fileText({ name, content }: LaunchFile): string {
  const json = parseJsonObject(content);
  const lines = json ? [jsonObjectText(json)] : content.trim().split("\n");
  if (lines.length > MOST_FILE_LINES) return `${code("agentx-mirror show")} prints the file ${code(name)}.`;
  return `The file ${code(name)} holds ${lines.map(code).join(", then ")}.`;
}

function services({ install, files, processes }: Launch): string[] {
  const others = processes.filter(({ kind }) => kind !== "worker");
  const commands = install.filter((line) => !line.startsWith("#"));
  return [
    ...install.filter((line) => !commands.includes(line)).map((line) => escapeText(line.slice(1))),
    ...(commands.length > 0 ? [`Install with ${commands.map(code).join(", then ")}.`] : []),
    ...[...groupBy(others, ({ kind }) => kind).values()].map(serviceText),
    ...files.map(fileText),
  ];
}

/** What the benchmark ran with and the mirror strips, by reason. */
function leftOut(fits: Fit[]): string[] {
  const removals = fits.flatMap(({ launch }) => workersOf(launch).flatMap(({ removed }) => removed));
  const reasons = [...groupBy(removals, ({ reason }) => reason)].map(
    ([reason, group]) => `${unique(group.map(({ name }) => code(name))).join(", ")} (${escapeText(reason)})`,
  );
  return reasons.length > 0
    ? [`The benchmark's workers also had these, which the preset leaves out: ${reasons.join("; ")}.`]
    : [];
}

function placeholders(text: string): string[] {
  const meanings = [...placeholdersIn(text)].map(([name, meaning]) => `${code(`$${name}`)} is ${meaning}`);
  return meanings.length > 0 ? [`${meanings.sort().join("; ")}.`] : [];
}

/** Each text once. Those that are about the same few points share a line. */
function scoped(fits: Fit[], textsOf: (fit: Fit) => string[]): string[] {
  const all = fits.map(({ point }) => point);
  const pairs = fits.flatMap((fit) => unique(textsOf(fit)).map((text) => ({ text, point: fit.point })));
  const texts = [...groupBy(pairs, ({ text }) => text)].map(([text, group]) => ({
    text,
    scope: onlyAt(
      group.map(({ point }) => point),
      all,
    ),
  }));
  return [...groupBy(texts, ({ scope }) => scope)].flatMap(([scope, group]) => {
    const sentences = group.map(({ text }) => text);
    return scope ? `${scope}${sentences.join(" ")}` : sentences;
  });
}

export function runbookOf(fits: Fit[], repoUrl: string, notes?: NoteChoices): string {
  const evidence = evidenceOf(
    fits.map(({ point }) => point),
    repoUrl,
  );
  const needs = scoped(fits, ({ launch }) => services(launch));
  const items = [
    ...scoped(fits, (fit) => [...differencesOf(fit).map(escapeText), ...disclosures(fit.launch, notes)]),
    ...needs,
    ...placeholders(`${needs.join(" ")} ${JSON.stringify(fits.map(({ draft }) => draft))}`),
    ...leftOut(fits),
  ];
  const lead = fits.some(isDerived) && "The evidence is for the submitted launch, not for a derived point.";
  return `${blocks(lead, ...evidence, bullets(items))}\n`;
}
