import { beforeAll, describe, expect, it } from "vitest";
import { recipeLocator } from "../../src/explain/recipe-origin.ts";
import { scriptLines } from "../../src/explain/script-origin.ts";
import { aProcess, aWorker } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

describe("finding a setting's line", () => {
  const recipe = `base:
  environment: { SHARED: a }
  frontend: { args: { policy: x } }
  roles:
    prefill:
      args: &args
        page_size: 16
      env: { SHARED: b }
    decode:
      args:
        <<: *args
override_big:
  roles:
    decode: { args: { page-size: 64 } }
`;

  it.each([
    ["override_big", aWorker({ role: "decode" }), "--page-size", { line: 14, section: "override_big" }],
    ["override_big", aWorker({ role: "prefill" }), "--page-size", { line: 7, section: "base" }],
    ["base", aWorker({ role: "decode" }), "--page-size", { line: 7, section: "base" }],
    ["base", aWorker({ role: "prefill" }), "SHARED", { line: 2, section: "base" }],
    ["base", aProcess(), "--policy", { line: 3, section: "base" }],
    ["base", aProcess(), "--page-size", undefined],
  ])("in a recipe, case %#", (override, process, name, expected) => {
    expect(recipeLocator(recipe, override)(process, name)).toEqual(expected);
  });

  it("in a script, rules out comments, longer names and other values", () => {
    const script =
      '# --size 8\nA=(--size 4)\nA=(--size 8)\nB=(--size-limit 8)\nC=(--size "$N")\nexport MODE=on\necho $MODE\n';
    expect([scriptLines(script, "--size", "8"), scriptLines(script, "MODE", "on")]).toEqual([[3, 5], [6]]);
  });
});

describe("explain", () => {
  const cwd = tempFolder();
  const explain = (...args) => runCli(["explain", "--example", ...args], { cwd });
  const point = ["--lane", "heron-fp4-b300-sglang-agentic-mtp", "--conc", "4"];
  beforeAll(() => runCli(["sync", "--example", "--overlay", "4673"], { cwd }));

  it("names the source of each setting, and the rule of each removal", async () => {
    const { stdout } = await explain(...point, "--kv", "hicache", "--router", "dynamo");
    expect(stdout).toMatch(/--max-running-requests 8 +agentic\.yaml:\d+ \(zip_override_resident\[1\]\)/);
    expect(stdout).toMatch(/--port 30000 +the launcher/);
    expect(stdout).toMatch(/NCCL_CUMEM_ENABLE=1 +the cluster table/);
    expect(stdout).toMatch(/--hicache-ratio 2 +the donor heron-fp4-b300/);
    expect(stdout).toMatch(/--request-plane tcp +derived/);
    expect(stdout).toMatch(/--enable-metrics +agentic\.yaml:\d+ \(base\) +telemetry \(rule telemetry\)/);
  });

  it("traces a process that a tier brings to the donor, and a router's to the derivation", async () => {
    const { stdout } = await explain(...point, "--kv", "mooncake", "--router", "dynamo");
    expect(stdout).toMatch(/\nmooncake-master\n.* the donor /);
    expect(stdout).toMatch(/--http-port 8000 +derived/);
  });

  it("narrows to one flag, and says when there is none", async () => {
    const { processes } = JSON.parse((await explain(...point, "--flag", "--mem-fraction-static", "--json")).stdout);
    expect(processes).toMatchObject([{ settings: [{ value: "0.85", origin: { kind: "recipe" } }], removed: [] }]);
    expect(await explain(...point, "--flag", "nope")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("nope"),
    });
  });

  it("gives a pull request's sign-off evidence without a sync, and keeps its text inert", async () => {
    const upstream = upstreamWith({ "heron-b300": {} });
    upstream.pull(7, {
      "heron-b300": { concs: [4], args: { "enable-metrics": true }, env: { NOTE: "\n```\n@someone" } },
    });
    const { stdout } = await runCli(["explain", "--overlay", "7", "--markdown", "--repo", upstream.repo.dir]);
    expect(stdout).toMatch(/````bash\n[\s\S]*python3 -m sglang.launch_server[\s\S]*\n````\n/);
    expect(stdout).toMatch(/\| `--enable-metrics` \| agg worker \| .* \| telemetry \|/);
  });
});
