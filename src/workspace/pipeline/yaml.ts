import { type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument } from "yaml";
import { faultAt, type SettingNode, type SettingPlace } from "./tree.ts";

const MAX_VALUES = 100_000;
const MAX_DEPTH = 32;

const SYNTAX_FIXES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  DUPLICATE_KEY: "Keep one of the two.",
  MULTIPLE_DOCS: "Remove the second `---`.",
};
const GENERAL_FIX = 'Check the indentation, and quote text that holds ": " or starts with a symbol.';

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff || (first !== 0 && second === 0)) return "utf-16le";
  return first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
}

/** Editors on Windows write UTF-16 and legacy code pages, and text from a web page brings no-break spaces. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  return text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\ufeff\u200b]/g, "");
}

/** YAML reads `- #4673` as an empty item and a comment. */
function refuseCommentedNumbers(text: string, file: string): void {
  if (!/#\d/.test(text)) return;
  let line = 1;
  let previous = "";
  for (const token of new Lexer().lex(text)) {
    const number = /^#(\d+)/.exec(token)?.[1];
    if (number && ["-", ":", "[", ","].includes(previous)) {
      throw faultAt({ file, line }, `YAML reads #${number} as a comment. Write ${number}, or "#${number}" in quotes.`);
    }
    line += token.split("\n").length - 1;
    if (!/^[ \t]*$/.test(token)) previous = token;
  }
}

interface YamlSource {
  document: Document;
  placeOf(node: unknown): SettingPlace;
  values: number;
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.value === null && !node.tag);
}

function entriesOf(
  pairs: { key: unknown; value: unknown }[],
  source: YamlSource,
  depth: number,
): Map<string, SettingNode> {
  const entries = new Map<string, SettingNode>();
  for (const { key, value } of pairs) {
    const place = source.placeOf(key);
    if (!isScalar(key)) throw faultAt(place, "A key must be plain text. Put it in quotes.");
    if (isBlank(value)) continue;
    const setting = settingOf(value, place, source, depth + 1);
    const name = key.source ?? String(key.value);
    if (name !== "<<" || setting.kind !== "map") entries.set(name, setting);
    else for (const [shared, each] of setting.entries) entries.set(shared, entries.get(shared) ?? each);
  }
  return entries;
}

function settingOf(node: unknown, place: SettingPlace, source: YamlSource, depth: number): SettingNode {
  if (depth > MAX_DEPTH || ++source.values > MAX_VALUES) {
    throw faultAt(place, "This nests too deeply or repeats too much. Check the aliases (*name).");
  }
  if (isAlias(node)) {
    const target = node.resolve(source.document);
    if (!target) throw faultAt(place, `YAML reads *${node.source} as an alias. Write "*${node.source}" in quotes.`);
    return settingOf(target, place, source, depth + 1);
  }
  const tag = isNode(node) && node.tag?.startsWith("!") ? node.tag : undefined;
  if (tag && tag !== (isScalar(node) ? "!remove" : "!replace")) {
    throw faultAt(place, `Unknown tag ${tag}. Use !remove for one default, or !replace before a whole list or map.`);
  }
  if (isMap(node)) return { ...place, kind: "map", entries: entriesOf(node.items, source, depth), replace: !!tag };
  if (isSeq(node)) {
    const written = node.items.filter((item) => !isBlank(item));
    const items = written.map((item) => settingOf(item, source.placeOf(item), source, depth + 1));
    return { ...place, kind: "list", items, replace: !!tag };
  }
  const { value, source: written = "" } = isScalar(node) ? node : { value: null };
  return { ...place, kind: "scalar", value, written, remove: !!tag };
}

/** Undefined for a file without settings. A key without a value counts as not written. */
export function parseSettings(text: string, file: string): SettingNode | undefined {
  refuseCommentedNumbers(text, file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const placeAt = (offset = 0): SettingPlace => ({ file, line: lineCounter.linePos(offset).line });
  const [error] = document.errors;
  if (error) {
    const cause = error.message.split(";")[0];
    throw faultAt(placeAt(error.pos[0]), `${cause}. ${SYNTAX_FIXES[error.code] ?? GENERAL_FIX}`);
  }
  if (isBlank(document.contents)) return undefined;
  const placeOf = (node: unknown): SettingPlace => placeAt(isNode(node) ? node.range?.[0] : 0);
  return settingOf(document.contents, placeOf(document.contents), { document, placeOf, values: 0 }, 0);
}
