import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { scratch } from "./measure.mjs";

export const COMMIT = "843c6254ff69b567f772f6a5fd97675af3d04431";
const MASTERS = ["configs/nvidia-master.yaml", "configs/amd-master.yaml"];

function gitWithInput(repo, args, input) {
  return execFileSync("git", ["-C", repo, ...args], { input, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

export function git(repo, ...args) {
  return gitWithInput(repo, args, "").trim();
}

/** A copy that borrows the clone's objects, with main at the commit that the figures are for. */
export function pinnedClone(source) {
  const clone = scratch();
  git(clone, "clone", "--mirror", "--shared", resolve(source), ".");
  git(clone, "update-ref", "refs/heads/main", COMMIT);
  git(clone, "config", "uploadpack.allowFilter", "true");
  git(clone, "config", "uploadpack.allowAnySHA1InWant", "true");
  return clone;
}

function agentxRecipes(clone) {
  const paths = git(clone, "ls-tree", "-r", "--name-only", COMMIT).split("\n");
  return paths.filter((path) => /srt-slurm-recipes\/.*agent.*\.yaml$/.test(path));
}

function textOf(clone, path) {
  return gitWithInput(clone, ["show", `${COMMIT}:${path}`]);
}

const TIME_PYYAML = `
import json, sys, time, yaml
texts = json.load(sys.stdin)
start = time.perf_counter()
for text in texts: yaml.safe_load(text)
print(time.perf_counter() - start)`;

/** Parsing alone: Python has started, and the texts are in memory. */
export function pyyamlSeconds(clone) {
  const input = JSON.stringify([...MASTERS, ...agentxRecipes(clone)].map((path) => textOf(clone, path)));
  try {
    return Number(execFileSync(process.env.PYTHON ?? "python3", ["-c", TIME_PYYAML], { input, stdio: "pipe" }));
  } catch (error) {
    throw new Error(`The baseline needs Python with PyYAML; set PYTHON to one that has it.\n${error.message}`);
  }
}

/** Every key ten times, each copy with recipe files of its own. Scripts are shared, and run again for each point. */
export function tenfoldClone(clone) {
  const large = pinnedClone(clone);
  const copies = Array.from({ length: 9 }, (_, index) => `x${index + 1}`);
  const recipes = agentxRecipes(clone).flatMap((path) => {
    const text = textOf(clone, path);
    return copies.map((copy) => [path.replace(/\.yaml$/, `-${copy}.yaml`), `${text}\n# ${copy}\n`]);
  });
  const masters = MASTERS.map((path) => {
    const text = textOf(clone, path);
    const renamed = (copy) =>
      text.replace(/^([\w.-]+):/gm, `$1-${copy}:`).replace(/(agent[^\s"]*)\.yaml/g, `$1-${copy}.yaml`);
    return [path, [text, ...copies.map(renamed)].join("\n")];
  });
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const files = [...masters, ...recipes].map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  const head = `commit refs/heads/main\ncommitter bench <bench@example.com> 0 +0000\n${data("tenfold")}from ${COMMIT}\n`;
  gitWithInput(large, ["fast-import", "--quiet"], head + files.join(""));
  return large;
}
