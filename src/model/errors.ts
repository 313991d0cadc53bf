/** An expected failure that ends a command. Its message names the file or service, the cause and the fix. */
export abstract class CommandError extends Error {
  abstract readonly exitCode: 2 | 3 | 4;
}

/** Bad usage or configuration. */
export class UsageError extends CommandError {
  readonly exitCode = 2;
}

/** Git or a whole service could not be reached. */
export class UnreachableError extends CommandError {
  readonly exitCode = 3;
}

/** The command stopped to protect the workspace: a lock, the disk, or a mass drop of points. */
export class StoppedError extends CommandError {
  readonly exitCode = 4;
}

/** Upstream input that cannot be mirrored. It costs one lane, and its message is the reason in the report. */
export class LaneError extends Error {}

/** Input that upstream itself would refuse. Only this is a finding of `lint`: any other LaneError may be our limit. */
export class SubmissionError extends LaneError {}

/** A lane's failure that another try might not repeat, such as a time limit. It is never cached. */
export class TransientLaneError extends LaneError {
  /** How many there have been, so that a cache can tell that one was caught on the way to a result. */
  static count = 0;

  constructor(message: string) {
    super(message);
    TransientLaneError.count++;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
