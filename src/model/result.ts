import { LaneError, SubmissionError } from "./errors.ts";

/** Why a lane is not mirrored: it has no run, we cannot read it, or a service or a commit failed. */
export const SKIP_KINDS = ["unmeasured", "unrenderable", "unavailable"] as const;
type SkipKind = (typeof SKIP_KINDS)[number];

export interface Failure {
  ok: false;
  kind: SkipKind;
  reason: string;
  /** It was a SubmissionError. */
  submittersFault?: true;
}

export type Result<T> = { ok: true; value: T } | Failure;

export function success<T>(value: T): Result<T> {
  return { ok: true, value };
}

export function failure(reason: string, kind: SkipKind = "unrenderable"): Failure {
  return { ok: false, kind, reason };
}

/** Keeps whose fault it is, which `errorOf` gives back. */
export function failureOf(error: Error, kind?: SkipKind): Failure {
  return { ...failure(error.message, kind), ...(error instanceof SubmissionError && { submittersFault: true }) };
}

export function errorOf({ reason, submittersFault }: Failure): LaneError {
  return submittersFault ? new SubmissionError(reason) : new LaneError(reason);
}

export function valueIfOk<T>(result: Result<T> | undefined): T | undefined {
  return result?.ok ? result.value : undefined;
}

type ErrorClass = new (message: string) => Error;

/** Turns an expected error into a failure. Any other error goes on to end the command. */
export async function attempt<T>(
  work: () => T | Promise<T>,
  expected: ErrorClass = LaneError,
  kind: SkipKind = "unrenderable",
): Promise<Result<T>> {
  try {
    return success(await work());
  } catch (error) {
    if (error instanceof expected) return failureOf(error, kind);
    throw error;
  }
}

export function attemptSync<T>(work: () => T, expected: ErrorClass = LaneError): Result<T> {
  try {
    return success(work());
  } catch (error) {
    if (error instanceof expected) return failureOf(error);
    throw error;
  }
}
