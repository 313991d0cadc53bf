import { ascending, compareText, groupBy, unique } from "../../model/collections.ts";
import { fileUrl } from "../../model/links.ts";
import type { Lane, Point, Provenance } from "../../model/page.ts";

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

/** The points of a lane may come from several runs. The latest speaks for the lane. */
export function latestSource([first, ...others]: [Point, ...Point[]]): Provenance {
  const isLater = (a: Point, b: Point): boolean => compareText(a.provenance.date ?? "", b.provenance.date ?? "") > 0;
  return others.reduce((latest, point) => (isLater(point, latest) ? point : latest), first).provenance;
}

export function configUrl(repoUrl: string, { commit, recipe }: Provenance): string {
  return fileUrl(repoUrl, commit, recipe);
}

/** The name, or the name with the first number that makes it new. It is then taken. */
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
