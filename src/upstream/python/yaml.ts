import {
  CHOMPING_MODE,
  EVENT_ID,
  type Event,
  eventsToAst,
  FAILSAFE_SCHEMA,
  type MappingNode,
  type Node,
  parseEvents,
  SCALAR_STYLE,
  type ScalarNode,
  YAMLException,
} from "js-yaml";
import { remember } from "../../model/collections.ts";
import { LaneError, messageOf, SubmissionError } from "../../model/errors.ts";
import type { Tree } from "../../model/upstream.ts";
import { resolvePlainScalar, WholeFloat } from "./scalars.ts";

const MAX_CHARACTERS = 4_000_000;
const MAX_DEPTH = 64;
/** Counted after aliases are expanded. */
const MAX_VALUES = 500_000;
const MAX_EXPANDED_CHARACTERS = 4 * MAX_CHARACTERS;
/** For each character of the file, so that many small files cannot fill the memory together. */
const MAX_GROWTH = { values: 20, characters: 200 };

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof WholeFloat);
}

/** Reads YAML as PyYAML's `safe_load` does, except that map keys become strings and dates stay text. */
export function parsePythonYaml(text: string, path: string): unknown {
  return dataOf(parse(text), path);
}

type ParsedYaml = { data: unknown } | { error: unknown };

function parse(text: string): ParsedYaml {
  try {
    if (text.length > MAX_CHARACTERS) throw new Error(`it has more than ${MAX_CHARACTERS} characters`);
    // The library only parses: no schema of its own types scalars as PyYAML does.
    return { data: new Converter(text.length).convert(parseNodes(text), 0) };
  } catch (error) {
    return { error };
  }
}

function dataOf(parsed: ParsedYaml, path: string): unknown {
  if ("data" in parsed) return parsed.data;
  const Refusal = parsed.error instanceof SyntaxError ? SubmissionError : LaneError;
  throw new Refusal(`${path} cannot be read as YAML: ${messageOf(parsed.error)}`);
}

/** By blob alone, since links can give one file thousands of paths. */
const parsedBlobs = new Map<string, Promise<ParsedYaml>>();

/** The result is shared between callers: copy before editing. */
export async function readYaml(tree: Tree, path: string): Promise<unknown> {
  const blob = tree.blobId(path);
  if (!blob) throw new LaneError(`${path} does not exist`);
  const parsed = await remember(parsedBlobs, blob, () =>
    tree.read(path).then(parse, (error) => {
      parsedBlobs.delete(blob);
      throw error;
    }),
  );
  return dataOf(parsed, path);
}

/** Turns one document's nodes into plain data, within the limits. */
class Converter {
  private readonly anchors = new Map<string, Node>();
  private values = 0;
  private characters = 0;
  private openAliases = 0;
  private readonly maxValues: number;
  private readonly maxCharacters: number;

  constructor(length: number) {
    this.maxValues = Math.min(MAX_VALUES, MAX_GROWTH.values * (length + 1));
    this.maxCharacters = Math.min(MAX_EXPANDED_CHARACTERS, MAX_GROWTH.characters * length);
  }

  convert(node: Node | undefined, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new Error(`it is nested deeper than ${MAX_DEPTH} levels`);
    if (++this.values > this.maxValues) throw new Error(`it expands to more than ${this.maxValues} values`);
    if (!node) return null;
    if (node.kind === "alias") return this.expand(node.anchor, depth);
    if (node.anchor && this.openAliases === 0) this.anchors.set(node.anchor, node);
    if (node.kind === "scalar") return this.scalar(node);
    return node.kind === "sequence"
      ? node.items.map((item) => this.convert(item, depth + 1))
      : this.map(node, depth + 1);
  }

  private expand(anchor: string, depth: number): unknown {
    if (!this.anchors.has(anchor)) throw new SyntaxError(`the alias *${anchor} has no anchor`);
    this.openAliases++;
    const value = this.convert(this.anchors.get(anchor), depth + 1);
    this.openAliases--;
    return value;
  }

  private scalar({ value: text, tag, tagged, style }: ScalarNode): unknown {
    this.characters += text.length;
    if (this.characters > this.maxCharacters) throw new Error("its aliases expand to too much text");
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

type ErrorPosition = NonNullable<YAMLException["mark"]>;

const MAX_NESTING = 128;
/** Bounds the work of parsing again after each space that had to be added. */
const MAX_CHARACTERS_READ = 20_000_000;
const TOO_SHALLOW = "deficient indentation";
const AMPLE_INDENT = " ".repeat(200);

/** A document's nodes, with scalars as text. js-yaml gives them several times faster than `yaml`. */
function parseNodes(text: string): Node | undefined {
  const { source, events } = eventsOf(text);
  keepMissingLineEnd(source, events);
  const [document, another] = eventsToAst(events, { source, schema: FAILSAFE_SCHEMA });
  if (another) throw new SyntaxError("it holds more than one document");
  return document?.contents ?? undefined;
}

function eventsOf(text: string): { source: string; events: Event[] } {
  for (let source = text, read = 0; ; read += source.length) {
    try {
      return { source, events: parseEvents(source, { maxDepth: MAX_NESTING }) };
    } catch (error) {
      if (!(error instanceof YAMLException) || !error.mark) throw error;
      const { reason, mark } = error;
      const isUnclosed = reason === TOO_SHALLOW && mark.position >= source.length;
      const spaced = isUnclosed || read > MAX_CHARACTERS_READ ? undefined : withSpace(source, reason, mark);
      if (!spaced)
        throw new SyntaxError(`${isUnclosed ? "a bracket or quote is still open" : reason} at line ${mark.line + 1}`);
      source = spaced;
    }
  }
}

/**
 * PyYAML lets a line within brackets or quotes start anywhere, and a comment touch a bracket, comma or quote. The space
 * that the standard asks for there changes no value.
 */
function withSpace(source: string, reason: string, { position, column }: ErrorPosition): string | undefined {
  const insert = (at: number, space: string): string => source.slice(0, at) + space + source.slice(at);
  if (reason === TOO_SHALLOW && column < AMPLE_INDENT.length) return insert(position - column, AMPLE_INDENT);
  return /^[[\]{},"']#/.test(source.slice(position - 1, position + 1)) ? insert(position, " ") : undefined;
}

/** A block scalar that ends the file without a line break has none in PyYAML, where the standard adds one. */
function keepMissingLineEnd(source: string, events: Event[]): void {
  const last = events.findLast((event) => event.type === EVENT_ID.SCALAR);
  if (last && last.valueEnd >= source.length && !/\n *$/.test(source.slice(-200))) last.chomping = CHOMPING_MODE.STRIP;
}
