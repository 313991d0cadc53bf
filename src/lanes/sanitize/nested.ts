import { type JsonObject, jsonObjectText, parseJsonObject } from "../../model/json-value.ts";
import { isRecord } from "../../model/same-data.ts";

/** The text that a setting should have, or undefined to remove it. */
type Edit = (name: string, value: string) => string | undefined;

const YAML_KEY = /^( *)([\w.-]+):(?: +(.*))?$/;

function editValue(value: unknown, name: string, edit: Edit): unknown {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const edited = edit(name, text);
  if (edited !== text) return edited;
  if (Array.isArray(value)) return value.map((item) => (isRecord(item) ? editObject(item, name, edit) : item));
  return isRecord(value) ? editObject(value, name, edit) : value;
}

function editObject(object: JsonObject, name: string, edit: Edit): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, each]) => [key, editValue(each, `${name}.${key}`, edit)]),
  );
}

/** Offers each key as `name.key`. Text that is no JSON object, or needs no change, stays byte for byte. */
export function editJson(text: string, name: string, edit: Edit): string {
  const object = parseJsonObject(text);
  if (!object) return text;
  const edited = editObject(object, name, edit);
  if (jsonObjectText(edited) === jsonObjectText(object)) return text;
  return jsonObjectText(edited, text.trim().includes("\n") ? 2 : undefined) + (text.endsWith("\n") ? "\n" : "");
}

function isContent(line: string): boolean {
  return !/^\s*(#|---|$)/.test(line);
}

/** Splits a block map's lines so that each group but the first starts with a key. */
function entriesOf(lines: string[]): string[][] {
  const indent = YAML_KEY.exec(lines.find(isContent) ?? "")?.[1];
  const groups: string[][] = [[]];
  for (const line of lines) {
    if (indent !== undefined && YAML_KEY.exec(line)?.[1] === indent) groups.push([]);
    groups.at(-1)?.push(line);
  }
  return groups;
}

function editEntry([head = "", ...body]: string[], parent: string, edit: Edit): string[] {
  const [, indent, key, inline = ""] = YAML_KEY.exec(head) ?? [];
  const value = inline.replace(/(^| +)#.*/, "").replace(/^(["'])(.*)\1$/, "$2");
  const edited = edit(`${parent}.${key}`, value);
  if (edited === undefined) return [];
  if (edited !== value) return [`${indent}${key}: ${JSON.stringify(edited)}`];
  if (value !== "" || !body.some(isContent)) return [head, ...body];
  const inner = editBlock(body, `${parent}.${key}`, edit);
  // A key with nothing below it would read as null.
  return inner.some(isContent) ? [head, ...inner] : [`${indent}${key}: {}`, ...inner];
}

function editBlock(lines: string[], name: string, edit: Edit): string[] {
  const [opening = [], ...entries] = entriesOf(lines);
  return [...opening, ...entries.flatMap((entry) => editEntry(entry, name, edit))];
}

/** Edits block maps line by line, so that every other value keeps the spelling that PyYAML would read. */
export function editYaml(text: string, name: string, edit: Edit): string {
  const ending = text.endsWith("\n") ? "\n" : "";
  const lines = editBlock(text.slice(0, text.length - ending.length).split("\n"), name, edit);
  return (lines.length > 0 ? lines.join("\n") : "{}") + ending;
}
