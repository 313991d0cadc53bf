// Writes the API's type declarations into dist/types, with those of zod that they use, so the package needs no dependency.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const emitted = mkdtempSync(join(tmpdir(), "agentx-types-"));
const SPECIFIER = /((?:from|import) ?\(?)"(\.[^"]*|zod)"/g;
const copied = new Set();

/** Copies a declaration file and those that it imports. `path` is below dist/types, without its ending. */
function copy(path) {
  if (copied.has(path)) return;
  copied.add(path);
  const source = join(path.startsWith("zod/") ? join(root, "node_modules") : emitted, `${path}.d.ts`);
  const text = readFileSync(source, "utf8").replace(SPECIFIER, (_, keyword, name) => {
    const target = name === "zod" ? "zod/index" : posix.join(posix.dirname(path), name.replace(/\.[jt]s$/, ""));
    copy(target);
    return `${keyword}"./${posix.relative(posix.dirname(path), target)}.js"`;
  });
  const destination = join(root, "dist", "types", `${path}.d.ts`);
  mkdirSync(dirname(destination), { recursive: true });
  writeFileSync(destination, text);
}

try {
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  const options = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", emitted];
  execFileSync(process.execPath, [tsc, "--project", root, ...options], { stdio: "inherit" });
  copy("index");
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
