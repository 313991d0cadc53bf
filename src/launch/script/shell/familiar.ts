import { posix } from "node:path";
import type { ExecResult } from "just-bash";
import { programName } from "../capture/programs.ts";
import { downloadCheckpoint } from "./checkpoints.ts";
import { printing } from "./printing.ts";
import { LOCAL_REQUEST } from "./probes.ts";
import type { Call, Run } from "./run.ts";

const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]/;

/** Programs whose effect on a launch is known. */
export function runFamiliar(run: Run, call: Call): ExecResult | undefined {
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
