import { type MappingNode, type Node, SCALAR_STYLE, type ScalarNode } from "js-yaml";
import { remember } from "../../model/collections.ts";
import { LaneError, messageOf } from "../../model/errors.ts";
import type { Tree } from "../../model/upstream.ts";
import { resolvePlainScalar, WholeFloat } from "./scalars.ts";
import { parseNodes } from "./syntax.ts";

export { WholeFloat };

const MAX_CHARACTERS = 4_000_000;
const MAX_DEPTH = 64;
/** Counted after aliases are expanded. */
const MAX_VALUES = 500_000;
const MAX_EXPANDED_CHARACTERS = 4 * MAX_CHARACTERS;

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof WholeFloat);
}

/** Reads YAML as PyYAML's `safe_load` does, except that map keys become strings and dates stay text. */
export function parsePythonYaml(text: string, path: string): unknown {
  try {
    if (text.length > MAX_CHARACTERS) throw new Error(`it has more than ${MAX_CHARACTERS} characters`);
    // The library only parses: no schema of its own types scalars as PyYAML does.
    return new Converter().convert(parseNodes(text), 0);
  } catch (error) {
    throw new LaneError(`${path} cannot be read as YAML: ${messageOf(error)}`);
  }
}

const parsedBlobs = new Map<string, Promise<unknown>>();

/** The result is shared between callers: copy before editing. */
export function readYaml(tree: Tree, path: string): Promise<unknown> {
  const blob = tree.blobId(path);
  if (!blob) return Promise.reject(new LaneError(`${path} does not exist`));
  const key = `${blob} ${path}`;
  return remember(parsedBlobs, key, () =>
    tree.read(path).then(
      (text) => parsePythonYaml(text, path),
      (error) => {
        parsedBlobs.delete(key);
        throw error;
      },
    ),
  );
}

/** Turns one document's nodes into plain data, within the limits. */
class Converter {
  private readonly anchors = new Map<string, Node>();
  private values = 0;
  private characters = 0;
  private openAliases = 0;

  convert(node: Node | undefined, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new Error(`it is nested deeper than ${MAX_DEPTH} levels`);
    if (++this.values > MAX_VALUES) throw new Error(`it expands to more than ${MAX_VALUES} values`);
    if (!node) return null;
    if (node.kind === "alias") return this.expand(node.anchor, depth);
    if (node.anchor && this.openAliases === 0) this.anchors.set(node.anchor, node);
    if (node.kind === "scalar") return this.scalar(node);
    return node.kind === "sequence"
      ? node.items.map((item) => this.convert(item, depth + 1))
      : this.map(node, depth + 1);
  }

  private expand(anchor: string, depth: number): unknown {
    if (!this.anchors.has(anchor)) throw new Error(`the alias *${anchor} has no anchor`);
    this.openAliases++;
    const value = this.convert(this.anchors.get(anchor), depth + 1);
    this.openAliases--;
    return value;
  }

  private scalar({ value: text, tag, tagged, style }: ScalarNode): unknown {
    this.characters += text.length;
    if (this.characters > MAX_EXPANDED_CHARACTERS) throw new Error("its aliases expand to too much text");
    if (tagged && tag !== "!!str") throw new Error(`the tag ${tag} is not supported`);
    return style === SCALAR_STYLE.PLAIN && !tagged ? resolvePlainScalar(text) : text;
  }

  private map(node: MappingNode, depth: number): Record<string, unknown> {
    const merged: Record<string, unknown> = {};
    const own: Record<string, unknown> = {};
    for (const pair of node.items) {
      if (pair.key.kind === "mapping" || pair.key.kind === "sequence") throw new Error("a key is a map or a list");
      const key = String(this.convert(pair.key, depth));
      const value = this.convert(pair.value, depth);
      if (key === "__proto__") throw new Error("it has a key named __proto__");
      if (key !== "<<") own[key] = value;
      else if ([value].flat().every(isMap)) Object.assign(merged, ...[value].flat().reverse());
      else throw new Error("a << key needs a map or a list of maps");
    }
    return Object.assign(merged, own);
  }
}
