import { parseDocument } from "yaml";
import { LaneError } from "../model/errors.ts";
import { nearestWord } from "../model/suggest.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import { isMap, parsePythonYaml } from "../upstream/python/yaml.ts";
import { type EntryText, findingAt, type LintFinding, type NewEntry } from "./change.ts";
import { lineAt } from "./lines.ts";

export interface EntryRules {
  /** Absent for an entry in a file of its own, which has no link. A working copy may not know its `own` yet. */
  link?: { own?: string };
  /** Every master-config key at the head, and those that the pull request deletes. */
  keys: string[];
  deletedKeys: string[];
}

const SCENARIOS = ["agentic-coding", "fixed-seq-len"];
const EVAL_SELECTION = ["evals-only", "all-evals", "eval-min-prefill-ep"];
const FIELDS = [
  ...["config-keys", "description", "pr-link", "scenario-type", "append-only", "retired", "retired-keys"],
  ...["no-evals", ...EVAL_SELECTION],
];

/** `near` is some text of the line that is at fault. */
type EntryFault = [message: string, fix: string, near?: string];

/** What a new entry asks for, and its faults. */
export function lintEntry({ text, at }: EntryText, rules: EntryRules): { entry: NewEntry; findings: LintFinding[] } {
  const entry = parseEntry(text);
  const faults: EntryFault[] = isMap(entry)
    ? [...fieldFaults(entry, text), ...linkFaults(entry["pr-link"], rules.link), ...keyFaults(entry, rules)]
    : [[entry, "Write it like the entries before it."]];
  const fields = isMap(entry) ? entry : {};
  return {
    entry: {
      text,
      at,
      patterns: textList(fields["config-keys"]) ?? [],
      scenarios: textList(fields["scenario-type"]),
      appendOnly: fields["append-only"] === true,
    },
    findings: faults.map(([fault, fix, near = ""]) => {
      const line = (at.line ?? 1) + lineAt(text, Math.max(text.indexOf(near), 0)) - 1;
      return findingAt({ ...at, line }, { code: "changelog-entry", lane: "", message: `${fault}.`, fix });
    }),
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

function fieldFaults(entry: Record<string, unknown>, text: string): EntryFault[] {
  const faults: EntryFault[] = [];
  const required = entry["retired-keys"] ? ["description"] : ["config-keys", "description"];
  for (const field of required.filter((each) => !textList(entry[each]))) {
    faults.push([
      `${field} is missing, or is not a list of text`,
      "Write one `- item` per line, and quote any that holds a colon.",
      `${field}:`,
    ]);
  }
  for (const field of Object.keys(entry).filter((each) => !FIELDS.includes(each))) {
    const nearest = nearestWord(field, FIELDS);
    faults.push([
      `${field} is not a field of an entry`,
      nearest ? `Did you mean ${nearest}?` : "Remove it.",
      `${field}:`,
    ]);
  }
  const scenarios = entry["scenario-type"];
  if (scenarios != null && !textList(scenarios)?.every((each) => SCENARIOS.includes(each))) {
    faults.push([
      `scenario-type is ${JSON.stringify(scenarios)}, which is not a list of known scenarios`,
      `List ${SCENARIOS.join(", ")}, or both.`,
      "scenario-type:",
    ]);
  }
  const selection = EVAL_SELECTION.find((field) => entry[field]);
  for (const field of ["append-only", "no-evals"].filter((each) => selection && entry[each])) {
    faults.push([`${field} cannot be combined with ${selection}`, "Remove one of them.", `${field}:`]);
  }
  if (parseDocument(text, { logLevel: "error" }).errors.some(({ code }) => code === "DUPLICATE_KEY")) {
    faults.push(["a field occurs twice", "Keep one, or start a second entry with `- config-keys:`."]);
  }
  return faults;
}

function linkFaults(link: unknown, rule: EntryRules["link"]): EntryFault[] {
  if (!rule) return [];
  const fix = `Write \`pr-link: ${rule.own ?? "XXX"}\`.`;
  if (link == null) return [["the entry has no pr-link", fix]];
  if (!rule.own || [rule.own, "XXX", rule.own.replace(/\d+$/, "XXX")].includes(String(link))) return [];
  return [[`pr-link is ${link}, which is not this pull request`, fix, "pr-link:"]];
}

function keyFaults(entry: Record<string, unknown>, { keys, deletedKeys }: EntryRules): EntryFault[] {
  const known = entry.retired === true ? [...keys, ...deletedKeys] : keys;
  return (textList(entry["config-keys"]) ?? [])
    .filter((pattern) => !known.some((key) => matchesWildcard(pattern, key)))
    .map((pattern) => {
      const nearest = nearestWord(pattern, keys);
      return [
        `${pattern} matches no master-config key`,
        nearest ? `Did you mean ${nearest}?` : "Name a key that exists.",
        pattern,
      ];
    });
}
