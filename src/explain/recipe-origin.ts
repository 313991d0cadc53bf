import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { Process } from "../model/launch.ts";

/** A key of a recipe, with the keys that lead to it. Items of a list are named by their `type` or `name`. */
interface Key {
  path: string[];
  line: number;
}

interface RecipeLine {
  line: number;
  /** `base`, an override, or undefined in a recipe without variants. */
  section?: string;
}

const ROLE_WORDS = { agg: /^(?:agg|aggregated)(?:_|$)/, prefill: /^prefill(?:_|$)/, decode: /^decode(?:_|$)/ };

function keysOf(document: Document, node: unknown, path: string[], lines: LineCounter): Key[] {
  if (isAlias(node)) return keysOf(document, node.resolve(document), path, lines);
  if (isSeq(node)) {
    const nameOf = (item: unknown): string[] =>
      isMap(item) && path.at(-1) === "services" ? [`${item.get("type")} ${item.get("name")}`] : [];
    return node.items.flatMap((item) => keysOf(document, item, [...path, ...nameOf(item)], lines));
  }
  if (!isMap(node)) return [];
  const isMerge = ({ key }: { key: unknown }): boolean => isScalar(key) && key.source === "<<";
  // Merged keys come first, so that the map's own, which win, are found last.
  return [...node.items.filter(isMerge), ...node.items.filter((pair) => !isMerge(pair))].flatMap((pair) => {
    if (!isScalar(pair.key)) return [];
    if (isMerge(pair)) return keysOf(document, pair.value, path, lines);
    const own = { path: [...path, String(pair.key.value)], line: lines.linePos(pair.key.range?.[0] ?? 0).line };
    return [own, ...keysOf(document, pair.value, own.path, lines)];
  });
}

function configures(path: string[], { kind, role, name }: Process): boolean {
  if (role) return path.some((word) => ROLE_WORDS[role].test(word)) || path.includes("mooncake_kv_store");
  if (kind === "frontend" || kind === "router") return path.includes("frontend");
  return path.includes("services") && path.some((word) => word.split(" ").includes(name ?? kind));
}

/** Finds the line that sets a flag or variable of a process: the override's, else the base's. */
export function recipeLocator(
  text: string,
  override: string | undefined,
): (process: Process, name: string) => RecipeLine | undefined {
  const lines = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false, lineCounter: lines });
  const keys = keysOf(document, document.contents, [], lines);
  const sections = document.has("base") ? [override?.replace(/\[\d+\]$/, "") ?? "base", "base"] : [undefined];

  return (process, name) => {
    const isFlag = name.startsWith("-");
    const spelling = (word = ""): string => (isFlag ? word.replace(/^-+/, "").replaceAll("_", "-") : word);
    const named = keys.filter(({ path }) => spelling(path.at(-1)) === spelling(name));
    const shared = isFlag ? [] : named.filter(({ path }) => path.at(-2) === "environment" && path.length <= 3);
    const own = named.filter(({ path }) => configures(path.slice(0, -1), process));
    // The top-level environment beats a worker's own, and loses to a frontend's.
    for (const candidates of process.role ? [shared, own] : [own, shared]) {
      for (const section of sections) {
        const found = candidates.findLast(({ path }) => section === undefined || path[0] === section);
        if (found) return { line: found.line, section: section === "base" ? section : section && override };
      }
    }
    return undefined;
  };
}
