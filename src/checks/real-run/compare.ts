import { unique } from "../../model/collections.ts";
import { parseJson } from "../../model/json-value.ts";
import type { Arg, Process } from "../../model/launch.ts";
import type { ImageSettings } from "../../model/pipeline/images.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { isRecord } from "../../model/same-data.ts";
import { matchesWildcard } from "../../model/wildcard.ts";

/** Values by the name of a flag, a variable, or `flag.key` inside a JSON value. */
type SettingValues = Map<string, string>;

export interface RunComparison {
  process: Process;
  /** The same process, as the run logged it. */
  ran: Process;
  rules: ImageSettings["realRun"];
}

/** The variables that a fingerprint records. It hides the values of those that look like secrets. */
const FINGERPRINTED =
  /^(?:CUDA|(?:PY)?TORCH|NCCL|VLLM|SGL(?:ANG)?|TRT_?LLM|TENSORRT|HF|TRANSFORMERS|DYN|NVIDIA|OMPI|UCX|NVSHMEM)_/;
const MODEL_ID = /^[\w.-]+\/[\w.-]+$/;
const CONFIG_FILE = /^[\w.-]+\.(?:json|ya?ml|jinja|toml)$/;
const REDACTED = "***REDACTED***";

export function flagDifferences(comparison: RunComparison): string[] {
  return differences(flagSettings(comparison.process.args), flagSettings(comparison.ran.args), comparison);
}

/** `fromHost` are the variables that we add for the cluster. Only a fingerprint can show those. */
export function variableDifferences(
  fingerprint: Record<string, string> | undefined,
  fromHost: string[],
  comparison: RunComparison,
): string[] {
  const ours: SettingValues = new Map(Object.entries(comparison.process.env));
  const theirs: SettingValues = new Map(Object.entries(comparison.ran.env));
  for (const [name, value] of ours) {
    if (theirs.has(name)) continue;
    const found = fingerprint?.[name];
    const canTell = fingerprint !== undefined && FINGERPRINTED.test(name);
    const mayInherit = fromHost.includes(name) || matchesAny(comparison.rules.inherited, name);
    if (found !== undefined) theirs.set(name, found === REDACTED ? value : found);
    else if (mayInherit && !canTell) ours.delete(name);
  }
  return differences(ours, theirs, comparison);
}

/** What the worker found in its environment, although neither the launcher, its image nor we set it. */
export function variablesFromHost(
  fingerprint: Record<string, string>,
  ofImage: string[],
  comparison: RunComparison,
): string[] {
  const explained = [...Object.keys({ ...comparison.ran.env, ...comparison.process.env }), ...ofImage];
  return Object.entries(fingerprint)
    .filter(([name, value]) => value !== REDACTED && !explained.includes(name))
    .filter(([name]) => !isExcused(name, comparison) && !matchesAny(comparison.rules.inherited, name))
    .map(([name, value]) => `${name}=${value}`);
}

function differences(ours: SettingValues, theirs: SettingValues, comparison: RunComparison): string[] {
  return unique([...ours.keys(), ...theirs.keys()]).flatMap((name) => {
    const [mirrored, ran] = [ours.get(name), theirs.get(name)];
    if (isExcused(name, comparison)) return [];
    // A value that the preamble builds stands for all the keys inside it.
    if (mirrored === undefined) return isInsidePlaceholder(name, ours) ? [] : [`only the run has ${shown(name, ran)}`];
    if (ran === undefined) {
      const isOpened = hasPlaceholder(mirrored) && [...theirs.keys()].some((key) => key.startsWith(`${name}.`));
      return isOpened ? [] : [`the run lacks ${shown(name, mirrored)}`];
    }
    return isSameValue(mirrored, ran) ? [] : [`${name} is ${mirrored}, but ran as ${ran}`];
  });
}

export function isExcused(name: string, { process, rules }: Omit<RunComparison, "ran">): boolean {
  const isRemoved = process.removed.some((removal) => name === removal.name || name.startsWith(`${removal.name}.`));
  return isRemoved || matchesAny(rules.placement, name);
}

function isInsidePlaceholder(name: string, ours: SettingValues): boolean {
  return [...ours].some(([outer, value]) => name.startsWith(`${outer}.`) && hasPlaceholder(value));
}

export function isSameValue(mirrored: string, ran: string): boolean {
  if (mirrored === ran || hasPlaceholder(mirrored) || mirrored.includes("127.0.0.1")) return true;
  // The run names its own copy of a checkpoint by path or by folder, where we give the id.
  if (MODEL_ID.test(mirrored) && (ran.startsWith("/") || mirrored.endsWith(`/${ran}`))) return true;
  // A config file has a path on the cluster, and only its name here.
  return ran.startsWith("/") && CONFIG_FILE.test(mirrored);
}

export function flagSettings(args: Arg[]): SettingValues {
  return new Map(args.flatMap(([flag, ...values]) => opened(flag, jsonOrText(values.join(" ")))));
}

function opened(name: string, value: unknown): [string, string][] {
  if (!isRecord(value)) return [[name, typeof value === "string" ? value : JSON.stringify(value)]];
  const entries = Object.entries(value);
  return entries.length === 0 ? [[name, "{}"]] : entries.flatMap(([key, inner]) => opened(`${name}.${key}`, inner));
}

function jsonOrText(text: string): unknown {
  return text.startsWith("{") ? (parseJson(text) ?? text) : text;
}

function hasPlaceholder(value: string): boolean {
  return splitAtPlaceholders(value).length > 1;
}

export function matchesAny(patterns: string[], name: string): boolean {
  return patterns.some((pattern) => matchesWildcard(pattern, name));
}

function shown(name: string, value: string | undefined): string {
  return value ? `${name}=${value}` : name;
}
