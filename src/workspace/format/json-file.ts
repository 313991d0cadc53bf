import { messageOf, UsageError } from "../../model/errors.ts";
import { printable } from "../../model/plain-text.ts";
import { isRecord } from "../../model/same-data.ts";

/** A file of ours that is broken, or missing from its set. */
export class DamagedError extends UsageError {
  readonly problem: string;

  constructor(problem: string) {
    super(`${problem}. Restore it from git, or delete it and run \`agentx-mirror sync\`.`);
    this.problem = problem;
  }
}

export function damaged(file: string, cause: string): DamagedError {
  return new DamagedError(`${file} is damaged: ${printable(cause)}`);
}

export function unlessDamaged<T>(read: () => T, onDamage?: (error: DamagedError) => unknown): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DamagedError)) throw error;
    onDamage?.(error);
    return undefined;
  }
}

/** Parses a file of ours, and refuses one that a later version of the tool wrote. */
export function parseVersioned(text: string, file: string, format: number): Record<string, unknown> {
  const json = parseJson(text, file);
  if (!isRecord(json) || typeof json.format !== "number") throw damaged(file, "it states no format");
  if (json.format > format) throw tooNew(file, json.format, format);
  return json;
}

export function tooNew(file: string, found: number, known: number): UsageError {
  return new UsageError(
    `${file} is in format ${found}, and this agentx-mirror reads format ${known}. Upgrade agentx-mirror.`,
  );
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw damaged(file, /^<{7} /m.test(text) ? "it holds a merge conflict" : `it is not JSON (${messageOf(error)})`);
  }
}
