import { expect, test } from "vitest";
import { accepts } from "../../src/checks/engine-flags.ts";
import { flagsCheck } from "../../src/checks/flags.ts";
import { shownInCookbook } from "../../src/targets/sglang-cookbook/read.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aProcess, aWorker } from "../support/builders.ts";
import { engineSource, mockHosts, SGLANG_FILE } from "./mock-hosts.ts";

const launchWith = (flags, worker = {}) =>
  aLaunch({ processes: [aWorker({ args: flags.map((flag) => [flag]), ...worker })] });
const check = (hosts, point, lane = {}) =>
  flagsCheck.run({
    ...hosts,
    output: anOutput({ pages: [aPage({ lanes: [aLane({ points: [aPoint(point)], ...lane })] })] }),
  });

test.each([
  ["--tp-size", false, true],
  ["--tp", false, true],
  ["--t", false, false],
  ["--tp_size", false, false],
  ["--tp_size", true, true],
  ["--tp-size.inner_key", true, true],
])("%s with flexible=%s is accepted: %s", (flag, flexible, expected) => {
  expect(accepts(["--tp-size", "--timeout"], flag, { flexible })).toBe(expected);
});

test("submitted, derived and other ranks' flags are checked, but not a wrapper's own", async () => {
  const hosts = await mockHosts();
  hosts.files[`v0.5.22/${SGLANG_FILE}`] = engineSource();
  const variants = [
    launchWith(["--port", "--dyn-parser", "--router-mode"], { cmd: "python3 -m dynamo.sglang" }),
    launchWith(["--lent"]),
  ];
  const launch = launchWith(["--port"], { otherRanks: { add: [["--typo"]], drop: [] } });
  const result = await check(hosts, { launch, variants });
  expect(result).toMatchObject({ passed: 1, failed: 2, unchecked: [] });
  expect(result.findings.map(({ message }) => message.split(" is ")[0])).toEqual([
    "The submitted flag --typo",
    "The derived flag --lent",
  ]);
});

test.each([
  ["a commit that is not served", {}, {}, "not found at v0.5.22"],
  ["a tag without a commit", { image: "acme/engine:dev" }, {}, "name the engine's commit"],
  ["an engine without a source", {}, { engine: "atom" }, "no source for atom"],
])("%s is no pass and no finding", async (_, point, lane, reason) => {
  const result = await check(await mockHosts(), point, lane);
  expect(result).toMatchObject({ passed: 0, failed: 0, unchecked: [{ reason: expect.stringContaining(reason) }] });
});

test("flags that main lacks are listed", async () => {
  const hosts = await mockHosts();
  hosts.files["aaaaaaa/vllm/engine/arg_utils.py"] = engineSource("--fresh");
  hosts.files["main/vllm/engine/arg_utils.py"] = engineSource();
  const point = { image: "vllm/vllm-openai:nightly-aaaaaaa", launch: launchWith(["--port", "--fresh"]) };
  const result = await check(hosts, point, { engine: "vllm" });
  expect(result).toMatchObject({ passed: 1, remarks: ["--fresh is not on vllm's main. Used by heron-b300-sglang."] });
});

const RUST = `
    /// Mentions --prose.
    #[arg(long)]
    pub model_id: String,
    #[arg(
        long,
        num_args = 1..,
        default_value_if("a", "b", "c")
    )]
    pub worker_urls: Vec<String>,
    #[arg(long = "policy", alias = "rule")]
    kind: Policy,
    #[arg(long)]
    pub tokenizer_path: Option<String>,
    pub dp_aware: bool,
    #[arg(long)]
    pub port: u16,
    #[arg(long)]
    pub request_timeout_secs: u64,`;
const NO_TOKENIZER = '#[arg(long, conflicts_with = "tokenizer_path")]\npub no_tokenizer: bool,';

test("what the cookbook's page adds to a worker, or passes to sgl-router, is checked", async () => {
  const hosts = await mockHosts();
  hosts.files[`v0.5.22/${SGLANG_FILE}`] = engineSource("--kv-events-config");
  hosts.files["main/experimental/sgl-router/src/config/cli.rs"] = RUST + NO_TOKENIZER;
  hosts.files["main/sgl-model-gateway/bindings/python/src/sglang_router/router_args.py"] =
    'add(f"--{prefix}policy")\nadd("--worker-urls")\nadd(f"--{prefix}dp-aware", help="Not --disable-retries")';
  const args = [
    ["--worker-urls", "http://a"],
    ["--policy", "consistent_hashing"],
    ["--dp-aware"],
    ["--disable-retries"],
  ];
  const router = aProcess({ kind: "router", cmd: "python3 -m sglang_router.launch_router", args });
  const launch = aLaunch({ processes: [aWorker({ args: [["--model-path", "m"]] }), router] });
  const output = anOutput({ pages: [aPage({ lanes: [aLane({ points: [aPoint({ launch })] })] })] });

  const result = await flagsCheck.run({ ...hosts, output, shown: shownInCookbook(output, hosts.pipeline) });
  expect(result.findings).toMatchObject([
    {
      code: "page-flag-unknown",
      message: expect.stringContaining("--load-publish-endpoint, which is not in sglang at v0.5.22"),
    },
    { code: "page-flag-unknown", message: expect.stringContaining("--dp-aware, which is not in sgl-router at main") },
  ]);
  expect(result.remarks).toEqual([
    "--disable-retries is not in sglang_router.launch_router at main. Used by heron-b300-sglang.",
  ]);
  expect(await flagsCheck.run({ ...hosts, output })).toMatchObject({ passed: 1, findings: [] });

  // Part of its flags has moved to another file, so nothing is concluded.
  hosts.files["main/experimental/sgl-router/src/config/cli.rs"] = RUST;
  const partial = await flagsCheck.run({ ...hosts, output, shown: shownInCookbook(output, hosts.pipeline) });
  expect(partial.findings).toHaveLength(1);
  expect(partial.remarks).toContainEqual(expect.stringContaining("The flags of sgl-router were not checked"));
});

const COMMIT = "a".repeat(40);

test.each([
  [["pip install 'ai-dynamo==1.2.0'"], "v1.2.0", 1],
  [["git clone -- https://github.com/ai-dynamo/dynamo d", `git switch ${COMMIT}`], COMMIT, 1],
  [["pip install ai-dynamo==1.3.0.dev1"], "main", 0],
  [[], "main", 0],
  [["pip install 'ai-dynamo==1.2.0'"], "v1.2.0", 0, [["--dyn-chat-processor", "sglang"]]],
])("a frontend installed by %j is compared with %s", async (install, revision, failed, more = []) => {
  const hosts = await mockHosts();
  const { sglang } = hosts.pipeline.images.engines;
  const folder = `${revision}/components/src/dynamo`;
  const files = {
    [`v0.5.22/${SGLANG_FILE}`]: engineSource(),
    [`ai-dynamo/dynamo/${folder}/frontend/frontend_args.py`]:
      'from dynamo.common.configuration.groups.routing import Group\nadd(g, flag_name="--http-port")',
    [`ai-dynamo/dynamo/${folder}/common/configuration/groups/routing.py`]:
      'add(g, flag_name="--router-mode")\nadd(g, "--dyn-chat-processor")',
  };
  const host = new URL(sglang.source).origin;
  const http = {
    text: async (url) => Object.entries(files).find(([path]) => url.startsWith(host) && url.endsWith(path))?.[1],
  };
  const frontend = aProcess({
    kind: "frontend",
    cmd: "python3 -m dynamo.frontend",
    args: [["--router-mode"], ["--typo"], ...more],
  });
  const launch = aLaunch({ install, processes: [aWorker({ args: [["--port"]] }), frontend] });
  const result = await check({ ...hosts, http }, { launch });
  expect(result.failed).toBe(failed);
  expect([...result.findings.map(({ message }) => message), ...result.remarks]).toEqual([
    expect.stringContaining(`--typo is not in dynamo.frontend at ${revision}.`),
  ]);
});
