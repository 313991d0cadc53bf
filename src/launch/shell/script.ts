// The parts that a launch's script has in every format.
import { compareText } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { alignColumns } from "../../model/plain-text.ts";
import { type Trial, trialsOf } from "../deploy/trial.ts";
import { comment, commentOut, paragraphs, titled } from "./comments.ts";
import { dispatchLines, functionName, shellFunction } from "./functions.ts";
import { disclosureLines, identityLines, preparationLines, removalLines, setupLines } from "./header.ts";
import type { LaunchStep } from "./steps.ts";

export interface ScriptOptions {
  /** The web address of upstream, for links. */
  repoUrl: string;
  /** The concurrency to replay. By default, the point's first. */
  conc?: number;
  /** Names other command sets, in a comment. */
  related?: readonly string[];
}

interface ScriptParts {
  /** Lines that must come before any other. */
  directives?: string[];
  /** Comment paragraphs, after those on the launch itself. */
  usage: string[][];
  body: string[][];
  ending: string[][];
}

export function scriptText(set: CommandSet, { repoUrl, related = [] }: ScriptOptions, parts: ScriptParts): string {
  const header = [
    identityLines(set, repoUrl),
    disclosureLines(set),
    setupLines(set, repoUrl),
    preparationLines(set),
    ...parts.usage,
  ];
  const lines = paragraphs([
    ["#!/usr/bin/env bash", ...(parts.directives ?? []), ...paragraphs(header, "#")],
    ...parts.body,
    removalLines(set),
    titled("Related command sets, by their `show` options:", related),
    ...parts.ending,
  ]);
  return `${lines.join("\n")}\n`;
}

export function placeholderLines(meanings: Map<string, string>): string[] {
  if (meanings.size === 0) return [];
  return [
    ...comment("Placeholders. Export those that a command uses; it stops and names any that is missing:"),
    ...alignColumns([...meanings])
      .sort(compareText)
      .flatMap((line) => commentOut(line, "  ")),
  ];
}

interface Menu {
  branches: [name: string, command: string][];
  /** What to say when the script's argument names no branch. */
  hint: string;
  fallback?: string;
  /** Sets `URL` to the server's address, unless the reader has. */
  urlLines: string[];
}

/** The end of a script that takes an argument: its `check` and `replay` steps, and the choice among its branches. */
export function menuEnding(set: CommandSet, options: ScriptOptions, menu: Menu): string[][] {
  const trials = trialsOf(set, options.repoUrl, options.conc);
  const runnable = trials.filter(({ lines }) => lines.length > 0).map(({ id }) => id);
  const definition = ({ id, lines }: Trial): string[] =>
    lines.length > 0 ? [`# Run: bash launch.sh ${id}`, ...shellFunction(id, [...menu.urlLines, ...lines])] : [];
  return [
    ...trials.map((trial) => [...trial.about, ...definition(trial)]),
    dispatchLines(
      [...menu.branches, ...runnable.map((id): [string, string] => [id, functionName(id)])],
      `${menu.hint} Once it is up: ${runnable.join(", ")}.`,
      menu.fallback,
    ),
  ];
}

export function defaultUrl(host: string, port: string): string {
  return `URL=\${URL:-http://${host}:${port}}`;
}

export function imageComment({ process: { image } }: LaunchStep): string[] {
  return comment(image ? `Image: ${image}` : "");
}
