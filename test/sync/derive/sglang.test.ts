import { describe, expect, it } from "vitest";
import { aPoint } from "../../support/builders.ts";
import { derived, flags, kindsOf, laneOf, pipeline, pointOf, processOf, service, textOf, worker } from "./fixtures.ts";

const DYNAMO_ENV = { DYN_REQUEST_PLANE: "tcp", ETCD_ENDPOINTS: "http://$ETCD_IP:2379" };
const plain = (text = "--port 30000 --tp 4", launch = {}) => laneOf("plain", pointOf([worker(text)], launch));
const hicachePoint = (text, { role = "agg", ...launch } = {}) =>
  pointOf([worker(`${text} --enable-hierarchical-cache`, { role })], { kv: "hicache", ...launch });
const hicache = (key, text, options) => laneOf(key, hicachePoint(text, options));

function disaggregated() {
  const dynamo = {
    cmd: "python3 -m dynamo.sglang",
    env: { ...DYNAMO_ENV, NATS_SERVER: "nats://$NATS_IP:4222", A: "1" },
  };
  const prefill = worker(
    "--port $PORT --disaggregation-bootstrap-port $BOOTSTRAP_PORT --request-plane tcp --router-mode kv " +
      "--kv-events-config $KV_EVENTS_CONFIG --tp 2",
    {
      ...dynamo,
      role: "prefill",
      count: 2,
      instances: [0, 1].map((localRank) => ({ localRank, devices: "" })),
      preamble: ["PORT=1", "LOCAL_KV_EVENTS_PORT=2", "KV_EVENTS_CONFIG=3"],
    },
  );
  const decode = worker(
    "--port 30000 --skip-tokenizer-init --dyn-tool-call-parser deepseek_v4 --dyn-reasoning-parser deepseek-v4",
    { ...dynamo, role: "decode" },
  );
  const front = [
    service("etcd"),
    service("nats"),
    service("nginx", { args: [["-c", "nginx.conf"]] }),
    service("frontend"),
  ];
  const rest = {
    files: [{ name: "nginx.conf", content: "" }],
    install: ["pip install ai-dynamo==1.0", "pip install x"],
  };
  return laneOf("disagg", pointOf([...front, prefill, decode], { router: "dynamo", ...rest }));
}

describe("routers", () => {
  it.each([
    ["v0.5.19-cu130", 0],
    ["nightly-dev-20261013-7224fce1", 0],
    ["nightly-dev-20260818-c0b6474b", 1],
  ])("gives the image %s %i lines that install Dynamo", (tag, lines) => {
    const lane = laneOf("agg", aPoint({ image: `lmsysorg/sglang:${tag}` }));
    expect(derived(lane).variant("dynamo", "none").install).toHaveLength(lines);
  });

  it("puts SGLang's router in place of Dynamo", () => {
    const launch = derived(disaggregated()).variant("sglang", "none");
    expect(launch).toMatchObject({ files: [], install: ["pip install x"] });
    expect(launch.processes.map(textOf)).toEqual([
      "python3 -m sglang.launch_server --port $PORT --disaggregation-bootstrap-port $BOOTSTRAP_PORT --tp 2 --skip-server-warmup",
      "python3 -m sglang.launch_server --port 30000 --tool-call-parser deepseekv4 --reasoning-parser deepseek-v4 --skip-server-warmup",
      "python3 -m sglang_router.launch_router --host 0.0.0.0 --port 8000 --policy cache_aware --pd-disaggregation " +
        "--prefill http://$PREFILL_0_HEAD_IP:30000 8998 --prefill http://$PREFILL_1_HEAD_IP:30032 8999 " +
        "--decode http://$DECODE_0_HEAD_IP:30000",
    ]);
    const prefill = processOf(launch, "prefill");
    expect([prefill.env, prefill.preamble]).toEqual([{ A: "1" }, ["PORT=1"]]);
    expect(prefill.removed).toContainEqual({ name: "--router-mode", reason: "only Dynamo reads it" });
  });

  it("puts Dynamo in place of SGLang's router", () => {
    const point = pointOf([worker("--tool-call-parser minimax-m3", { cmd: "sglang serve" }), service("router")]);
    const launch = derived(laneOf("a", point)).variant("dynamo", "none");
    expect(kindsOf(launch)).toEqual(["etcd", "frontend", "agg"]);
    expect(textOf(launch.processes[2])).toBe(
      "python3 -m dynamo.sglang --dyn-tool-call-parser minimax_m3 --request-plane tcp",
    );
    expect(launch.processes[2].env).toEqual(DYNAMO_ENV);
  });

  it.each([
    ["dsv41flash", "auto", "--dyn-reasoning-parser deepseek_v41 --request-plane tcp", []],
    ["heron", "auto", "--request-plane tcp", ["parser"]],
    ["dsv4", "heron2", "--request-plane tcp", ["parser"]],
  ])("on %s translates the parser %s, or says that it cannot", (modelPrefix, name, expected, notes) => {
    const launch = derived({ ...plain(`--reasoning-parser ${name}`), modelPrefix }).variant("dynamo", "none");
    expect(processOf(launch, "agg").args).toEqual(flags(expected));
    expect(launch.notes.map(({ code }) => code)).toEqual(notes);
  });

  it.each([
    ["acme/engine:v0.5.16", 1],
    ["acme/engine:dev", 1],
    ["acme/engine:v0.5.20-cu130", 0],
  ])("installs Dynamo into %s with %i lines", (image, lines) => {
    expect(derived(plain("", { image })).variant("dynamo", "none").install).toHaveLength(lines);
  });

  it("offers no Dynamo on another vendor's hardware, but still the tiers", () => {
    const point = derived({ ...hicache("a", "--tp 4"), vendor: "amd" });
    expect(point.reason("dynamo")).toContain("AMD");
    expect(point.variants.map(({ router, kv }) => [router, kv])).toEqual([["sglang", "none"]]);
  });
});

describe("HiCache", () => {
  const donorOf = (donors, sources) => derived(plain(), { donors, ...sources }).variant("sglang", "hicache")?.donor;

  it("leaves the tier under both routers", () => {
    const point = derived(hicache("a", "--page-size 64 --hicache-size 90"));
    expect(processOf(point.variant("sglang", "none"), "agg").args).toEqual(flags("--page-size 64"));
    expect(processOf(point.variant("dynamo", "none"), "agg").args).toEqual(flags("--page-size 64 --request-plane tcp"));
    expect(point.variant("dynamo", "hicache").donor).toBeUndefined();
  });

  it("takes the donor's flags and companions, and says what memory they need", () => {
    const donors = [hicache("donor", "--tp 2 --page-size 64 --max-running-requests 9 --hicache-size 90")];
    const launch = derived(plain(), { donors }).variant("sglang", "hicache");
    expect(launch.processes[0].args).toEqual(
      flags("--port 30000 --tp 4 --page-size 64 --hicache-size 90 --enable-hierarchical-cache"),
    );
    expect(launch.donor).toMatchObject({
      lane: "donor",
      settings: ["--hicache-size", "--enable-hierarchical-cache", "--page-size"],
    });
    expect(launch.notes).toEqual([
      { code: "host-memory", kv: "hicache", text: expect.stringContaining("90 GB of host memory per GPU") },
    ]);
  });

  it("caches on prefill only, with one page size for both roles", () => {
    const donors = [hicache("donor", "--tp 2 --page-size 64")];
    const launch = derived(disaggregated(), { donors }).variant("dynamo", "hicache");
    expect(textOf(processOf(launch, "prefill"))).toMatch(/--page-size 64 --enable-hierarchical-cache$/);
    expect(textOf(processOf(launch, "decode"))).toMatch(/--page-size 64$/);
  });

  it("keeps the point's own page size", () => {
    const launch = derived(plain("--page-size 16"), { donors: [hicache("d", "--page-size 64")] }).variant(
      "sglang",
      "hicache",
    );
    expect(launch.processes[0].args).toEqual(flags("--page-size 16 --enable-hierarchical-cache"));
  });

  const size = (gb, shape = "--tp 4") => `${shape} --hicache-size ${gb}`;
  it.each([
    ["the same role", hicache("a", size(1), { role: "prefill" }), hicache("b", size(2, "--tp 2"))],
    [
      "the same DP attention",
      hicache("a", size(1, "--tp 4 --dp 4 --enable-dp-attention")),
      hicache("b", size(2, "--tp 2")),
    ],
    ["the same shape", hicache("a", size(1, "--tp 2")), hicache("b", size(2))],
    ["the most points", hicache("a", size(1)), laneOf("b", [hicachePoint(size(2)), hicachePoint(size(2))])],
    ["the first key", hicache("c", size(1)), hicache("b", size(2))],
    ["a measured point", hicache("a", size(1), { status: "in-progress" }), hicache("b", size(2, "--tp 2"))],
  ])("prefers %s, in any order", (_, other, preferred) => {
    expect(donorOf([other, preferred]).lane).toBe("b");
    expect(donorOf([preferred, other]).lane).toBe("b");
  });

  it("turns to main's version of a lane last", () => {
    const lastResort = [hicache("a", size(1))];
    expect(donorOf([hicache("b", size(2, "--tp 2"))], { lastResort }).lane).toBe("b");
    expect(donorOf([], { lastResort })).toMatchObject({ lane: "a", lastResort: true });
  });

  const lacking = (flag) => ({ images: [{ image: "acme/engine:v9.0.0", flags: { [flag]: false } }] });
  it.each([
    ["other hardware", { donors: [{ ...hicache("a", size(1)), hardware: "h200" }] }, "No point of this model"],
    ["another model", { donors: [{ ...hicache("a", size(1)), modelPrefix: "crane" }] }, "No point of this model"],
    ["a ratio from a smaller worker", { donors: [hicache("a", "--tp 2 --hicache-ratio 6")] }, "6 times its GPU cache"],
    [
      "a flag that the image lacks",
      { donors: [hicache("a", size(1))], ...lacking("--hicache-size") },
      "no --hicache-size",
    ],
  ])("is unavailable with %s", (_, sources, reason) => {
    const point = derived(plain(), sources);
    expect(point.reason("hicache")).toContain(reason);
    expect(point.variants.map(({ kv }) => kv)).toEqual(["none"]);
  });

  it("is unavailable without the radix cache", () => {
    const point = derived(plain("--disable-radix-cache"), { donors: [hicache("a", size(1))] });
    expect(point.reason("hicache")).toContain("--disable-radix-cache");
  });
});

describe("Mooncake", () => {
  const key = pipeline.tiers.engines.sglang.tiers.mooncake.donor;
  const [LINKER, CONFIG] = ["--enable-unified-cache-external-linker", "--hicache-storage-backend-extra-config"];
  const master = { MOONCAKE_MASTER: "$MOONCAKE_MASTER_IP:8700" };
  const env = { ...master, MOONCAKE_GLOBAL_SEGMENT_SIZE: "10gb", MOONCAKE_PROTOCOL: "rdma", SGLANG_OTHER: "1" };
  const cmd = "python3 -m dynamo.sglang";
  const processes = [
    service("mooncake-master", { env: { NATS_SERVER: "nats://$NATS_IP:4222" } }),
    service("mooncake-store"),
    worker(`--page-size 256 ${LINKER} ${CONFIG} {}`, { role: "prefill", cmd, env }),
    worker("", { role: "decode", cmd, env: master }),
  ];
  const point = pointOf(processes, { router: "dynamo", kv: "mooncake", image: "acme/engine:donor" });
  const donors = [laneOf(key, point, { modelPrefix: "crane", hardware: "gb200" })];

  it("lends the master and the linker to any model, without the stores", () => {
    const launch = derived(hicache("a", "--hicache-size 9"), { donors }).variant("dynamo", "mooncake");
    expect(kindsOf(launch)).toEqual(["etcd", "frontend", "mooncake-master", "agg"]);
    expect(processOf(launch, "mooncake-master").env).toEqual({});
    expect(processOf(launch, "agg").args).toEqual(flags(`--request-plane tcp ${LINKER} ${CONFIG} {}`));
    expect(processOf(launch, "agg").env).toEqual({ ...DYNAMO_ENV, ...env, SGLANG_OTHER: undefined });
  });

  it("gives decode only the master's address", () => {
    const decode = processOf(derived(disaggregated(), { donors }).variant("sglang", "mooncake"), "decode");
    expect(decode.env).toEqual({ A: "1", ...master });
    expect(textOf(decode)).not.toContain("linker");
  });

  it("leaves the tier with its processes and variables", () => {
    const launch = derived(donors[0]).variant("dynamo", "none");
    expect(kindsOf(launch)).toEqual(["prefill", "decode"]);
    expect(launch.processes[0].env).toEqual({ MOONCAKE_PROTOCOL: "rdma", SGLANG_OTHER: "1" });
  });

  it.each([
    ["v0.5.22-cu130", undefined, undefined],
    ["nightly-dev-20260908-abc", undefined, undefined],
    ["donor", undefined, undefined],
    ["dev", { [LINKER]: true }, undefined],
    ["v0.5.19", undefined, /needs a newer image: v0.5.20/],
    [`nightly-dev-cu13-20260901-abc@sha256:${"20991231".repeat(8)}`, undefined, /needs a newer image/],
    ["dev", undefined, /not known/],
    ["nightly-a20991231b", undefined, /not known/],
    ["v0.5.22", { [LINKER]: false }, /has no --enable-unified/],
  ])("with the image %s and the flags %j", (tag, known, reason) => {
    const image = `acme/engine:${tag}`;
    const result = derived(plain("", { image }), { donors, images: [{ image, flags: known }] });
    expect(result.reason("mooncake")).toEqual(reason && expect.stringMatching(reason));
    expect(Boolean(result.variant("sglang", "mooncake"))).toBe(!reason);
  });

  it("spells a renamed flag as the image does", () => {
    const renamed = "--unified-cache-external-linker-config";
    const images = [{ image: "acme/engine:v9.0.0", flags: { [renamed]: true, [CONFIG]: true } }];
    const launch = derived(plain(""), { donors, images }).variant("sglang", "mooncake");
    expect(processOf(launch, "agg").args).toEqual(flags(`${LINKER} ${renamed} {}`));
  });

  it("means a missing donor's reason for maintainers, and a misfit's for readers", () => {
    const audienceOf = (...input) => derived(...input).unavailable.find(({ kv }) => kv === "mooncake").audience;
    expect([audienceOf(plain()), audienceOf({ ...plain(), vendor: "amd" }, { donors })]).toEqual([
      "maintainer",
      undefined,
    ]);
  });

  it("says why the donor is missing, or does not suit", () => {
    expect(derived(plain(), { missingDonors: [{ lane: key, reason: "its commit is gone" }] }).reason("mooncake")).toBe(
      `The donor ${key} could not be read: its commit is gone.`,
    );
    expect(derived({ ...plain(), vendor: "amd" }, { donors }).reason("mooncake")).toContain("another vendor");
  });
});

it("takes a cache server that ran as a generic service away with its tier", () => {
  const processes = [
    service("service", { cmd: "/opt/umbp_standalone_server" }),
    service("service", { cmd: "watchdog" }),
    worker("--enable-unified-cache-external-linker", { env: { UMBP_STANDALONE_ADDRESS: "a", OTHER: "1" } }),
  ];
  const launch = derived(laneOf("pool", pointOf(processes, { kv: "mori" }))).variant("sglang", "none");
  expect(launch.processes.map(({ cmd }) => cmd)).toEqual(["watchdog", processes[2].cmd]);
  expect(processOf(launch, "agg")).toMatchObject({ args: [], env: { OTHER: "1" } });
  expect(processOf(launch, "agg").env).not.toHaveProperty("UMBP_STANDALONE_ADDRESS");
});

it("does not borrow a HiCache that only stages for a storage backend", () => {
  const donors = [hicache("staged", "--tp 4 --hicache-size 8 --hicache-storage-backend mooncake")];
  expect(derived(plain(), { donors }).reason("hicache")).toContain("standalone stores");
});

it("leaves Dynamo's load thresholds off SGLang's own server", () => {
  const dynamo = worker("--port 30000 --active-prefill-tokens-threshold-frac None", {
    cmd: "python3 -m dynamo.sglang",
  });
  const launch = derived(laneOf("busy", pointOf([dynamo], { router: "dynamo" }))).variant("sglang", "none");
  expect(processOf(launch, "agg").args).toEqual(flags("--port 30000"));
});

it("leaves its input as it was, and engines without variants alone", () => {
  const [lane, donors] = [disaggregated(), [hicache("donor", "--tp 2 --page-size 64")]];
  const before = structuredClone([lane, donors]);
  expect(derived(lane, { donors }).variants).toHaveLength(3);
  expect([lane, donors]).toEqual(before);
  expect(derived({ ...plain(), engine: "atom" })).toMatchObject({ variants: [], unavailable: [] });
});
