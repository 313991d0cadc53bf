// A process that writes to a workspace, or only settles it, and meets a fault at its nth change to the file system.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { commitFiles, settleWorkspace, withWorkspaceLock } from "../../src/workspace/transaction.ts";

const [root, task, fault, nth] = process.argv.slice(2);
const changes = [
  "mkdirSync",
  "writeFileSync",
  "fsyncSync",
  "renameSync",
  ...(fault === "kill" ? ["rmSync", "rmdirSync"] : []),
];
let calls = 0;
for (const name of changes) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++calls !== Number(nth)) return real(...args);
    if (fault === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
  };
}
syncBuiltinESMExports();

try {
  if (task === "read") settleWorkspace({ root });
  else {
    const write = new Map(Object.entries(JSON.parse(task)).map(([path, text]) => [join(root, path), text]));
    await withWorkspaceLock({ root }, () => commitFiles({ root }, { write, remove: [join(root, "output/gone.json")] }));
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = error.exitCode ?? 99;
}
