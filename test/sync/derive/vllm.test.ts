import { describe, expect, it } from "vitest";
import { flagValue } from "../../../src/model/args.ts";
import { derived, kindsOf, laneOf, pointOf, processOf, service, textOf, worker } from "./fixtures.ts";

const NIXL = { kv_connector: "NixlConnector", kv_role: "kv_both" };
const STORE = { kv_connector: "MooncakeStoreConnector", kv_role: "kv_both", kv_load_failure_policy: "recompute" };
const simple = (extra) => ({
  kv_connector: "SimpleCPUOffloadConnector",
  kv_role: "kv_both",
  kv_connector_extra_config: extra,
});
const multi = (...connectors) => ({
  kv_connector: "MultiConnector",
  kv_role: "kv_both",
  kv_connector_extra_config: { connectors },
});
const transfer = (config) => `--kv-transfer-config ${JSON.stringify(config)}`;
const connectorOf = (launch, role) =>
  JSON.parse(flagValue(processOf(launch, role).args, "--kv-transfer-config") ?? "null");

const serve = (text, overrides) => worker(text, { cmd: "vllm serve acme/Heron", ...overrides });
const dynamo = (text, overrides) =>
  worker(`--model acme/Heron ${text}`, { cmd: "python3 -m dynamo.vllm", ...overrides });
const lane = (key, processes, launch) =>
  laneOf(key, pointOf(processes, { router: "vllm", ...launch }), { engine: "vllm" });
const underDynamo = (workers, launch) =>
  lane("dynamo", [service("frontend"), ...workers], { router: "dynamo", ...launch });
const disaggregated = (config, launch) =>
  underDynamo(
    ["prefill", "decode"].map((role) => dynamo(`--disaggregation-mode ${role} ${transfer(config)}`, { role })),
    launch,
  );

describe("routers", () => {
  it("drops the HTTP server's flags under Dynamo, and translates the parsers", () => {
    const text =
      "--host 0.0.0.0 --port 30000 -tp 4 --enable-auto-tool-choice --tool-call-parser kimi_k3 --reasoning-parser kimi_k3 " +
      '--enable_prompt_tokens_details --default-chat-template-kwargs {"thinking":true}';
    const submitted = lane("a", [serve(text), service("router")], { install: ["pip install vllm-router==0.1"] });
    const launch = derived(submitted).variant("dynamo", "none");
    expect(textOf(processOf(launch, "agg"))).toBe(
      "python3 -m dynamo.vllm --model acme/Heron --reasoning-parser kimi_k3 " +
        "--dyn-tool-call-parser kimi_k3 --dyn-reasoning-parser kimi_k3 --request-plane tcp",
    );
    expect(launch.install).toEqual([expect.stringContaining("ai-dynamo")]);
    expect(launch.notes).toEqual([
      { code: "chat-template-defaults", router: "dynamo", text: expect.stringContaining('{"thinking":true}') },
      expect.objectContaining({ code: "kv-events" }),
    ]);
  });

  it("serves a lone worker without a router, from its first node", () => {
    const ranks = { nodes: 2, otherRanks: { add: [["--headless"]], drop: [] } };
    const launch = derived(underDynamo([dynamo("--dyn-tool-call-parser glm47", ranks)])).variant("vllm", "none");
    expect(launch.processes.map(textOf)).toEqual([
      "vllm serve acme/Heron --host 0.0.0.0 --port 30000 --tool-call-parser glm47 --enable-auto-tool-choice",
    ]);
    expect(launch.processes[0].otherRanks.drop).toEqual(["--host", "--port"]);
  });

  const hybrid = "--data-parallel-size 8 --data-parallel-start-rank 0 --data-parallel-hybrid-lb";
  const sharing = { count: 2, instances: [0, 1].map((localRank) => ({ localRank, devices: String(localRank) })) };
  it.each([
    [
      "the ranks of one node",
      [dynamo(hybrid)],
      "--intra-node-data-parallel-size 8 --worker-urls http://127.0.0.1:30000",
    ],
    [
      "every node",
      [dynamo(hybrid, { nodes: 2 })],
      "--worker-urls http://$AGG_0_HEAD_IP:30000 http://$AGG_0_NODE_1_IP:30000",
    ],
    [
      "workers that share a node",
      [dynamo("-tp 1", sharing)],
      "--worker-urls http://$AGG_0_HEAD_IP:30000 http://$AGG_1_HEAD_IP:30032",
    ],
  ])("routes to %s", (_, workers, expected) => {
    const launch = derived(underDynamo(workers)).variant("vllm", "none");
    expect(textOf(processOf(launch, "router"))).toBe(
      `vllm-router --host 0.0.0.0 --port 8000 --policy cache_aware ${expected}`,
    );
    expect(launch.install).toEqual(["pip install vllm-router"]);
  });

  it("gives workers that share a node their own ports, without masking their GPUs again", () => {
    const { args, preamble } = derived(underDynamo([dynamo("--device-ids 0", sharing)])).variant("vllm", "none")
      .processes[0];
    expect(flagValue(args, "--port")).toBe("$PORT");
    expect(preamble).toContain("PORT=$((30000 + 32 * $LOCAL_WORKER_RANK))");
    expect(preamble.join()).not.toContain("VISIBLE_DEVICES");
  });

  it("keeps the transfer between prefill and decode", () => {
    const launch = derived(disaggregated(NIXL)).variant("vllm", "none");
    expect(textOf(processOf(launch, "decode"))).toBe(
      `vllm serve acme/Heron --host 0.0.0.0 --port 30000 ${transfer(NIXL)}`,
    );
    expect(textOf(processOf(launch, "router"))).toMatch(/--vllm-pd-disaggregation --prefill \S+ --decode \S+$/);
  });

  it.each([
    ["vllm", underDynamo([dynamo("--data-parallel-rank $LOCAL_DATA_RANK")]), "a process of its own"],
    ["vllm", disaggregated({ kv_connector: "MooncakeConnector" }), "not for MooncakeConnector"],
    ["dynamo", lane("a", [serve("--config a.yaml")]), "--config"],
    ["dynamo", lane("a", [serve("", { cmd: "vllm-rs serve acme/Heron" })]), "no counterpart"],
  ])("says why %s cannot be derived", (router, submitted, reason) => {
    expect(derived(submitted).reason(router)).toContain(reason);
  });
});

describe("tiers", () => {
  const perRank = simple({ cpu_bytes_to_use_per_rank: 5e10 });
  const offloading = (connector, shape = "--tensor-parallel-size 2") =>
    lane("donor", [serve(`${shape} ${transfer(connector)}`, { env: { PYTHONHASHSEED: "42" } })], { kv: "vllm-simple" });
  const target = (overrides) => lane("a", [serve("--tensor-parallel-size 4", overrides)]);

  function storing(address) {
    const content = JSON.stringify({ global_segment_size: "20GB", master_server_address: address });
    const env = { MOONCAKE_CONFIG_PATH: "store.json", MC_SLICE_SIZE: "1" };
    const rest = { files: [{ name: "store.json", content }], install: ["pip install mooncake-x", "pip install other"] };
    return lane("donor", [service("mooncake-master"), serve(transfer(STORE), { env })], { kv: "mooncake", ...rest });
  }

  it("keeps the transfer connector when the tier goes", () => {
    const launch = derived(disaggregated(multi(NIXL, STORE), { kv: "mooncake" })).variant("dynamo", "none");
    expect([connectorOf(launch, "prefill"), connectorOf(launch, "decode")]).toEqual([NIXL, NIXL]);
  });

  it("keeps the transfer connector when a tier comes", () => {
    const point = derived(disaggregated(multi(NIXL, STORE), { kv: "mooncake" }), { donors: [offloading(perRank)] });
    const launch = point.variant("vllm", "vllm-simple");
    expect([connectorOf(launch, "prefill"), connectorOf(launch, "decode")]).toEqual([multi(NIXL, perRank), NIXL]);
  });

  it("keeps the policy for a failed load on the outermost connector", () => {
    const policy = { kv_load_failure_policy: "recompute" };
    const submitted = disaggregated({ ...multi(NIXL, STORE), ...policy }, { kv: "mooncake" });
    const point = derived(submitted, { donors: [offloading(perRank)] });
    expect(connectorOf(point.variant("dynamo", "none"), "prefill")).toEqual({ ...NIXL, ...policy });
    expect(connectorOf(point.variant("dynamo", "vllm-simple"), "prefill")).toMatchObject(policy);
  });

  it.each([
    ["NixlConnector", []],
    ["MooncakeConnector", ["MC_GID_INDEX"]],
  ])("keeps of Mooncake's variables what a transfer by %s reads", (kv_connector, kept) => {
    const env = { MC_GID_INDEX: "$IB_GID_INDEX", MOONCAKE_MASTER: "a:1" };
    const prefill = dynamo(transfer(multi({ ...NIXL, kv_connector }, STORE)), { role: "prefill", env });
    const launch = derived(underDynamo([prefill], { kv: "mooncake" })).variant("dynamo", "none");
    expect(Object.keys(processOf(launch, "prefill").env)).toEqual(kept);
  });

  it("leaves nothing of a store with a router that inherited its variables", () => {
    const env = { MOONCAKE_CONFIG_PATH: "store.json" };
    const submitted = lane("a", [serve(transfer(STORE), { env }), { ...service("router"), env }], {
      kv: "mooncake",
      files: [{ name: "store.json", content: "{}" }],
      notes: [{ code: "host-probe", file: "store.json", text: "The script picks a device for store.json." }],
    });
    const launch = derived(submitted).variant("vllm", "none");
    expect([processOf(launch, "router").env, launch.files, launch.notes]).toEqual([{}, [], []]);
  });

  it("lends the setup steps that a script runs only for the tier", () => {
    const setup = [
      { command: "apt-get install cmake", reason: "The script decides on it by `python3 -c 'import mooncake'`." },
      { command: "apt-get install jq", reason: "Ran before the launch." },
    ];
    const donor = lane("donor", [serve(`--tensor-parallel-size 4 ${transfer(STORE)}`)], { kv: "mooncake", setup });
    expect(derived(target(), { donors: [donor] }).variant("vllm", "mooncake").setup).toEqual([setup[0]]);
  });

  it("keeps a tier that is itself the transfer", () => {
    expect(derived(disaggregated(STORE, { kv: "mooncake" })).reason("none")).toContain("also carries the transfer");
  });

  it("lends a store with its master, file, variables and install line", () => {
    const launch = derived(target(), { donors: [storing("127.0.0.1:8700")] }).variant("vllm", "mooncake");
    expect(kindsOf(launch)).toEqual(["mooncake-master", "agg"]);
    expect(launch).toMatchObject({ files: [{ name: "store.json" }], install: ["pip install mooncake-x"] });
    expect(processOf(launch, "agg").env).toEqual({ MOONCAKE_CONFIG_PATH: "store.json", MC_SLICE_SIZE: "1" });
  });

  it("leaves a store with its master and file", () => {
    const launch = derived(storing("127.0.0.1:8700")).variant("vllm", "none");
    expect([kindsOf(launch), launch.files, connectorOf(launch, "agg")]).toEqual([["agg"], [], null]);
  });

  it("lends a master on the same host to one node only", () => {
    const spread = target({ nodes: 2 });
    expect(derived(spread, { donors: [storing("127.0.0.1:8700")] }).reason("mooncake")).toContain("on the same host");
    expect(derived(spread, { donors: [storing("$MOONCAKE_MASTER_IP:8700")] }).reason("mooncake")).toBeUndefined();
  });

  it("lends a size for the whole worker to the same shape only", () => {
    const whole = simple({ cpu_bytes_to_use: 5e11 });
    expect(derived(target(), { donors: [offloading(whole)] }).reason("vllm-simple")).toContain("another shape");
    const same = derived(target(), { donors: [offloading(whole, "--tensor-parallel-size 4")] });
    expect(connectorOf(same.variant("vllm", "vllm-simple"), "agg")).toEqual(whole);
  });

  it("adds no companion whose opposite the point sets", () => {
    const donors = [offloading(perRank, "--disable-hybrid-kv-cache-manager")];
    const textWith = (own) =>
      textOf(derived(lane("a", [serve(own)]), { donors }).variant("vllm", "vllm-simple").processes[0]);
    expect(textWith("")).toContain("--disable-hybrid");
    expect(textWith("--no-disable-hybrid-kv-cache-manager")).not.toContain("--disable-hybrid");
  });

  it("drops expandable segments, with which vLLM would not start", () => {
    const env = { PYTORCH_CUDA_ALLOC_CONF: "expandable_segments:True" };
    const [result] = derived(target({ env }), { donors: [offloading(perRank)] }).variant(
      "vllm",
      "vllm-simple",
    ).processes;
    expect(result.env).toEqual({ PYTHONHASHSEED: "42" });
    expect(result.removed).toEqual([{ name: "PYTORCH_CUDA_ALLOC_CONF", reason: expect.stringContaining("refuses") }]);
  });

  it("does not guess at connectors that are not one JSON object", () => {
    const submitted = lane("a", [serve("--kv-transfer-config.kv_connector NixlConnector")]);
    expect(derived(submitted, { donors: [offloading(perRank)] }).reason("vllm-simple")).toContain(
      "not one JSON object",
    );
  });
});

describe("the former tier's packages", () => {
  const MOONCAKE = { kv_connector: "MooncakeConnector", kv_role: "kv_both" };
  const [own, mixed] = ["pip install --no-deps mooncake-transfer-engine==1", "pip install mooncake-cuda13 fastapi"];

  it.each([
    [NIXL, [own], []],
    [NIXL, [mixed], ["pip install fastapi"]],
    [NIXL, [`${mixed} --find-links https://example.com/Mooncake -q`], ["pip install fastapi -q"]],
    [NIXL, [`${own} -i https://example.com/simple`], []],
    [MOONCAKE, [own], [own]],
  ])("with transfer by %j, %j become %j", (connector, install, kept) => {
    const submitted = disaggregated(multi(connector, STORE), { kv: "mooncake", install });
    expect(derived(submitted).variant("dynamo", "none").install).toEqual(kept);
  });
});
