import type { Progress } from "../model/progress.ts";

const ERASE_LINE = "\r\u001b[K";
const SECONDS_BETWEEN_COUNTS = 5;
const logged = new Set<string>();
let lastLogged = 0;

/** One live line on a terminal. A log gets each step once, and a count now and then. */
export const showProgress: Progress = (step, done, total, subject) => {
  const line = total ? `${step} ${done}/${total}${subject ? ` (${subject})` : ""}` : step;
  const isDue =
    !logged.has(step) || (!logged.has(line) && performance.now() - lastLogged > SECONDS_BETWEEN_COUNTS * 1000);
  if (process.stderr.isTTY) process.stderr.write(`${ERASE_LINE}${line}${total ? "" : "…"}`);
  else if (isDue) process.stderr.write(`${line}\n`);
  if (!isDue) return;
  logged.add(step).add(line);
  lastLogged = performance.now();
};

export function clearProgress(): void {
  if (process.stderr.isTTY && logged.size > 0) process.stderr.write(ERASE_LINE);
}
