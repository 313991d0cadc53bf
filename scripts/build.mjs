// Bundles the command, the API, the shell worker and the browser code into dist/, or into the folder given.
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));
const common = { absWorkingDir: root, outdir, bundle: true, write: false, metafile: true, logLevel: "warning" };

const forNode = build({
  ...common,
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    "shell-worker": "src/launch/script/worker.ts",
  },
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
  entryPoints: {
    site: "src/targets/site/browser/main.ts",
    "site-style": "src/targets/site/browser/style.css",
  },
  target: "es2022",
  format: "iife",
  minify: true,
});

/** The licence of every package that is bundled. */
function licences(inputs) {
  const packages = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(packages)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8") : ""}`;
  });
}

const results = await Promise.all([forNode, forBrowser]);
const files = results.flatMap((result) => result.outputFiles);
mkdirSync(outdir, { recursive: true });
for (const name of readdirSync(outdir)) rmSync(join(outdir, name), { recursive: true });
const digest = createHash("sha256");
for (const file of files) {
  writeFileSync(file.path, file.contents);
  digest.update(file.contents);
}
// Keys the render cache, so that changed code never reads an older build's results.
writeFileSync(join(outdir, "build-id"), digest.digest("hex"));
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(outdir, "THIRD-PARTY-LICENSES"), licences(inputs).join("\n\n"));
chmodSync(join(outdir, "cli.js"), 0o755);
