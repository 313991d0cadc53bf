import { quoteLiteral } from "../../../model/shell-quote.ts";

/** A one-way message from the rewritten script to its run. */
export type Signal = "enter" | "ask" | "branch" | "reached" | "between";

const FOLDER = "/.signal/";

/** Shell text that sends a signal and succeeds. It is a file test, which takes just-bash a tenth of a command's time. */
export function signalText(signal: Signal, detail = ""): string {
  return `[[ -e ${quoteLiteral(`${FOLDER}${signal}=${encodeURIComponent(detail)}`)} ]]`;
}

export function signalAt(path: string): { signal: Signal; detail: string } | undefined {
  if (!path.startsWith(FOLDER)) return undefined;
  const [signal, detail = ""] = path.slice(FOLDER.length).split("=");
  return { signal: signal as Signal, detail: decodeURIComponent(detail) };
}
