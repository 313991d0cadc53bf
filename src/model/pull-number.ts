import { isCommitPrefix } from "./commit-id.ts";
import { UsageError } from "./errors.ts";

const PULL = /^(?:#|https?:\/\/\S+?\/([^/\s]+\/[^/\s]+)\/pull\/)?([1-9]\d{0,8})(?:[/?#]\S*)?$/;

/** Reads `4673`, `#4673` or a pull request's URL. */
export function parsePullNumber(text: string): number | undefined {
  const digits = PULL.exec(text.trim())?.[2];
  return digits === undefined ? undefined : Number(digits);
}

/** The repository in a pull request's URL, if that is another than `repository`. */
function foreignRepository(text: string, repository: string): string | undefined {
  const named = PULL.exec(text.trim())?.[1];
  return named?.toLowerCase() === repository.toLowerCase() ? undefined : named;
}

/** The number of a pull request of upstream, as a user typed it. */
export function upstreamPull(typed: string | number, repository: string): number {
  const text = String(typed);
  const [number, foreign] = [parsePullNumber(text), foreignRepository(text, repository)];
  if (foreign) throw new UsageError(`${text} is a pull request of ${foreign}. Give one of ${repository}.`);
  if (number === undefined) throw new UsageError(`${text} is not a pull request. Give its number or URL.`);
  return number;
}

/** A pull request to overlay, and the commit that it is pinned to. */
export interface NamedOverlay {
  pr: number;
  commit?: string;
}

/** Reads `4673` or `4673@SHA`. */
export function namedOverlay(typed: string | number, repository: string): NamedOverlay {
  const [, pull = "", commit] = /^(.*?)(?:@([^@/]*))?$/s.exec(String(typed).trim()) ?? [];
  if (commit !== undefined && !isCommitPrefix(commit.toLowerCase())) {
    throw new UsageError(`--overlay ${typed}: after the @, give 7 to 40 hex digits of a commit.`);
  }
  return { pr: upstreamPull(pull, repository), commit: commit?.toLowerCase() };
}
