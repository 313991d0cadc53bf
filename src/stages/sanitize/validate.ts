import { processTitle } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Process, RawLaunch } from "../../model/launch.ts";

// Names are printed without quotes, so none may hold anything that a shell would act on.
const FLAG = /^--?[A-Za-z0-9][\w.+-]*$/;
const VARIABLE = /^(?!__proto__$)[A-Za-z_]\w*$/;
const FILE = /^\w[\w.+-]*$/;
/** A terminal acts on these, and they can hide text from a reviewer. */
const INVISIBLE = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/u;

function refuse(owner: string, what: string, text: string): never {
  throw new LaneError(`${owner} has ${what}: ${JSON.stringify(text.slice(0, 80))}`);
}

function validateProcess(process: Process): void {
  const owner = `The ${processTitle(process)}`;
  if (INVISIBLE.test(process.cmd)) refuse(owner, "a control character in its command", process.cmd);
  for (const arg of [...process.args, ...(process.otherRanks?.add ?? [])]) {
    if (!FLAG.test(arg[0])) refuse(owner, "an invalid flag name", arg[0]);
    if (arg.some((word) => INVISIBLE.test(word))) refuse(owner, "a control character in a flag's value", arg[0]);
  }
  for (const [name, value] of Object.entries(process.env)) {
    if (!VARIABLE.test(name)) refuse(owner, "an invalid variable name", name);
    if (INVISIBLE.test(value)) refuse(owner, "a control character in a variable's value", name);
  }
}

/** Throws a LaneError for a name or value that cannot be shown safely as shell text. */
export function validateLaunch({ processes, files }: RawLaunch): void {
  for (const process of processes) validateProcess(process);
  for (const { name, content } of files) {
    if (!FILE.test(name)) refuse("The launch", "an invalid file name", name);
    if (INVISIBLE.test(content)) refuse("The launch", "a control character in a file", name);
  }
}
