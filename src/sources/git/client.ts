import { messageOf } from "../../model/errors.ts";
import { gitEnvironment, gitFailure } from "./process.ts";

const SILENCE_LIMIT_MS = 180_000;

export interface GitOptions {
  gitDir: string;
  /** For this command alone. It travels in the environment, so it is in no file and no process list. */
  config?: [key: string, value: string][];
  env?: Record<string, string>;
  input?: string;
}

function configVariables(config: [string, string][]): Record<string, string> {
  const inherited = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const entries = config.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, key],
    [`GIT_CONFIG_VALUE_${inherited + index}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(inherited + config.length) };
}

/** Runs a git command that writes to one of the tool's own repositories, or talks to a server. */
export async function runGit(args: string[], { gitDir, config = [], env, input }: GitOptions): Promise<string> {
  const { simpleGit } = await import("simple-git");
  const environment = gitEnvironment({ ...env, ...configVariables(config), GIT_DIR: gitDir });
  const names = Object.keys(environment);
  const git = simpleGit({
    allowEnvironment: names,
    allowConfig: names.filter((name) => name.startsWith("GIT_CONFIG_KEY_")).map((name) => environment[name] ?? ""),
    input: () => input,
    timeout: { block: SILENCE_LIMIT_MS },
    // By default, a failure that prints nothing counts as a success, and output may be cut short.
    errors: (error, { exitCode, stdOut, stdErr }) =>
      error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdOut, ...stdErr, Buffer.from("\n")])),
    completion: { onClose: true, onExit: 2000 },
  });
  try {
    return (await git.env(environment).raw(args)).trimEnd();
  } catch (error) {
    throw gitFailure(messageOf(error).replace("block timeout reached", "fatal: the connection timed out"));
  }
}
