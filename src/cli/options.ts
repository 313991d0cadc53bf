import { type Command, InvalidArgumentError } from "commander";
import type { ScopeChoices } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { workspaceAt } from "../workspace/folders.ts";

/** The workspace that `-C` and `--example` select. */
export function workspaceOf(command: Command): Workspace {
  const { workspace, example } = command.optsWithGlobals<{ workspace?: string; example?: boolean }>();
  return workspaceAt(workspace ?? ".", { example });
}

export interface ScopeFlags {
  engine?: string[];
  vendor?: string[];
  lane?: string[];
}

export function withScopeOptions(command: Command): Command {
  return command
    .option("--engine <name>", "only this engine's lanes, in place of the scope's (repeatable)", commaList)
    .option("--vendor <name>", "only this vendor's lanes, in place of the scope's (repeatable)", commaList)
    .option("--lane <key>", "only this lane; * is any text (repeatable)", commaList);
}

export function scopeChoices({ engine, vendor, lane }: ScopeFlags): ScopeChoices {
  return { engines: engine, vendors: vendor, lanes: lane };
}

/** Makes an option repeatable, and lets it take several values with commas between them. */
export function commaList(text: string, earlier: string[] = []): string[] {
  const values = text
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);
  if (values.length === 0) throw new InvalidArgumentError("Give at least one value.");
  return [...earlier, ...values];
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function webAddress(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give an http or https address.");
}

/** Makes an option repeatable. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
