import { execFileSync } from "node:child_process";

const COMMIT = "843c6254ff69b567f772f6a5fd97675af3d04431";
const INPUT = /^configs\/\w+-master\.yaml$|srt-slurm-recipes\/.*agent.*\.yaml$/;

const TIME_PYYAML = `
import json, sys, time, yaml
texts = json.load(sys.stdin)
start = time.perf_counter()
for text in texts: yaml.safe_load(text)
print(time.perf_counter() - start)`;

/** Gives a function that measures P: PyYAML's time for the master configs and AgentX recipes, already in memory. */
export function pyyamlTimer(clone) {
  const git = (...args) => execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const paths = git("ls-tree", "-r", "--name-only", COMMIT).split("\n");
  const input = JSON.stringify(
    paths.filter((path) => INPUT.test(path)).map((path) => git("show", `${COMMIT}:${path}`)),
  );
  return () => {
    try {
      return Number(execFileSync(process.env.PYTHON ?? "python3", ["-c", TIME_PYYAML], { input, stdio: "pipe" }));
    } catch (error) {
      throw new Error(`The baseline needs Python with PyYAML; set PYTHON to one that has it.\n${error.message}`);
    }
  };
}
