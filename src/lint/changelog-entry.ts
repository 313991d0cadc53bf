import { parseDocument } from "yaml";
import { LaneError } from "../model/errors.ts";
import { nearestWord } from "../model/suggest.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import { isMap, parsePythonYaml } from "../upstream/python/yaml.ts";
import { type EntryText, findingAt, type LintFinding, type NewEntry } from "./change.ts";

export interface EntryRules {
  /** The pull request's own address. Undefined for an entry in a file of its own, and for a working copy. */
  link?: string;
  /** Every master-config key at the head, and those that the pull request deletes. */
  keys: string[];
  deletedKeys: string[];
}

const SCENARIOS = ["agentic-coding", "fixed-seq-len"];
const FIELDS = [
  ...["config-keys", "description", "pr-link", "scenario-type", "append-only", "retired", "retired-keys"],
  ...["evals-only", "all-evals", "no-evals", "eval-min-prefill-ep"],
];

type Fault = [message: string, fix: string];

/** What a new entry asks for, and its faults. */
export function lintEntry({ text, at }: EntryText, rules: EntryRules): { entry: NewEntry; findings: LintFinding[] } {
  const entry = parseEntry(text);
  const faults: Fault[] = isMap(entry)
    ? [...fieldFaults(entry, text), ...linkFaults(entry["pr-link"], rules.link), ...keyFaults(entry, rules)]
    : [[entry, "Write it like the entries before it."]];
  const fields = isMap(entry) ? entry : {};
  return {
    entry: {
      ...{ text, at, patterns: textList(fields["config-keys"]) ?? [] },
      ...{ scenarios: textList(fields["scenario-type"]), appendOnly: fields["append-only"] === true },
    },
    findings: faults.map(([fault, fix]) =>
      findingAt(at, { code: "changelog-entry", lane: "", message: `${fault}.`, fix }),
    ),
  };
}

function parseEntry(text: string): Record<string, unknown> | string {
  try {
    const [entry] = [parsePythonYaml(text, "the entry")].flat();
    return isMap(entry) ? entry : "the entry is not a map";
  } catch (error) {
    if (error instanceof LaneError) return error.message;
    throw error;
  }
}

function textList(value: unknown): string[] | undefined {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string")
    ? value
    : undefined;
}

function fieldFaults(entry: Record<string, unknown>, text: string): Fault[] {
  const faults: Fault[] = [];
  const required = entry["retired-keys"] ? ["description"] : ["config-keys", "description"];
  for (const field of required.filter((each) => !textList(entry[each]))) {
    faults.push([
      `${field} is missing, or is not a list of text`,
      "Write one `- item` per line, and quote any that holds a colon.",
    ]);
  }
  for (const field of Object.keys(entry).filter((each) => !FIELDS.includes(each))) {
    const nearest = nearestWord(field, FIELDS);
    faults.push([`${field} is not a field of an entry`, nearest ? `Did you mean ${nearest}?` : "Remove it."]);
  }
  const scenarios = entry["scenario-type"];
  if (scenarios != null && !textList(scenarios)?.every((each) => SCENARIOS.includes(each))) {
    faults.push(["scenario-type is not a list of known scenarios", `List ${SCENARIOS.join(", ")}, or both.`]);
  }
  if (parseDocument(text, { logLevel: "error" }).errors.some(({ code }) => code === "DUPLICATE_KEY")) {
    faults.push(["a field occurs twice", "Keep one, or start a second entry with `- config-keys:`."]);
  }
  return faults;
}

function linkFaults(link: unknown, expected: string | undefined): Fault[] {
  if (!expected || [expected, "XXX", expected.replace(/\d+$/, "XXX")].includes(String(link))) return [];
  const fault = link == null ? "the entry has no pr-link" : `pr-link is ${link}, which is not this pull request`;
  return [[fault, `Write \`pr-link: ${expected}\`.`]];
}

function keyFaults(entry: Record<string, unknown>, { keys, deletedKeys }: EntryRules): Fault[] {
  const known = entry.retired === true ? [...keys, ...deletedKeys] : keys;
  return (textList(entry["config-keys"]) ?? [])
    .filter((pattern) => !known.some((key) => matchesWildcard(pattern, key)))
    .map((pattern) => {
      const nearest = nearestWord(pattern, keys);
      return [
        `${pattern} matches no master-config key`,
        nearest ? `Did you mean ${nearest}?` : "Name a key that exists.",
      ];
    });
}
