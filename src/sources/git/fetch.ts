import { setTimeout as sleep } from "node:timers/promises";
import { UnreachableError } from "../../model/errors.ts";
import { GitError, type GitOptions, runGit, withoutCredentials } from "./process.ts";

const RETRY_DELAYS_MS = [200, 1000];
const NETWORK_FAILURE =
  /unable to access|could not read (from remote|Username)|timed out|hung up|RPC failed|early EOF|unable to connect|Authentication failed|repository '.*' not found/i;
const REFUSAL = /not our ref|unadvertised object|couldn't find remote ref/;

/** The server answered that it has no such commit or ref. */
export class NotServedError extends GitError {}

export interface Remote extends Pick<GitOptions, "gitDir" | "config"> {
  url: string;
}

/**
 * The remote is declared for one command at a time. Its URL is thus never stored, and to every other command this is
 * no partial clone, so git reports a missing blob instead of fetching it alone.
 */
function remoteOptions({ gitDir, url, config = [] }: Remote): GitOptions {
  return {
    gitDir,
    config: [
      ["remote.origin.url", url],
      ["remote.origin.promisor", "true"],
      ["remote.origin.partialclonefilter", "blob:none"],
      ["gc.autoDetach", "false"],
      ["maintenance.autoDetach", "false"],
      ...config,
    ],
  };
}

/** Runs a command against the remote, and tries again if the network fails. */
export async function askRemote(remote: Remote, args: string[], input?: string): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await runGit(args, { ...remoteOptions(remote), input });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (REFUSAL.test(error.message)) throw new NotServedError(error.message);
      if (!NETWORK_FAILURE.test(error.message)) throw error;
      const delay = RETRY_DELAYS_MS[attempt];
      if (delay === undefined) {
        const name = withoutCredentials(remote.url);
        throw new UnreachableError(`Git could not reach ${name} (${error.message}). Check the URL and the network.`);
      }
      await sleep(delay);
    }
  }
}

/** Fetches commits and trees, and of the blobs only those that are asked for by id. */
export async function fetchBlobless(remote: Remote, refspecs: string[], options: string[] = []): Promise<void> {
  const quietly = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--progress"];
  const args = ["fetch", ...quietly, "--filter=blob:none", "--update-shallow", ...options, "--stdin", "origin"];
  await askRemote(remote, args, `${refspecs.join("\n")}\n`);
}

export function fetchBlobs(remote: Remote, ids: string[]): Promise<void> {
  // After a negotiation, the server would assume that we have the blobs of the commits that we have.
  return fetchBlobless({ ...remote, config: [...(remote.config ?? []), ["fetch.negotiationAlgorithm", "noop"]] }, ids);
}
