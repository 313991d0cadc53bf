import { posix } from "node:path";
import { decodeBytesToUtf8, type ExecResult, type ResolvedCommandContext } from "just-bash";
import { commandText } from "../../../model/shell-quote.ts";
import { namedFiles } from "../capture/named-files.ts";
import { programName, serviceKind, unwrap } from "../capture/programs.ts";
import { runScript } from "./child-script.ts";
import { runOnCluster } from "./cluster.ts";
import { runFamiliar } from "./familiar.ts";
import type { Shell } from "./interpreter.ts";
import { printing } from "./printing.ts";
import { UNKNOWN, WEIGHTS_CHECK } from "./probes.ts";
import type { Call } from "./run.ts";

const MAX_CALLS = 500;

export function callOf(argv: string[], context: ResolvedCommandContext): Call {
  const env = Object.entries(context.exportedEnv ?? {}).filter(([name]) => /^(?!__)[A-Za-z_]\w*$/.test(name));
  return { argv, env: Object.fromEntries(env), cwd: context.cwd, stdin: decodeBytesToUtf8(context.stdin) };
}

/** Stands in for a program of the host or the image. Nothing is run: the call is noted, and its result is unknown. */
export async function runOnHost(shell: Shell, wrapped: Call, context: ResolvedCommandContext): Promise<ExecResult> {
  const { run } = shell;
  const call = unwrap(wrapped);
  const background = Boolean(context.env.get("__background"));
  run.need(call.argv[0] ?? "");
  if (background && call === wrapped && shell.functions.has(call.argv[0] ?? "")) {
    run.refuse(`it starts the function ${call.argv[0]} in the background by a computed name`);
  }
  if (run.trace.calls.length >= MAX_CALLS) run.refuse(`it runs more than ${MAX_CALLS} programs`);

  const known =
    (await runScript(shell, call, { background, replaces: Boolean(context.env.get("__replaces")) })) ??
    (run.setup.phase === "launcher" ? await runOnCluster(shell, call) : undefined) ??
    runFamiliar(run, call);
  if (known) return known;

  const kind = serviceKind(call.argv, run.setup.job, background);
  if (kind) {
    if (programName(call.argv).startsWith("python") && call.stdin) run.refuse("it keeps inline Python running");
    run.trace.calls.push({ ...call, kind, files: await namedFiles(call, run) });
    return printing("");
  }
  run.trace.calls.push(call);
  run.probes.ask(describe(call));
  await forgetFilesNamedBy(shell, call);
  return printing(UNKNOWN);
}

/** Names a call in a sentence. */
export function describe({ argv, stdin }: Pick<Call, "argv" | "stdin">): string {
  if (programName(argv).startsWith("python") && stdin) {
    return stdin.includes(".safetensors") ? WEIGHTS_CHECK : "inline Python";
  }
  const text = commandText([posix.basename(argv[0] ?? ""), ...argv.slice(1)].map((word) => word.replace(/\s+/g, " ")));
  return `\`${text.length > 80 ? `${text.slice(0, 79)}…` : text}\``;
}

/** A program that is told of a file which the script wrote may have changed it. */
async function forgetFilesNamedBy({ run }: Shell, { argv, stdin }: Call): Promise<void> {
  const text = `${argv.join(" ")} ${stdin}`;
  for (const path of [...run.trace.written]) {
    if (text.includes(posix.basename(path))) await run.files.appendFile(path, `\n# ${UNKNOWN}\n`);
  }
}
