import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findPackageRoot(folder: string): string {
  const isRoot = existsSync(join(folder, "package.json")) || dirname(folder) === folder;
  return isRoot ? folder : findPackageRoot(dirname(folder));
}

const packageRoot = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with the package, such as `pipeline/settings.yaml` or `dist/shell-worker.js`. */
export function packagedPath(...segments: string[]): string {
  return join(packageRoot, ...segments);
}

export function toolVersion(): string {
  return JSON.parse(readFileSync(packagedPath("package.json"), "utf8")).version;
}

let ownBuildId: string | undefined;

/** Changes whenever the bundled code does. */
export function buildId(): string {
  ownBuildId ??= readFileSync(packagedPath("dist", "build-id"), "utf8").slice(0, 16);
  return ownBuildId;
}

/** A path in the tool's cache. Everything there can be deleted at any time. */
export function cachePath(...segments: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "agentx-mirror", ...segments);
}
