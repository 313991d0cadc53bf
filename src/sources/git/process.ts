import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { StoppedError, UsageError } from "../../model/errors.ts";

/** Git failed. The message is git's own reason, on one line and without credentials. */
export class GitError extends Error {}

/** The user's variables that say how to reach a server, and who commits. Others, such as GIT_DIR, would mislead git. */
const KEPT = /^GIT_(SSL_|SSH|ALLOW_PROTOCOL|HTTP_|PROXY_|ASKPASS|EXEC_PATH|AUTHOR_|COMMITTER_|CONFIG_(?!PARAMETERS))/;
const DROPPED = /^(GIT_.*|EDITOR|VISUAL|PAGER|PREFIX|GITHUB_TOKEN|GH_TOKEN)$/i;

export function gitEnvironment(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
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

/** Starts a git command that only reads. Git must not fetch what a partial clone lacks: that would write to it. */
export function spawnGit(args: string[], env: Record<string, string>): ChildProcessWithoutNullStreams {
  const readOnly = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };
  const child = spawn("git", args, { env: gitEnvironment({ ...readOnly, GIT_NO_REPLACE_OBJECTS: "1", ...env }) });
  // When git exits early, its status and stderr say more than the broken pipe does.
  child.stdin.on("error", () => {});
  return child;
}

/** The output of a reading command, or undefined where git answers "no" by exiting with 1. */
export function askGit(args: string[], env: Record<string, string>, input = ""): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(args, env);
    const stdout: string[] = [];
    const stderr: string[] = [];
    child.stdout.setEncoding("utf8").on("data", (text) => stdout.push(text));
    child.stderr.setEncoding("utf8").on("data", (text) => stderr.push(text));
    child.on("error", (error) => reject(gitFailure(error.message)));
    child.on("close", (status) => {
      if (status === 0) resolve(stdout.join("").trimEnd());
      else if (status === 1 && !/^(error|fatal)/m.test(stderr.join(""))) resolve(undefined);
      else reject(gitFailure(stderr.join("") || `git ${args[0]} was stopped`));
    });
    child.stdin.end(input);
  });
}
