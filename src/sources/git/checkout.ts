import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { attempt, valueIfOk } from "../../model/result.ts";
import { isGitUrl } from "./clone.ts";
import { askGit, GitError } from "./process.ts";

/** Blob ids, by path from a repository's root. */
export type FileIds = Map<string, string>;

/** A person's working copy. It is only ever read. */
export interface Checkout {
  top: string;
  /** From the top to the folder that was asked about: empty, or ending in a slash. */
  prefix: string;
}

async function tryGit(folder: string, args: string[]): Promise<string | undefined> {
  return valueIfOk(await attempt(() => askGit(args, { folder }), GitError));
}

export async function findCheckout(folder: string): Promise<Checkout | undefined> {
  const [top, prefix = ""] =
    (await tryGit(folder, ["rev-parse", "--show-toplevel", "--show-prefix"]))?.split("\n") ?? [];
  return top ? { top, prefix } : undefined;
}

/** Takes a remote's name, a URL or a folder. */
export async function remoteUrl({ top }: Checkout, remote: string): Promise<string> {
  const configured = await tryGit(top, ["remote", "get-url", "--push", "--", remote]);
  const location = configured ?? remote;
  if (isGitUrl(location) || /^\w[\w.-]+:[^:]/.test(location)) return location;
  const folder = configured ? resolve(top, location) : resolve(location);
  if (existsSync(folder)) return folder;
  throw new UsageError(`${top} has no remote ${remote} that exists. Add it with \`git remote add\`, or give --remote.`);
}

/** Reads the output of `git ls-tree -r -z`. */
export function parseListing(listing = ""): FileIds {
  return new Map([...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, id = "", path = ""]) => [path, id]));
}

export async function filesAtHead({ top }: Checkout): Promise<FileIds> {
  return parseListing(await tryGit(top, ["ls-tree", "-r", "-z", "HEAD"]));
}

export async function headContains({ top }: Checkout, commit: string): Promise<boolean> {
  return (await tryGit(top, ["merge-base", "--is-ancestor", commit, "HEAD"])) !== undefined;
}

/** Who would commit here, if git has been told. */
export async function identityIn({ top }: Checkout): Promise<{ name: string; email: string } | undefined> {
  const [name, email] = await Promise.all(["user.name", "user.email"].map((key) => tryGit(top, ["config", key])));
  return name && email ? { name, email } : undefined;
}
