import { parse } from "yaml";
import { groupBy } from "../../model/collections.ts";
import { isRecord } from "../../model/same-data.ts";
import { compare, type Difference, pairByName, type Subject } from "./difference.ts";

/** Bounds the depth of a value that is opened, and so the recursion. */
const MAX_BRACKETS = 500;

/** Compares two values, key by key if both are JSON. */
export function compareValues(subject: Subject, before: string | undefined, after: string | undefined): Difference[] {
  if (before === after) return [];
  const [old, now] = [before, after].map((text) => open(text, JSON.parse));
  return old && now ? compareInside(subject, old, now) : compare(subject, before, after);
}

/** Compares two files by key where they are JSON or YAML, and otherwise by line. */
export function compareFiles(name: string, before: string | undefined, after: string | undefined): Difference[] {
  const subject: Subject = { kind: "file", name };
  if (before === after || before === undefined || after === undefined) return compare(subject, before, after);
  const reader = /\.ya?ml$/.test(name) ? parseYaml : JSON.parse;
  const [old, now] = [before, after].map((text) => open(text, reader));
  if (old && now) return compareInside(subject, old, now);
  const lines = compareLines(subject, before, after);
  return lines.length > 0 ? lines : compare(subject, before, after);
}

function parseYaml(text: string): unknown {
  return parse(text, { uniqueKeys: false, logLevel: "error", maxAliasCount: 0 });
}

function open(text: string | undefined, read: (text: string) => unknown): object | undefined {
  if (text === undefined || text.split(/[[{]/).length > MAX_BRACKETS) return undefined;
  try {
    const value = read(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function compareInside(subject: Subject, before: unknown, after: unknown): Difference[] {
  const [old, now] = [childrenOf(before), childrenOf(after)];
  // An explicit null is a value here, and must not read as absence.
  if (!old || !now) return compare(subject, before === null ? "null" : before, after === null ? "null" : after);
  return pairByName(old, now).flatMap(([step, a, b]) =>
    compareInside({ ...subject, path: `${subject.path ?? ""}${step}`.replace(/^\./, "") }, a, b),
  );
}

/** A list of plain values is one value. */
function childrenOf(value: unknown): [step: string, child: unknown][] | undefined {
  if (isRecord(value) && Object.keys(value).length > 0)
    return Object.entries(value).map(([key, child]) => [`.${key}`, child]);
  return Array.isArray(value) && value.some(isRecord) ? value.map((child, index) => [`[${index}]`, child]) : undefined;
}

/** The lines that only one side has, paired where they start with the same word. */
function compareLines(subject: Subject, before: string, after: string): Difference[] {
  const byWord = (text: string, other: string): Map<string, string[]> =>
    groupBy(surplusLines(text, other), (line) => line.split(/[\s=]/)[0] ?? "");
  return pairByName(byWord(before, after), byWord(after, before)).flatMap(([, gone = [], come = []]) =>
    Array.from({ length: Math.max(gone.length, come.length) }, (_, at) => compare(subject, gone[at], come[at])).flat(),
  );
}

function surplusLines(text: string, other: string): string[] {
  const linesOf = (whole: string): string[] => whole.split("\n").flatMap((line) => line.trim() || []);
  const unmatched = groupBy(linesOf(other), (line) => line);
  return linesOf(text).filter((line) => unmatched.get(line)?.pop() === undefined);
}
