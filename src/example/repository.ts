import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, relative, sep } from "node:path";
import { parse } from "yaml";
import { messageOf, UnreachableError } from "../model/errors.ts";
import { digestOf } from "../sources/digest.ts";
import { cachePath, packagedPath } from "../sources/installation.ts";

type Files = Map<string, string>;

/** A commit of `history.yaml`. */
interface HistoryStep {
  name: string;
  date: string;
  parent?: string;
  refs?: string[];
  /** Makes the same changes as an earlier step, as a squash merge does. */
  merges?: string;
  /** By path: new text, null to delete, or replacements. */
  changes?: Record<string, string | null | { find: string; put: string }[]>;
}

const ROOT = "inferencex-e2e";

export function exampleText(name: string): string {
  // A checkout on Windows may have converted the line endings, which would change every commit's id.
  return readFileSync(packagedPath("src", "example", name), "utf8").replaceAll("\r\n", "\n");
}

/** Builds the invented history as a real repository in the cache. Its commit ids are the same everywhere. */
export function buildExampleRepository(): { folder: string; commits: Map<string, string> } {
  const steps: HistoryStep[] = parse(exampleText("history.yaml"));
  const stream = importStream(steps);
  const folder = cachePath("example", digestOf(stream).slice(0, 16));
  try {
    if (!existsSync(join(folder, "commits"))) importInto(folder, stream);
  } catch (error) {
    throw new UnreachableError(
      `The example's repository cannot be built in ${folder}: ${messageOf(error)}. Is git installed?`,
    );
  }
  const ids = readFileSync(join(folder, "commits"), "utf8").split("\n");
  return { folder, commits: new Map(steps.map(({ name }, index) => [name, ids[index] ?? ""])) };
}

function importInto(folder: string, stream: string): void {
  mkdirSync(join(folder, ".."), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const git = (args: string[], input = ""): Buffer =>
    execFileSync("git", [`--git-dir=${draft}`, ...args], { input, stdio: "pipe" });
  try {
    git(["init", "--bare", "--object-format=sha1", "--initial-branch=main"]);
    writeFileSync(join(draft, "commits"), git(["fast-import", "--quiet"], stream));
    // Another process may have built it meanwhile.
    if (existsSync(join(folder, "commits"))) return;
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function importStream(steps: HistoryStep[]): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const markOf = (name: string): string => `:${steps.findIndex((step) => step.name === name) + 1}`;
  const trees = new Map<string | undefined, Files>([[undefined, firstFiles()]]);
  return steps
    .map(({ name, date, parent, refs = [], merges, changes }) => {
      const files = changed(new Map(trees.get(parent)), {
        ...steps.find((step) => step.name === merges)?.changes,
        ...changes,
      });
      trees.set(name, files);
      return [
        `commit refs/tags/${name}\nmark ${markOf(name)}\n`,
        `committer Invented example <example@example.com> ${Date.parse(date) / 1000} +0000\n${data(name)}`,
        parent ? `from ${markOf(parent)}\n` : "",
        ...["deleteall\n", ...[...files].map(([path, text]) => `M 100644 inline ${ROOT}/${path}\n${data(text)}`)],
        ...refs.map((ref) => `\nreset refs/${ref}\nfrom ${markOf(name)}\n`),
        `\nget-mark ${markOf(name)}\n`,
      ].join("");
    })
    .join("");
}

function firstFiles(): Files {
  const folder = packagedPath("src", "example", "upstream");
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
  return new Map(paths.sort().map((path) => [path, exampleText(`upstream/${path}`)]));
}

function changed(files: Files, changes: NonNullable<HistoryStep["changes"]>): Files {
  for (const [path, change] of Object.entries(changes)) {
    if (change === null) files.delete(path);
    else if (typeof change === "string") files.set(path, change);
    else files.set(path, change.reduce(replaced, files.get(path) ?? ""));
  }
  return files;
}

/** An empty `find` appends. */
function replaced(text: string, { find, put }: { find: string; put: string }): string {
  if (!text.includes(find)) throw new Error(`history.yaml looks for text that is not there: ${find}`);
  return find === "" ? text + put : text.replace(find, () => put);
}
