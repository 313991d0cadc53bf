import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { SimpleGitOptions } from "simple-git";
import { messageOf, StoppedError, UsageError } from "../../model/errors.ts";

/** Git failed. The message is git's own reason, on one line and without credentials. */
export class GitError extends Error {}

/** The user's variables that say how to reach a server, and who commits. Others, such as GIT_DIR, would mislead git. */
const KEPT = /^GIT_(SSL_|SSH|ALLOW_PROTOCOL|HTTP_|PROXY_|ASKPASS|EXEC_PATH|AUTHOR_|COMMITTER_|CONFIG_(?!PARAMETERS))/;
const DROPPED = /^(GIT_.*|EDITOR|VISUAL|PAGER|PREFIX|GITHUB_TOKEN|GH_TOKEN)$/i;

/** Git must not fetch what a partial clone lacks: that would write to it. */
const READ_ONLY = {
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_REPLACE_OBJECTS: "1",
};
const SILENCE_LIMIT_MS = 180_000;

export interface GitOptions {
  gitDir: string;
  /** For this command alone. It travels in the environment, so it is in no file and no process list. */
  config?: [key: string, value: string][];
  env?: Record<string, string>;
  input?: string;
}

function gitEnvironment(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => KEPT.test(name) || !DROPPED.test(name));
  return { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...extra };
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/]+@/g, "$1");
}

export function gitFailure(stderr: string): Error {
  if (/spawn git ENOENT/.test(stderr)) return new UsageError("git was not found. Install it, and put it on the PATH.");
  const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const reasons = lines.filter((line) => /^(fatal|error|remote: error|ssh| ! )/i.test(line));
  const reason = withoutCredentials((reasons.length > 0 ? reasons.slice(0, 4) : lines.slice(-1)).join(" ").trim());
  if (!/No space left on device|Disk quota exceeded|Out of diskspace/.test(stderr)) return new GitError(reason);
  return new StoppedError(`The disk is full (git: ${reason}). Free some space and run the command again.`);
}

/** The inherited settings stay in force, and these follow them. */
function configVariables(config: [string, string][]): Record<string, string> {
  const inherited = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const entries = config.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, key],
    [`GIT_CONFIG_VALUE_${inherited + index}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(inherited + config.length) };
}

interface GitCall {
  /** Where git runs; by default the current folder. */
  folder?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs one git command. With `mayDecline`, exit code 1 without an error message gives undefined. */
async function git(args: string[], { folder, env, input }: GitCall, mayDecline = false): Promise<string | undefined> {
  const { simpleGit } = await import("simple-git");
  const environment = gitEnvironment(env);
  const names = Object.keys(environment);
  let declined = false;
  const options: Partial<SimpleGitOptions> = {
    baseDir: folder ?? process.cwd(),
    allowEnvironment: names,
    allowConfig: names.filter((name) => name.startsWith("GIT_CONFIG_KEY_")).map((name) => environment[name] ?? ""),
    input: () => input,
    timeout: { block: SILENCE_LIMIT_MS },
    // By default, a failure that prints nothing counts as a success.
    errors(error, { exitCode, stdOut, stdErr }) {
      declined = mayDecline && exitCode === 1 && !/^(error|fatal)/m.test(stdErr.join(""));
      if (declined) return undefined;
      return error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdOut, ...stdErr, Buffer.from("\n")]));
    },
    // A timer after git's exit could cut its output short, and would keep this process alive until it ran out.
    completion: { onClose: true, onExit: false },
  };
  try {
    const output = await simpleGit(options).env(environment).raw(args);
    return declined ? undefined : output.trimEnd();
  } catch (error) {
    throw gitFailure(messageOf(error).replace("block timeout reached", "fatal: the connection timed out"));
  }
}

/** Runs a command that writes to one of the tool's own repositories, or talks to a server. */
export async function runGit(args: string[], { gitDir, config = [], env, input }: GitOptions): Promise<string> {
  return (await git(args, { env: { ...env, ...configVariables(config), GIT_DIR: gitDir }, input })) ?? "";
}

/** The output of a command that only reads, or undefined where git answers "no" by exiting with 1. */
export function askGit(args: string[], call: GitCall): Promise<string | undefined> {
  return git(args, { ...call, env: { ...READ_ONLY, ...call.env } }, true);
}

/** Starts a reading command that stays open for many requests, which simple-git cannot do. */
export function spawnGit(args: string[], env: Record<string, string>): ChildProcessWithoutNullStreams {
  const child = spawn("git", args, { env: gitEnvironment({ ...READ_ONLY, ...env }) });
  // When git exits early, its status and stderr say more than the broken pipe does.
  child.stdin.on("error", () => {});
  return child;
}
