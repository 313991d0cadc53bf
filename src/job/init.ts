import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipelineSchemas } from "../model/pipeline/index.ts";
import type { Workspace } from "../model/workspace.ts";
import { findCheckout } from "../sources/git/checkout.ts";
import { packagedPath, toolVersion } from "../sources/installation.ts";
import { writeFailure } from "../workspace/file-errors.ts";

const WORKFLOW = ".github/workflows/agentx-sync.yml";
const TOOL_ARCHIVE = ".github/agentx-mirror.tar.gz";

const NEXT_STEPS = [
  "Commit these files and push them to the default branch. Then, in the repository's Actions settings, allow",
  'GitHub Actions to create pull requests, and start the workflow "AgentX sync" or wait for its schedule.',
];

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
function create(root: string, file: string, write: (path: string) => void): string {
  const path = join(root, file);
  if (existsSync(path) || existsSync(path.replace(/\.yaml$/, ".yml"))) return `kept   ${file}`;
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    write(draft);
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw writeFailure(error, `${file} was not written.`);
  }
  return `wrote  ${file}`;
}

/** Writes the files that the workspace lacks, and gives the lines to print. */
export async function initWorkspace({ root }: Workspace): Promise<string[]> {
  const lines = Object.keys(pipelineSchemas).map((name) =>
    create(root, `pipeline/${name}.yaml`, (path) => writeFileSync(path, commentedDefaults(name))),
  );
  const template = readFileSync(packagedPath("templates", "agentx-sync.yml"));
  lines.push(create(root, WORKFLOW, (path) => writeFileSync(path, template)));
  if (readFileSync(join(root, WORKFLOW), "utf8").includes(TOOL_ARCHIVE))
    lines.push(create(root, TOOL_ARCHIVE, packTool));
  if (!lines.some((line) => line.startsWith("wrote"))) return lines;
  const checkout = await findCheckout(root);
  if (!checkout?.prefix) return [...lines, "", ...NEXT_STEPS];
  return [
    ...lines,
    "",
    `GitHub runs workflows only from a repository's root: to schedule syncs, run init in ${checkout.top}.`,
  ];
}
