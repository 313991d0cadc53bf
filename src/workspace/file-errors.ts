import { errorCode, messageOf, StoppedError } from "../model/errors.ts";

/** `outcome` says what state the files are left in. */
export function writeFailure(error: unknown, outcome: string): StoppedError {
  const isFull = ["ENOSPC", "EDQUOT", "EFBIG"].includes(errorCode(error) ?? "");
  const [cause, fix] = isFull ? ["The disk is full", "Free some space"] : ["A file cannot be written", "Fix that"];
  return new StoppedError(`${cause} (${messageOf(error)}). ${outcome} ${fix}, then run the command again.`);
}
