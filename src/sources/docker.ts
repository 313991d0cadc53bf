import { execFile } from "node:child_process";
import * as z from "zod";

/** Docker could not give an answer. */
export class DockerError extends Error {}

/** Long enough to pull an image of tens of gigabytes. */
const TIME_LIMIT_MS = 60 * 60 * 1000;
const MARKER = "agentx-mirror:";
const ISOLATION = [
  ...["--network", "none", "--cap-drop", "ALL", "--security-opt", "no-new-privileges"],
  ...["--pids-limit", "512", "--memory", "8g"],
];

/** Reads the parser's source and the argument lists as JSON, so that none of them is ever part of a command line. */
const DRIVER = `
import contextlib, io, json, sys
job, scope, errors = json.load(sys.stdin), {}, []
exec(job["parser"], scope)
for words in job["lines"]:
    sys.argv, said = ["engine", *words], io.StringIO()
    try:
        with contextlib.redirect_stderr(said):
            scope["parser"].parse_args(words)
        errors.append(None)
    except SystemExit as error:
        errors.append((said.getvalue().strip() or repr(error)).splitlines()[-1].split(": error: ")[-1][:500])
print("\\n${MARKER}" + json.dumps(errors))
`;

import { parseJson } from "../model/json-value.ts";

/** Throws a DockerError if Docker cannot be used. */
export async function requireDocker(): Promise<void> {
  await docker(["version"], "");
}

/** Parses argument lists in one container without network or mounts. Gives the error of each, or null. */
export async function parseInImage(image: string, parser: string, lines: string[][]): Promise<(string | null)[]> {
  const run = ["run", "--rm", "--init", "--interactive", ...ISOLATION, "--entrypoint", "python3"];
  const printed = await docker([...run, "--", image, "-c", DRIVER], JSON.stringify({ parser, lines }));
  const answer = printed.split("\n").findLast((line) => line.startsWith(MARKER));
  const schema = z.array(z.string().nullable()).length(lines.length);
  const errors = schema.safeParse(parseJson(answer?.slice(MARKER.length) ?? "")).data;
  if (!errors) throw new DockerError("the container gave no answer");
  return errors;
}

function docker(args: string[], input: string): Promise<string> {
  const needed = Object.entries(process.env).filter(([name]) => /^(?:PATH|HOME|XDG_\w+|DOCKER_\w+)$/.test(name));
  const options = { env: Object.fromEntries(needed), timeout: TIME_LIMIT_MS, maxBuffer: 2 ** 24 };
  return new Promise((resolve, reject) => {
    const child = execFile("docker", args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code === "ENOENT") return reject(new DockerError("there is no `docker` on the PATH"));
      const lastLine = stderr.trim().split("\n").at(-1)?.slice(0, 300);
      reject(new DockerError(`docker ${args[0]} failed: ${lastLine || `exit ${error.code ?? error.signal}`}`));
    });
    // A container that ends early closes the pipe, and its exit code says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}
