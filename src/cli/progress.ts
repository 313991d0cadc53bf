import type { Progress } from "../model/workspace.ts";

const ERASE_LINE = "\r\u001b[K";
let lastStep = "";

/** One live line on a terminal; elsewhere, one line per step. */
export const showProgress: Progress = (step, done, total) => {
  if (process.stderr.isTTY) process.stderr.write(`${ERASE_LINE}${step}${total ? ` ${done}/${total}` : "…"}`);
  else if (step !== lastStep) process.stderr.write(`${step}\n`);
  lastStep = step;
};

export function clearProgress(): void {
  if (process.stderr.isTTY && lastStep) process.stderr.write(ERASE_LINE);
  lastStep = "";
}
