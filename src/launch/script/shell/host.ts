import { posix } from "node:path";
import { decodeBytesToUtf8, type ExecResult, type ResolvedCommandContext } from "just-bash";
import { commandText } from "../../../model/shell-quote.ts";
import { namedFiles } from "../capture/named-files.ts";
import { programName, serviceKind, unwrap } from "../capture/programs.ts";
import { runOnCluster } from "./cluster.ts";
import { LOCAL_REQUEST, UNKNOWN, WEIGHTS_CHECK } from "./probes.ts";
import type { Call, Run, Shell } from "./run.ts";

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
    runKnownProgram(run, call);
  if (known) return known;

  const kind = serviceKind(call.argv, run.setup.job, background);
  if (kind) {
    if (programName(call.argv).startsWith("python") && call.stdin) run.refuse("it keeps inline Python running");
    run.trace.calls.push({ ...call, kind, files: await namedFiles(call, run) });
    return printing(UNKNOWN);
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

/** Marks as unknown each written file that the call names, since the program may have changed it. */
async function forgetFilesNamedBy({ run }: Shell, { argv, stdin }: Call): Promise<void> {
  const text = `${argv.join(" ")} ${stdin}`;
  for (const path of [...run.trace.written]) {
    if (text.includes(posix.basename(path))) await run.files.appendFile(path, `\n# ${UNKNOWN}\n`);
  }
}

/** Runs a shell script that takes part in the launch. Any other, such as a patch, is only listed as a setup step. */
async function runScript(
  { run, spawn }: Shell,
  { argv, env, cwd, stdin }: Call,
  { background, replaces }: { background: boolean; replaces: boolean },
): Promise<ExecResult | undefined> {
  const isShell = ["bash", "sh"].includes(posix.basename(argv[0] ?? ""));
  const start = isShell ? argv.findIndex((word, index) => index > 0 && !/^[-+]|^pipefail$/.test(word)) : 0;
  const [file = "", ...args] = start < 0 ? [] : argv.slice(start);
  if (isShell && argv.slice(0, start).some((word) => /^-[a-z]*c/.test(word))) {
    return spawn(file, { path: args[0] ?? "bash", args: args.slice(1), env, cwd, background });
  }
  if (!isShell && !(file.includes("/") && file.endsWith(".sh"))) return undefined;
  const path = posix.resolve(cwd, file || "bash");
  const source = file ? await run.files.textAt(path) : stdin;
  if (source === undefined || source.includes(UNKNOWN)) return undefined;
  const code = source.replace(/^[ \t]*#.*$/gm, "");
  const serves = [
    ...run.setup.job.engine.programs.map(({ entry }) => entry),
    ...Object.keys(run.setup.job.rules.services),
  ].some((entry) => new RegExp(`^[^#\\n'"]*\\b${entry.replaceAll(".", "\\.")}\\s+[-\\\\"$]`, "m").test(code));
  if (!(serves || replaces || background || run.setup.phase === "launcher")) return undefined;
  return spawn(source, { path, args, env, cwd, background });
}

const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]/;

/** Programs whose effect on a launch is known. */
function runKnownProgram(run: Run, call: Call): ExecResult | undefined {
  const [, ...args] = call.argv;
  switch (programName(call.argv)) {
    case "":
    case "printenv": {
      const [name] = args;
      if (name) return printing(call.env[name] ?? "", name in call.env ? 0 : 1);
      return printing(
        Object.entries(call.env)
          .map((entry) => entry.join("="))
          .join("\n"),
      );
    }
    case "hf":
    case "huggingface-cli":
      return args[0] === "download" ? printing(downloadCheckpoint(run, call)) : undefined;
    case "curl":
      // Scripts poll the servers that they have started.
      if (!args.some((arg) => LOOPBACK.test(arg))) return undefined;
      if (args.some((arg) => /^(-d|--data.*|--json|POST|PUT)$/.test(arg))) run.trace.calls.push(call);
      run.probes.ask(LOCAL_REQUEST);
      return printing("");
    case "mktemp": {
      const path = `/tmp/temporary-${run.trace.written.size}-${run.trace.calls.length}`;
      if (args.includes("-d")) run.files.mkdirSync(path, { recursive: true });
      else run.files.place(path, "");
      run.trace.written.add(path);
      return printing(path);
    }
    case "realpath":
      return printing(posix.resolve(call.cwd, args.at(-1) ?? ""));
    case "git":
      if (args.includes("clone")) stageClone(run, call);
      return undefined;
    case "pip":
      return args.includes("--help") ? printing("") : undefined;
    default:
      return undefined;
  }
}

function stageClone(run: Run, { argv, cwd }: Call): void {
  const at = argv.findIndex((word) => /^(https?:\/\/|git@)/.test(word));
  const [url = "", next] = argv.slice(at);
  const folder = posix.resolve(cwd, next && !next.startsWith("-") ? next : posix.basename(url, ".git"));
  run.files.mkdirSync(folder, { recursive: true });
  run.trace.clones.push(folder);
}

/** What scripts look for to tell that a checkpoint is complete. */
const CHECKPOINT_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors.index.json",
  "model.safetensors",
];
const VALUED_OPTIONS = /^--(local-dir|cache-dir|revision|repo-type|include|exclude|token|max-workers)$/;

/** Makes a folder look like a local copy of a checkpoint. */
export function stageCheckpoint(run: Run, path: string, id: string): void {
  const folder = posix.resolve("/", path);
  for (const name of CHECKPOINT_FILES) run.files.place(`${folder}/${name}`, UNKNOWN);
  if (!id.startsWith("/") && !run.trace.checkpoints.has(folder)) run.trace.checkpoints.set(folder, id);
}

/** `hf download`: gives the folder that it would have filled. */
function downloadCheckpoint(run: Run, call: Call): string {
  const words = call.argv.slice(2).flatMap((word) => (word.startsWith("--") ? word.split(/=(.*)/s, 2) : word));
  const option = (name: string): string | undefined => words.find((_, index) => words[index - 1] === name);
  const id = words.find((word, index) => !word.startsWith("-") && !VALUED_OPTIONS.test(words[index - 1] ?? "")) ?? "";
  const folder = posix.resolve(call.cwd, option("--local-dir") ?? `/hub/models--${id.replaceAll("/", "--")}/snapshot`);
  if (option("--repo-type") === "dataset") return folder;
  stageCheckpoint(run, folder, id);
  const revision = option("--revision");
  if (revision) run.trace.revisions.set(id, revision);
  return folder;
}

/** A command's result: one line, or nothing. */
export function printing(line: string, exitCode = 0): ExecResult {
  return { stdout: line && `${line}\n`, stderr: "", exitCode };
}
