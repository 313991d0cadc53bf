import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { parseCheck } from "../../src/checks/parse.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../support/builders.ts";
import { tempFolder } from "../support/temp.ts";

/** Stands in for docker: it records each run, and rejects --bad. */
const STAND_IN = `#!${process.execPath}
const fs = require("node:fs");
const args = process.argv.slice(2);
if (args[0] === "run") {
  const { lines } = JSON.parse(fs.readFileSync(0, "utf8"));
  fs.appendFileSync(__dirname + "/runs", JSON.stringify({ args, lines, env: Object.keys(process.env) }) + "\\n");
  if (args.some((arg) => arg.endsWith(":gone"))) { console.error("manifest unknown"); process.exit(125); }
  console.log("a warning\\nagentx-mirror:" + JSON.stringify(lines.map((line) => line.includes("--bad") ? "unrecognized arguments: --bad" : null)));
}
`;

afterEach(() => vi.unstubAllEnvs());

function withDocker({ present = true } = {}) {
  const folder = tempFolder();
  if (present) writeFileSync(join(folder, "docker"), STAND_IN, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  vi.stubEnv("XDG_CACHE_HOME", folder);
  vi.stubEnv("GITHUB_TOKEN", "github-token-0123456789");
  const log = join(folder, "runs");
  return () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(JSON.parse) : []);
}

function check(argLists, image = "acme/engine:v1", parseInImage = true) {
  const points = argLists.map((args) => aPoint({ image, launch: aLaunch({ processes: [aWorker({ args })] }) }));
  const output = anOutput({ pages: [aPage({ lanes: [aLane({ points })] })] });
  return parseCheck.run({ output, pipeline: loadPipeline(), parseInImage });
}

test("each new command line is parsed once, in a container without network, mounts, shell or token", async () => {
  const runs = withDocker();
  const good = [
    ["--node-rank", "$NODE_RANK"],
    ["--name", "$(touch x); y"],
  ];
  const result = await check([good, good, [["--bad"]]]);
  expect(result).toMatchObject({ passed: 1, failed: 1, findings: [{ code: "arguments-rejected" }] });
  const [{ args, lines, env }] = runs();
  expect(lines).toEqual([["--node-rank", "1", "--name", "$(touch x); y"], ["--bad"]]);
  expect(args.join(" ")).toMatch(/--network none .*--entrypoint python3 -- docker.io\/acme\/engine:v1 -c /);
  expect(args.filter((arg) => /^(-v|--volume|--mount|--env|-e|--privileged)$/.test(arg))).toEqual([]);
  expect(env).not.toContain("GITHUB_TOKEN");

  expect(await check([good, [["--bad"]], [["--new"]]])).toMatchObject({ passed: 2, failed: 1 });
  expect(runs().map((run) => run.lines.length)).toEqual([2, 1]);
});

test.each([
  ["an image that cannot be pulled", "acme/engine:gone", true, "manifest unknown", 2],
  ["a registry that is not listed", "registry.test/acme/engine:v1", true, "does not list", 0],
  ["an option for an image", "--privileged", true, "not the name of an image", 0],
  ["no Docker", "acme/engine:v1", false, "no `docker`", 0],
])("%s is no pass, and is not remembered", async (_, image, present, reason, count) => {
  const runs = withDocker({ present });
  await check([[["--port", "1"]]], image);
  const result = await check([[["--port", "1"]]], image);
  expect(result).toMatchObject({ passed: 0, failed: 0, unchecked: [{ reason: expect.stringContaining(reason) }] });
  expect(runs()).toHaveLength(count);
});

test("nothing is pulled unless asked", async () => {
  const runs = withDocker();
  expect((await check([[]], undefined, false)).notRun).toContain("--parse-in-image");
  expect(runs()).toEqual([]);
});
