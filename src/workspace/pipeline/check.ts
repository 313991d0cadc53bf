import type * as z from "zod";
import { UsageError } from "../../model/errors.ts";
import { nearestWord } from "../../model/suggest.ts";
import { plainValue, type Scalar, type SettingNode, settingAt } from "./tree.ts";

type Issue = z.core.$ZodIssue;

const MAX_FAULTS = 10;
const TYPE_NAMES: Record<string, string> = {
  array: "a list, such as [a, b]",
  object: "a map of `key: value` lines",
  record: "a map of `key: value` lines",
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
};

function unknownKey(key: string, known: string[]): string {
  const nearest = nearestWord(key, known);
  return `unknown key "${key}". ${nearest ? `Did you mean "${nearest}"?` : `The keys here are ${known.join(", ")}.`}`;
}

function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    return unknownKey(issue.keys[0] ?? "", Object.keys((issue.inst as z.ZodObject).shape));
  }
  if (issue.input === undefined) return "is missing";
  return issue.code === "invalid_type" ? `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}` : undefined;
}

function describe(issue: Issue, root: SettingNode): string {
  const stray = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const setting = settingAt(root, [...issue.path, ...stray]);
  const path = issue.path.filter((step) => typeof step === "string").join(".");
  const message = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
  const isValue = setting.kind === "scalar" && stray.length === 0 && issue.code !== "invalid_key";
  const found = isValue ? `; found ${JSON.stringify(setting.written.trim().slice(0, 80))}` : "";
  return `${setting.file}:${setting.line}: ${path && `${path}: `}${message}${found}`;
}

/** Commits, versions and variables that YAML took for numbers or booleans, where the schema wants text. */
function mistypedText(issues: Issue[], root: SettingNode): Scalar[] {
  return issues
    .filter((issue) => issue.code === "invalid_union" || (issue.code === "invalid_type" && issue.expected === "string"))
    .map((issue) => settingAt(root, issue.path))
    .filter((setting): setting is Scalar => setting.kind === "scalar" && setting.value !== setting.written);
}

/** The settings as the schema's data, or a UsageError that gives each fault's file and line. */
export function checkSettings(schema: z.ZodType, root: SettingNode): unknown {
  const result = schema.safeParse(plainValue(root), { error: messageFor, jitless: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  const mistyped = mistypedText(issues, root);
  for (const setting of mistyped) setting.value = setting.written;
  if (mistyped.length > 0) return checkSettings(schema, root);
  // A misspelt key also shows as a missing one, which would only distract.
  const unknownKeys = issues.filter((issue) => issue.code === "unrecognized_keys");
  const faults = (unknownKeys.length > 0 ? unknownKeys : issues).slice(0, MAX_FAULTS);
  throw new UsageError(faults.map((issue) => describe(issue, root)).join("\n"));
}
