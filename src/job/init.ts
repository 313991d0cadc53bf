import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../model/errors.ts";
import { pipelineSchemas } from "../model/pipeline/index.ts";
import type { Workspace } from "../model/workspace.ts";
import { findCheckout } from "../sources/git/checkout.ts";
import { packagedPath, toolVersion } from "../sources/installation.ts";
import { settingsOf } from "../targets/select.ts";
import type { Target } from "../targets/target.ts";
import { writeFailure } from "../workspace/file-errors.ts";
import { loadPipeline } from "../workspace/pipeline.ts";
import { jobAddition, scopeAddition, setsKey, type YamlTail } from "./init/for-target.ts";

const WORKFLOW = ".github/workflows/agentx-sync.yml";
const TOOL_ARCHIVE = ".github/agentx-mirror.tar.gz";

interface InitOptions {
  target?: Target;
  /** The user's fork of the target's docs, as owner/name. */
  fork?: string;
}

/** What `init` did about one file, or one key of a file. */
interface InitStep {
  verb: "kept" | "wrote" | "added";
  subject: string;
}

const SCHEDULES =
  "GitHub turns schedules off in a repository that is itself a fork, and in a public one after 60 idle days.\n" +
  "The Actions tab turns them on again.";

/** Every default is commented out, so the file changes nothing, and later versions' defaults still apply. */
function commentedDefaults(name: string): string {
  const defaults = readFileSync(packagedPath("pipeline", `${name}.yaml`), "utf8");
  const header = [
    "## This file extends the packaged defaults, so write only what differs. Maps merge by key, and your list items",
    "## come first. `key: !remove`, `- !remove ID` and `!replace [...]` take defaults away.",
    `## For reference, these are the defaults of agentx-mirror ${toolVersion()}.`,
  ];
  const lines = defaults.split("\n").map((line) => line.replace(/^(?=.)/, line.startsWith("#") ? "#" : "# "));
  return [...header, "", ...lines].join("\n");
}

/** The tool is on no registry and has no dependencies, so the workflow runs a committed copy of this installation. */
function packTool(path: string): void {
  const { files }: { files: string[] } = JSON.parse(readFileSync(packagedPath("package.json"), "utf8"));
  const contents = ["package.json", ...files.filter((file) => existsSync(packagedPath(file)))];
  execFileSync("tar", ["-czhf", path, "-C", packagedPath(), ...contents], { stdio: "pipe" });
}

/** The file appears whole or not at all, since a later `init` would keep half of one. */
function writeWhole(root: string, file: string, write: (path: string) => void): void {
  const path = join(root, file);
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    write(draft);
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw writeFailure(error, `${file} was not written.`);
  }
}

function existing(root: string, file: string): string | undefined {
  return [file, file.replace(/\.yaml$/, ".yml")].find((each) => existsSync(join(root, each)));
}

function create(root: string, file: string, write: (path: string) => void): InitStep {
  if (existing(root, file)) return { verb: "kept", subject: file };
  writeWhole(root, file, write);
  return { verb: "wrote", subject: file };
}

/** Only adds to the end of the file, and only where the key is not set. */
function extend(root: string, name: string, { key, text }: YamlTail, ifSet: string): InitStep {
  const file = existing(root, name) ?? name;
  const before = readFileSync(join(root, file), "utf8");
  if (setsKey(before, key)) return { verb: "kept", subject: `${key.join(".")} in ${file}. ${ifSet}` };
  if (!setsKey(before + text, key)) {
    throw new UsageError(`${key.join(".")} cannot be added to the end of ${file}. Move it away, and run init again.`);
  }
  writeWhole(root, file, (path) => writeFileSync(path, before + text));
  return { verb: "added", subject: `${key.join(".")} to ${file}` };
}

function nextSteps({ target, fork }: InitOptions): string[] {
  const docs = target?.docs.repository;
  const steps = [
    "Commit these files and push them to the default branch.",
    "In the repository's Actions settings, allow GitHub Actions to create pull requests.",
    fork && `Fork ${docs} as ${fork}, if you have not. It need not be up to date.`,
    fork &&
      `Add the Actions secret DOCS_TOKEN: a classic token that may push to ${fork}, with public_repo and workflow.`,
    target &&
      !fork &&
      `For a pull request in ${docs} too, run \`agentx-mirror init --for ${target.id} --fork OWNER/NAME\`.`,
    'Start the workflow "AgentX sync", or wait for its schedule.',
  ];
  return [...steps.filter(Boolean).map((step, index) => `${index + 1}. ${step}`), "", SCHEDULES];
}

/** Writes what the workspace lacks, and gives the lines to print. */
export async function initWorkspace(workspace: Workspace, options: InitOptions = {}): Promise<string[]> {
  const { root } = workspace;
  const { target, fork } = options;
  if (fork !== undefined && !target) throw new UsageError("--fork needs --for, to say which docs it is a fork of.");
  const job = target && fork !== undefined && jobAddition(target, fork);
  const scope = target && scopeAddition(target, settingsOf(loadPipeline(workspace), target.id).include);

  const steps = Object.keys(pipelineSchemas).map((name) =>
    create(root, `pipeline/${name}.yaml`, (path) => writeFileSync(path, commentedDefaults(name))),
  );
  const template = readFileSync(packagedPath("templates", "agentx-sync.yml"));
  steps.push(create(root, WORKFLOW, (path) => writeFileSync(path, template)));
  if (readFileSync(join(root, WORKFLOW), "utf8").includes(TOOL_ARCHIVE))
    steps.push(create(root, TOOL_ARCHIVE, packTool));
  if (scope)
    steps.push(extend(root, "pipeline/upstream.yaml", scope, `Check that it covers the lanes of ${target.id}.`));
  if (job) steps.push(extend(root, WORKFLOW, job, "To use another fork, edit its FORK."));
  const lines = steps.map(({ verb, subject }) => `${verb.padEnd(7)}${subject}`);
  if (steps.every(({ verb }) => verb === "kept")) return lines;
  const checkout = await findCheckout(root);
  if (!checkout?.prefix) return [...lines, "", ...nextSteps(options)];
  return [
    ...lines,
    "",
    `GitHub runs workflows only from a repository's root: to schedule syncs, run init in ${checkout.top}.`,
  ];
}
