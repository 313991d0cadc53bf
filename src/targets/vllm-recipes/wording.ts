import { groupBy } from "../../model/collections.ts";
import { concsOf } from "../../model/lanes.ts";
import type { Lane, Point } from "../../model/page.ts";

// The names that readers see in labels, titles and cells.

const SPELLINGS = new Map([
  ["agg", "aggregated"],
  ["disagg", "disaggregated"],
  ["dflash", "DFlash"],
  ["dspark", "DSpark"],
  ["flexkv", "FlexKV"],
  ["lmcache", "LMCache"],
  ["vllm-native", "native CPU"],
  ["vllm-simple", "CPU"],
]);

/** A word of a lane's key, or a KV tier. A short one is an abbreviation. */
function spelled(word: string): string {
  const isAbbreviation = word.length <= 4 || /\d/.test(word);
  return SPELLINGS.get(word) ?? (isAbbreviation ? word.toUpperCase() : word.replace(/^./, (it) => it.toUpperCase()));
}

/** "CPU offload", or nothing. */
export function tierName({ launch }: Point): string {
  return launch.kv === "none" ? "" : `${spelled(launch.kv)} offload`;
}

/** "TP8+DCP8", or "1P1D, DEP4 prefill, DEP8 decode". */
export function topologyOf({ deployment }: Point): string {
  return deployment
    .replace(/^(Agg|Disagg) /, "")
    .replace(/ · (prefill|decode) (\S+)/g, ", $2 $1")
    .replaceAll("·", "+");
}

/** "TP8+DCP8", or "1P1D". */
export function shortName(point: Point): string {
  return topologyOf(point).replace(/(,| \().*/, "");
}

/** The topology, and the KV tier if there is one. */
export function deploymentName(point: Point): string {
  return [topologyOf(point), tierName(point)].filter(Boolean).join(" with ");
}

export function concurrencies(points: Point[]): string {
  return concsOf(points).join(", ");
}

/** Names some of a lane's points, by deployment and concurrency. */
export function pointNames(points: Point[]): string {
  return [...groupBy(points, deploymentName)].map(([name, group]) => `${name} at ${concurrencies(group)}`).join("; ");
}

/** The words of a key that tell it from the model's other vLLM lanes on the same hardware. */
export function laneWords({ key, modelPrefix, hardware }: Lane): string[] {
  return key.split("-").filter((word) => ![modelPrefix, hardware, "vllm", "agentic"].includes(word));
}

/** "AgentX TP8 (DSpark)": the title, with the words of the lane's key that not all of its namesakes have. */
export function distinguished(title: string, lane: Lane, namesakes: Lane[]): string {
  const own = laneWords(lane).filter((word) => namesakes.some((other) => !laneWords(other).includes(word)));
  return own.length > 0 ? `${title} (${own.map(spelled).join(", ")})` : title;
}
