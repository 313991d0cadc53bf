import { type Command, InvalidArgumentError } from "commander";
import { parsePullNumber } from "../model/pull-number.ts";
import type { Workspace } from "../model/workspace.ts";
import { workspaceAt } from "../workspace/folders.ts";

/** The workspace that `-C` and `--example` select. */
export function workspaceOf(command: Command): Workspace {
  const { workspace, example } = command.optsWithGlobals<{ workspace?: string; example?: boolean }>();
  return workspaceAt(workspace ?? ".", { example });
}

export function pullNumber(text: string): number {
  const number = parsePullNumber(text);
  if (number === undefined) throw new InvalidArgumentError("Give a pull request's number or URL.");
  return number;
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
export function repeated<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier) => [...(earlier ?? []), parse(text)];
}
