import { UsageError } from "../../model/errors.ts";
import { type Checkout, findCheckout, remoteUrl } from "../../sources/git/checkout.ts";
import { withoutCredentials } from "../../sources/git/process.ts";
import type { Server } from "../../sources/git/scratch.ts";
import { type Environment, serverIn, tokenIn } from "../../sources/github/api.ts";

const SLUG_IN_URL = /^(?!file:)[^/]+:(?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

export interface DestinationOptions {
  remote?: string;
  repository?: string;
  branch: string;
  base?: string;
}

export interface Destination {
  checkout: Checkout;
  /** Where the pull request is opened, as owner/name. */
  repository: string;
  /** That repository, for git. */
  baseServer: Server;
  /** Where the branch is pushed: the same, or a fork. */
  headServer: Server;
  headOwner: string;
  headPage: string;
  branch: string;
}

function checkBranchName(name: string): void {
  const isValid = name.split("/").every((part) => /^\w[\w.+-]*$/.test(part) && !/\.\.|\.$|\.lock$/.test(part));
  if (!isValid) throw new UsageError(`${JSON.stringify(name)} is not a branch name. Check --branch and --base.`);
}

/** Git gets the token only for GitHub itself, and then follows no redirect. Other servers use git's own credentials. */
function serverAt(url: string, env: Environment): Server {
  const token = tokenIn(env);
  if (!token || !url.startsWith(`${serverIn(env)}/`)) return { url };
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  return {
    url,
    config: [
      [`http.${serverIn(env)}/.extraHeader`, header],
      ["http.followRedirects", "false"],
    ],
  };
}

export async function findDestination(
  folder: string,
  options: DestinationOptions,
  env: Environment,
): Promise<Destination> {
  const { remote = "origin", branch, base } = options;
  for (const name of [branch, base]) if (name !== undefined) checkBranchName(name);
  const checkout = await findCheckout(folder);
  if (!checkout) throw new UsageError(`${folder} is not in a git checkout. Publish from a clone of the repository.`);
  const url = await remoteUrl(checkout, remote);
  const slug = SLUG_IN_URL.exec(url)?.[1];
  const repository = options.repository ?? slug ?? env.GITHUB_REPOSITORY ?? "";
  if (!/^\w[\w.-]*\/[\w.-]+$/.test(repository)) {
    const name = withoutCredentials(url);
    throw new UsageError(`Which GitHub repository is ${name}? Give it with --repository, as owner/name.`);
  }
  const head = slug ?? repository;
  return {
    checkout,
    repository,
    baseServer: serverAt(slug ? url.replace(slug, repository) : url, env),
    headServer: serverAt(url, env),
    headOwner: head.replace(/\/.*/, ""),
    headPage: `${serverIn(env)}/${head}`,
    branch,
  };
}
