import { fileText } from "../../launch/shell/file-text.ts";
import { processText } from "../../launch/shell-text.ts";
import { processTitle, workersOf } from "../../model/args.ts";
import { ascending, compareText, groupBy, unique } from "../../model/collections.ts";
import { STATUS_LABELS } from "../../model/command-set.ts";
import type { Launch } from "../../model/launch.ts";
import { fileUrl, pullUrl, runUrl } from "../../model/links.ts";
import type { Lane, Point, Provenance } from "../../model/page.ts";
import { placeholdersIn } from "../../model/placeholders.ts";
import { counted, printable } from "../../model/plain-text.ts";
import { blocks, bullets, code, codeBlock, escapeText, link } from "../../report/markdown-text.ts";

// Markdown that a preset's runbook and the guide share.

/** A point with the launch that is shown for it. */
interface PointLaunch {
  point: Point;
  launch: Launch;
}

export function shellBlock(text: string): string {
  const keepingTabs = (line: string): string => line.split("\t").map(printable).join("\t");
  return codeBlock("bash", text.split("\n").map(keepingTabs));
}

export function titled(title: string, body: string): string {
  return body && blocks(`**${title}**`, body);
}

/** Each text once, with the points that it is about unless it is about all. */
function scoped<T extends PointLaunch>(items: T[], textsOf: (item: T) => string[]): { scope: string; text: string }[] {
  const pairs = items.flatMap((item) => unique(textsOf(item)).map((text) => ({ text, point: item.point })));
  return [...groupBy(pairs, ({ text }) => text)].map(([text, group]) => ({
    scope: group.length === items.length ? "" : escapeText(pointNames(group.map(({ point }) => point))),
    text,
  }));
}

export function scopedBullets<T extends PointLaunch>(items: T[], textsOf: (item: T) => string[]): string {
  return bullets(scoped(items, textsOf).map(({ scope, text }) => (scope ? `${scope}: ${text}` : text)));
}

function evidence(point: Point, repoUrl: string): string {
  const { run, attempt, pr, date, commit, reason = "", approximate } = point.provenance;
  const links = [
    isMeasured(point) && run && link(`run ${escapeText(run)}`, runUrl(repoUrl, run, attempt)),
    pr && link(`InferenceX pull request ${pr}`, pullUrl(repoUrl, pr)),
    link(`config at ${code(commit.slice(0, 8))}`, configUrl(repoUrl, point.provenance)),
  ];
  const remark = approximate ? "The run's own commit is gone; this is its merge into main." : reason;
  const day = isMeasured(point) && date ? ` (${escapeText(date)})` : "";
  return `${STATUS_LABELS[point.status]}${day}: ${links.filter(Boolean).join(", ")}. ${escapeText(remark)}`.trimEnd();
}

export function isDerived({ point, launch }: PointLaunch): boolean {
  return launch !== point.launch;
}

export function evidenceBullets(items: PointLaunch[], repoUrl: string): string {
  return scopedBullets(items, (item) => [
    `${isDerived(item) ? `${STATUS_LABELS.derived}. The submitted launch: ` : ""}${evidence(item.point, repoUrl)}`,
  ]);
}

export function workerCounts(launch: Launch): string {
  const kinds = workersOf(launch).map(({ count, role, gpus = 0, nodes = 1 }) => {
    const size = `${counted(gpus, "GPU")} on ${counted(nodes, "node")}`;
    return `${counted(count, role === "agg" ? "worker" : `${role} worker`)} (${count > 1 ? "each " : ""}${size})`;
  });
  return kinds.join(" and ");
}

/** Everything but the workers: what is installed, the files that they read and the other processes. */
function serviceTexts({ install, files, processes }: Launch): string[] {
  const services = processes
    .filter(({ kind }) => kind !== "worker")
    .map((process) => {
      const where = [processTitle(process), process.count > 1 && `${process.count} of them`, process.placement];
      return `# ${printable(where.filter(Boolean).join(", "))}\n${processText(process)}`;
    });
  return [...install.map(printable), ...files.map(fileText), ...services];
}

export function services(items: PointLaunch[]): string {
  const groups = groupBy(
    scoped(items, ({ launch }) => serviceTexts(launch)),
    ({ scope }) => scope,
  );
  return blocks(
    ...[...groups].flatMap(([scope, group]) => [
      scope && `${scope}:`,
      shellBlock(group.map(({ text }) => text).join("\n\n")),
    ]),
  );
}

export function disclosures({ notes, setup, processes, syntheticAcceptance }: Launch): string[] {
  const isTold = syntheticAcceptance === undefined || notes.some((note) => note.code === "synthetic-acceptance");
  const forced = `The benchmark forced an acceptance length of ${syntheticAcceptance}. This command does not.`;
  const shell = workersOf({ processes }).flatMap(({ rawShell = [] }) => rawShell);
  return [
    ...(isTold ? [] : [forced]),
    ...notes.map(({ text }) => escapeText(text)),
    ...setup.map(({ script, command, reason }) => `Setup ${code(script ?? command ?? "")}: ${escapeText(reason)}`),
    ...shell.map((line) => `The benchmark also ran ${code(line)} before the worker. Review it before use.`),
  ];
}

/** What the benchmark ran with and the mirror strips, by reason. */
export function leftOut(items: PointLaunch[]): string {
  const removals = items.flatMap(({ launch }) => workersOf(launch).flatMap(({ removed }) => removed));
  const reasons = [...groupBy(removals, ({ reason }) => reason)].map(
    ([reason, group]) => `${unique(group.map(({ name }) => code(name))).join(", ")} (${escapeText(reason)})`,
  );
  return reasons.length > 0 ? `Left out of the benchmark's workers: ${reasons.join("; ")}.` : "";
}

export function placeholders(text: string): string {
  const meanings = [...placeholdersIn(text)].map(([name, meaning]) => `${code(`$${name}`)}: ${meaning}`);
  return titled("Placeholders", bullets(meanings.sort()));
}

/** "TP4", or "1P1D · prefill DEP4 · decode DEP8". */
export function topologyOf({ deployment }: Point): string {
  return deployment.replace(/^(Agg|Disagg) /, "");
}

/** The topology, and the KV tier if there is one. */
export function deploymentName(point: Point): string {
  return point.launch.kv === "none" ? topologyOf(point) : `${topologyOf(point)} with ${point.launch.kv} KV offload`;
}

export function isMeasured({ status }: Point): boolean {
  return status === "verified" || status === "verified-pr";
}

export function concurrencies(points: Point[]): string {
  return ascending(unique(points.flatMap(({ concs }) => concs))).join(", ");
}

/** Names some of a lane's points, by deployment and concurrency. */
export function pointNames(points: Point[]): string {
  return [...groupBy(points, deploymentName)].map(([name, group]) => `${name} at ${concurrencies(group)}`).join("; ");
}

/** The words of a key that tell it from the model's other vLLM lanes on the same hardware. */
export function laneWords({ key, modelPrefix, hardware }: Lane): string[] {
  return key.split("-").filter((word) => ![modelPrefix, hardware, "vllm", "agentic"].includes(word));
}

/** The points of a lane may come from several runs. The lane is credited to the latest. */
export function latestSource([first, ...others]: [Point, ...Point[]]): Provenance {
  const isLater = (a: Point, b: Point): boolean => compareText(a.provenance.date ?? "", b.provenance.date ?? "") > 0;
  return others.reduce((latest, point) => (isLater(point, latest) ? point : latest), first).provenance;
}

export function configUrl(repoUrl: string, { commit, recipe }: Provenance): string {
  return fileUrl(repoUrl, commit, recipe);
}

/** Returns the name, numbered if it is taken already, and adds the result to `taken`. */
export function claim(name: string, taken: Set<string>): string {
  let claimed = name;
  for (let number = 2; taken.has(claimed); number++) claimed = `${name}_${number}`;
  taken.add(claimed);
  return claimed;
}

export function slug(words: string[]): string {
  return (
    words
      .join(" ")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join("_");
}
