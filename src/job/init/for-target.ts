import { readFileSync } from "node:fs";
import { parseDocument, stringify } from "yaml";
import { UsageError } from "../../model/errors.ts";
import type { LaneFilter } from "../../model/pipeline/lane-filter.ts";
import { printable } from "../../model/plain-text.ts";
import { packagedPath } from "../../sources/installation.ts";
import type { Target } from "../../targets/target.ts";

/** Text for the end of a YAML file, and the key that it sets. */
export interface YamlTail {
  key: string[];
  text: string;
}

export function scopeAddition({ id }: Target, scope: LaneFilter): YamlTail {
  const text = `\n# The lanes that ${id} takes.\nscope: ${stringify(scope, { collectionStyle: "flow" })}`;
  return { key: ["scope"], text };
}

export function jobAddition({ id, docs, options }: Target, fork: string): YamlTail {
  if (!/^\w[\w-]*\/[\w.-]+$/.test(fork) || fork.endsWith(".git")) {
    throw new UsageError(`--fork ${printable(fork)}: give your fork of ${docs.repository} as owner/name.`);
  }
  const values: Record<string, string> = {
    TARGET: id,
    REPOSITORY: docs.repository,
    FORK: fork,
    FOLDERS: docs.folders.join(`\n${" ".repeat(12)}`),
    // Until the first pull request is merged, every run meets what was there before.
    OPTIONS: options.some(({ flags }) => flags === "--adopt") ? " --adopt" : "",
  };
  const template = readFileSync(packagedPath("templates", "docs-job.txt"), "utf8");
  return { key: ["jobs", id], text: template.replace(/%([A-Z]+)%/g, (_, name) => values[name] ?? "") };
}

export function setsKey(yaml: string, key: string[]): boolean {
  const document = parseDocument(yaml);
  return document.errors.length === 0 && document.hasIn(key);
}
