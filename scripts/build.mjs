// Bundles the command, the API, the shell worker and the browser code into dist/, or into the folder given.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));
const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, at]) => existsSync(join(root, at))));
const common = { absWorkingDir: root, outdir, bundle: true, write: false, logLevel: "warning" };

const forNode = build({
  ...common,
  entryPoints: present({
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    "shell-worker": "src/launch/script/worker.ts",
  }),
  platform: "node",
  target: "node20",
  format: "esm",
  splitting: true,
  minifyWhitespace: true,
  // Native add-ons of just-bash, for compression commands that the sandbox does not offer.
  external: ["@mongodb-js/zstd", "node-liblzma"],
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
});
const forBrowser = build({
  ...common,
  entryPoints: present({
    site: "src/targets/site/browser/main.ts",
    "site-style": "src/targets/site/browser/style.css",
  }),
  target: "es2022",
  format: "iife",
  minify: true,
});

const files = (await Promise.all([forNode, forBrowser])).flatMap((result) => result.outputFiles);
mkdirSync(outdir, { recursive: true });
for (const name of readdirSync(outdir)) rmSync(join(outdir, name), { recursive: true });
const digest = createHash("sha256");
for (const file of files) {
  writeFileSync(file.path, file.contents);
  digest.update(file.contents);
}
// Keys the render cache, so that changed code never reads an older build's results.
writeFileSync(join(outdir, "build-id"), digest.digest("hex"));
chmodSync(join(outdir, "cli.js"), 0o755);
