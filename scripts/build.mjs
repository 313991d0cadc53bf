// Bundles the command, the API, the shell worker and the browser code into dist/, or into the folder given.
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));
const common = { absWorkingDir: root, outdir, bundle: true, write: false, metafile: true, logLevel: "warning" };

const onNode = {
  ...common,
  platform: "node",
  target: "node20",
  format: "esm",
  minifyWhitespace: true,
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
};

/** Leaves out the commands of just-bash that the sandbox does not offer: interpreters, archives and the network. */
async function onlyEmulatedCommands() {
  const { outputFiles } = await build({
    ...common,
    format: "esm",
    entryPoints: ["src/launch/script/shell/prelude.ts"],
  });
  const { EMULATED } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return {
    name: "only-emulated-commands",
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, ({ kind, path }) => {
        const command = /^\.\/chunks\/(.+?)2?-\w+\.js$/.exec(path)?.[1];
        return kind === "dynamic-import" && !EMULATED.includes(command) ? { path, namespace: "left-out" } : undefined;
      });
      // The shell counts its steps through just-bash's coverage hook, and has no use for that hook's table of flags.
      const contents = "export function emitFlagCoverage() {}";
      bundler.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents }));
    },
  };
}

const forNode = build({ ...onNode, entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" }, splitting: true });
// One file, since a locked-down thread may load no module.
const forWorker = build({
  ...onNode,
  entryPoints: { "shell-worker": "src/launch/script/worker.ts" },
  // Naming it would load Node's HTTP client, which the shell has no use for and the lockdown would break.
  define: { "globalThis.Headers": "undefined" },
  plugins: [await onlyEmulatedCommands()],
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

const results = await Promise.all([forNode, forWorker, forBrowser]);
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
