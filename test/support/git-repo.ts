import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "./temp.ts";

// With no unpack limit, fast-import keeps its pack and starts no second process.
const CONFIG = `[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[fastimport]
unpackLimit = 0
[core]
fsync = none
`;

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

function fileChange([path, content]) {
  if (content === null) return `D ${path}\n`;
  const [mode, text] = typeof content === "string" ? ["100644", content] : ["120000", content.link];
  return `M ${mode} inline ${path}\n${data(text)}`;
}

/** A real bare repository that can also be cloned bloblessly from its `url`. */
export function gitRepo() {
  const dir = tempFolder();
  const run = (args, input) =>
    execFileSync("git", ["-C", dir, ...args], { encoding: "utf8", input, stdio: "pipe" }).trim();
  const git = (...args) => run(args, "");
  git("init", "--bare", "--initial-branch=main", "--template=");
  appendFileSync(join(dir, "config"), CONFIG);
  const tips = new Map();
  let clock = 1_790_000_000;

  /** Commits changes (text, `{link}`, or null to delete) on top of `parent`, else the ref's tip, else main's. */
  function commit(
    files,
    { message = "change", ref = "refs/heads/main", parent = tips.get(ref) ?? tips.get("refs/heads/main") } = {},
  ) {
    clock += 60;
    const head = `commit ${ref}\nmark :1\ncommitter test <test@example.com> ${clock} +0000\n${data(message)}`;
    const body = `${parent ? `from ${parent}\n` : ""}${Object.entries(files).map(fileChange).join("")}`;
    tips.set(ref, run(["fast-import", "--quiet", "--force"], `${head}${body}\nget-mark :1\n`));
    return tips.get(ref);
  }

  const pull = (number, files, options = {}) => commit(files, { ref: `refs/pull/${number}/head`, ...options });
  return { dir, url: `file://${dir}`, git, commit, pull };
}
