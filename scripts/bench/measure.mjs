import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const scratchRoot = mkdtempSync(join(tmpdir(), "agentx-bench-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

const [probe, peakFile] = [join(scratchRoot, "probe.cjs"), join(scratchRoot, "peak")];
writeFileSync(
  probe,
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`,
);

export function scratch() {
  return mkdtempSync(join(scratchRoot, "folder-"));
}

/** An empty workspace with an empty cache. */
export function newPlace() {
  return { workspace: scratch(), cache: scratch() };
}

/** Wall time and peak resident memory of one Node process, its threads included. */
async function timed(args, options = {}) {
  const start = performance.now();
  const child = spawn(process.execPath, ["--require", probe, ...args], {
    ...options,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  const seconds = (performance.now() - start) / 1000;
  if (code !== 0 && code !== 1) throw new Error(`${args.join(" ")} exited with ${code}:\n${stderr.join("")}`);
  return { seconds, megabytes: Math.round((Number(readFileSync(peakFile, "utf8")) * 1024) / 1e6) };
}

export function run({ workspace, cache }, args, env = {}) {
  return timed([CLI, ...args], {
    cwd: workspace,
    env: { ...process.env, GITHUB_TOKEN: "", GH_TOKEN: "", XDG_CACHE_HOME: cache, ...env },
  });
}

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
