import type { ExecResult } from "just-bash";

/** A command's result: one line, or nothing. */
export function printing(line: string, exitCode = 0): ExecResult {
  return { stdout: line && `${line}\n`, stderr: "", exitCode };
}
