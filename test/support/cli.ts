import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempFolder } from "./temp.ts";

export const CLI = process.env.AGENTX_MIRROR_CLI ?? fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** The environment of a command under test: no token, and a cache that lasts for the test file. */
export function cliEnv(env = {}) {
  const cache = join(process.env.XDG_CACHE_HOME, "command");
  return { ...process.env, GITHUB_TOKEN: "", GH_TOKEN: "", XDG_CACHE_HOME: cache, ...env };
}

/** Runs the built command. */
export function runCli(args, { cwd = tempFolder(), env = {} } = {}) {
  return new Promise((done) => {
    execFile(process.execPath, [CLI, ...args], { cwd, env: cliEnv(env), maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}
