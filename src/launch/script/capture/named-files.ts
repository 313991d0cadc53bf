import { posix } from "node:path";
import type { Call, Run } from "../shell/run.ts";

/** An absolute path, or a file's name with an extension, wherever it stands in a value. */
export const PATH_IN_TEXT =
  /(?<![\w.$}/-])(?<!:(?=\/\/))(?:\/[\w.+@-]+)+\/?|^[\w.][\w./-]*\.(?:ya?ml|json|jinja|toml|conf|py)$/g;

function pathsIn(text: string, cwd: string): string[] {
  if (!/[./]/.test(text)) return [];
  return [...text.matchAll(PATH_IN_TEXT)].map(([path]) => posix.resolve(cwd, path));
}

/** The files that a process will read, as they are when it starts: those it names, and those that they name. */
export async function namedFiles({ argv, env, cwd }: Call, { files, trace }: Run): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const modules = (env.PYTHONPATH ?? "")
    .split(":")
    .filter(Boolean)
    .map((folder) => posix.resolve(cwd, folder));
  const imported = [...trace.written].filter((path) => path.endsWith(".py") && modules.includes(posix.dirname(path)));
  const values = [...argv.map((word) => word.replace(/^--[\w.-]+=/, "")), ...Object.values(env)];
  const paths = new Set([...values.flatMap((value) => pathsIn(value, cwd)), ...imported]);
  for (const path of paths) {
    const isShipped = trace.written.has(path) || (files.upstreamPath(path) && /\.\w+$/.test(path));
    const text = isShipped && !/\.(log|csv)$|^\/dev\//.test(path) ? await files.textAt(path) : undefined;
    if (text === undefined) continue;
    found.set(path, text);
    if (/\.(ya?ml|json)$/.test(path)) for (const inner of pathsIn(text, cwd)) paths.add(inner);
  }
  return found;
}
