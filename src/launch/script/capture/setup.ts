import { posix } from "node:path";
import { unique } from "../../../model/collections.ts";
import type { RawLaunch, SetupStep } from "../../../model/launch.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { upstreamPath } from "../shell/file-system.ts";
import { UNKNOWN } from "../shell/probes.ts";
import type { Call } from "../shell/run.ts";
import type { Captured } from "./captured.ts";
import type { Portable } from "./portable.ts";
import { programWords } from "./programs.ts";

export const RAN_BEFORE = "Ran before the launch.";

const PYTHON_EFFECT =
  /\.write|open\([^)]*["'][wa]b?\+?["']|json\.dump\(|shutil|subprocess|os\.(system|re(name|place|move)|symlink)/;
const INSPECTION =
  /^(?:(?:uv )?pip (?:show|list|freeze|check)|git (?:-C \S+ )?(?:--no-pager )?(?:log|rev-parse|status|config|diff|show)|py_compile|compileall)\b| --(?:help|version|check|dry-run)\b/;
const IMAGE_FOLDER = /^\/(?:usr|opt|etc|app|sys|proc|sgl-workspace|vllm-workspace)\/|-packages\//;

/** What the script did to its container before the launch: packages to install, and everything else to disclose. */
export function setupOf(captured: Captured, worker: Call, portable: Portable): Pick<RawLaunch, "install" | "setup"> {
  const { job, start, trace } = captured;
  const last = trace.calls.findLastIndex(({ kind }) => kind);
  // What follows the last process prepares the benchmark's client, unless it talks to a server.
  const calls = trace.calls.filter((call, index) => !call.kind && (index < last || call.argv[0] === "curl"));
  const install: string[] = [];
  const setup: SetupStep[] = [];
  for (const call of calls) {
    const words = programWords(call.argv);
    if (job.rules.readOnly.includes(words[0] ?? "") || INSPECTION.test(words.join(" "))) continue;
    const command = shellLine(call, worker, captured, portable);
    if (isRegistryInstall(words) && !command.includes(UNKNOWN) && call.cwd === start.root) install.push(command);
    else setup.push(...stepsOf(call, command, captured));
  }
  for (const path of trace.written) {
    if (path.endsWith(".lock") || !(IMAGE_FOLDER.test(path) || path.includes(UNKNOWN))) continue;
    setup.push({ script: start.script, reason: `Writes ${path.replaceAll(UNKNOWN, "…")} in the container.` });
  }
  return { install: unique(install), setup };
}

function isRegistryInstall(words: string[]): boolean {
  const isLocal = words.some((word) => /^(-e|--editable|-r|\.|\.?\/.*|[^:]*\.whl)$/.test(word));
  return /^(uv )?pip (un)?install /.test(words.join(" ")) && !isLocal;
}

function stepsOf({ argv, cwd, stdin }: Call, command: string, { start, trace }: Captured): SetupStep[] {
  const [program = "", ...args] = programWords(argv);
  const paths = argv.filter((word) => /\.(sh|py|patch|diff)$/.test(word)).map((word) => posix.resolve(cwd, word));
  const [script] = paths.flatMap((path) =>
    trace.written.has(path) ? [] : (upstreamPath(path, start.root, trace.clones) ?? []),
  );
  if (script) return [{ script, reason: "Ran before the launch, and may patch the engine." }];
  if (program.startsWith("python") && (args.includes("-c") || args.includes("-") || stdin)) {
    const edits = PYTHON_EFFECT.test(`${args.join(" ")} ${stdin}`);
    return edits
      ? [{ script: start.script, reason: "Runs inline Python that edits files, and may patch the engine." }]
      : [];
  }
  if (command.includes(UNKNOWN)) {
    const reason = "Ran before the launch; … is a value of that host.";
    return [{ command: command.replaceAll(UNKNOWN, "…"), reason, recordOnly: true }];
  }
  const isRequest = program === "curl" && command.includes("127.0.0.1");
  return [
    isRequest ? { command, reason: "Sent to the running server.", recordOnly: true } : { command, reason: RAN_BEFORE },
  ];
}

/** The call as shell text, with its folder and the variables that were set for it alone. */
function shellLine(call: Call, worker: Call, { start }: Captured, portable: Portable): string {
  const own = Object.entries(call.env).filter(([name]) => !Object.hasOwn(worker.env, name));
  const variables = own.map(([name, value]) => `${name}=${quoteLiteral(value)}`);
  const folder = upstreamPath(call.cwd, start.root, []) ?? call.cwd;
  const [program = "", ...args] = call.argv;
  const words = [
    program.replace(/^.*\/bin\//, ""),
    ...args.map((word) => (word.includes("://") ? portable.text(word, call) : word)),
  ];
  return `${folder && `cd ${quoteLiteral(folder)} && `}${[...variables, ...words.map(quoteLiteral)].join(" ")}`;
}
