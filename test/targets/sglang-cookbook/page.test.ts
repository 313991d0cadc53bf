import { describe, expect, test } from "vitest";
import { INSTALL_DYNAMO } from "../../../src/launch/routers/dynamo.ts";
import { NEWEST_DIALECT } from "../../../src/targets/sglang-cookbook/dialect.ts";
import { buildPage } from "../../../src/targets/sglang-cookbook/from-page.ts";
import { withRouterTranslated } from "../../../src/targets/sglang-cookbook/router-translation.ts";
import { verify } from "../../../src/targets/sglang-cookbook/verify.ts";
import { aProcess } from "../../support/builders.ts";
import { writeFiles } from "../../support/temp.ts";
import { aBlock, exported, fullPoint, HERON, laneOf, outputWith } from "./fixtures.ts";
import { setUp } from "./set-up.ts";

const PYTHON = "python3 -m sglang_router.launch_router";

describe("the router's translation", () => {
  const router = (...args) => ({ kind: "sgl-router", cmd: "sgl-router", env: {}, args });
  const worker = (role, overrides) => aBlock({ role, args: [["--model-path", "acme/M"]], ...overrides });

  test("merges the addresses, renames and drops flags, and leaves the workers of another policy alone", () => {
    const stored = router(
      ["--pd-disaggregation"],
      ["--prefill", "http://p", "8998"],
      ["--decode", "http://d"],
      ["--retry-max-retries", "2"],
      ["--request-timeout-secs", "9"],
      ["--disable-retries"],
      ["--dp-aware"],
    );
    const [prefill, shown] = withRouterTranslated([worker("prefill"), stored]);
    expect(prefill).toEqual(worker("prefill"));
    expect(shown.args.flat().join(" ")).toBe(
      "--model-id acme/M --no-tokenizer --worker-urls http://p http://d --retry-max-attempts 3 " +
        "--request-timeout-secs 9 --stream-idle-timeout-secs 9 --stale-request-timeout-secs 9 --dp-aware",
    );
  });

  test("routing by cache takes the tokenizer and the template's variables, and makes caching workers publish", () => {
    const args = [
      ["--model-path", "acme/M"],
      ["--served-model-name", "m"],
      ["--dp-size", "2"],
    ];
    const env = { SGLANG_DEFAULT_THINKING: "1", OTHER: "1" };
    const [prefill, decode, shown] = withRouterTranslated([
      worker("prefill", { args, env, local_ranks: [0, 1] }),
      worker("decode"),
      router(["--policy", "consistent_hashing"], ["--worker-urls", "http://a", "http://b"]),
    ]);
    expect(shown.env).toEqual({ SGLANG_DEFAULT_THINKING: "1" });
    expect(shown.args.flat().join(" ")).toBe(
      "--model-id m --tokenizer-path acme/M --worker-urls http://a http://b --policy cache_aware",
    );
    expect(prefill.args.slice(2).flat().join(" ")).toBe(
      "--kv-events-config $KV_EVENTS_CONFIG --dp-size 2 --load-publish-endpoint auto",
    );
    expect(prefill.preamble).toEqual([expect.stringContaining("tcp://*:$((5557 + 4 * LOCAL_WORKER_RANK))")]);
    expect(decode).toEqual(worker("decode"));
  });

  test("a worker keeps its own KV events", () => {
    const own = worker("agg", { args: [["--kv-events-config", "{}"]] });
    expect(withRouterTranslated([own, router(["--policy", "cache_aware"])])[0]).toBe(own);
  });

  test("the export counts what it rewrites, and nothing under a component that does not translate", async () => {
    const output = outputOf((launch) =>
      Object.assign(routerOf(launch) ?? {}, { cmd: PYTHON, args: [["--policy", "cache_aware"]] }),
    );
    const verified = (dialect) => {
      const { deployments, decoded } = exported(output, dialect);
      return verify(deployments, decoded, dialect);
    };
    expect(verified(NEWEST_DIALECT)).toMatchObject({ commandSets: 6, identical: 6, translated: 3 });
    expect(verified(NEWEST_DIALECT).rewrites).toContainEqual({
      change: "the agg worker adds --load-publish-endpoint",
      submitted: 1,
      derived: 2,
    });
    expect(verified({ ...NEWEST_DIALECT, routerKind: "sglang-router" })).toMatchObject({ translated: 0, rewrites: [] });
    expect((await setUp().run(output)).text).toContain("the agg worker adds --load-publish-endpoint");
  });
});

function routerOf({ processes }) {
  return processes.find(({ kind }) => kind === "router");
}

/** One point with all its command sets, each changed by `edit`. */
function outputOf(edit, overrides) {
  const point = fullPoint(4, overrides);
  for (const launch of [point.launch, ...point.variants]) edit(launch);
  return outputWith(laneOf("heron-a", [point]));
}

function cellOf(output, { dialect = NEWEST_DIALECT, ...options } = {}) {
  return buildPage(output.pages[0], output, dialect, options).cookbook.cells[0];
}

describe("what the page says", () => {
  test("it does not call an image one without Dynamo", () => {
    const output = outputOf((launch) => launch.router === "dynamo" && launch.install.push(INSTALL_DYNAMO));
    expect(cellOf(output).install.dynamo).toEqual([expect.stringMatching(/^# if `import dynamo.runtime` fails/)]);
  });

  test("the Python router's image, package and notes show only beside the Python router", () => {
    const output = outputOf((launch) => {
      if (!routerOf(launch)) return;
      Object.assign(routerOf(launch), { cmd: PYTHON, image: "acme/gateway:1" });
      launch.install.push("pip install --upgrade 'sglang-router>=0.3'");
      launch.notes.push({ code: "session-affinity", text: "Send a header.", process: "router" });
    });
    const words = /acme\/gateway|sglang-router>=|Send a header/g;
    expect(JSON.stringify(cellOf(output)).match(words)).toBeNull();
    const old = cellOf(output, { dialect: { ...NEWEST_DIALECT, routerKind: "sglang-router" } });
    expect(JSON.stringify(old).match(words)).toHaveLength(3);
  });

  test("a note on a process is in that process's tab, and is no part of its command", () => {
    const output = outputOf((launch) => {
      if (launch.router !== "dynamo") return;
      launch.processes.unshift(aProcess({ kind: "nginx", cmd: "nginx", args: [["-p", "."]], image: "nginx:1" }));
      launch.notes.push({ code: "kv-events", text: "No KV events.\nrm x", process: "frontend" });
    });
    const { deployments, decoded } = exported(output);
    const [{ setup, points }] = decoded.cells;
    const notesOf = (router) =>
      points[0].launches[router].blocks.flatMap(({ kind, preamble }) => (preamble ? [[kind, ...preamble]] : []));
    expect([setup, notesOf("sglang")]).toEqual([[], []]);
    expect(notesOf("dynamo")).toEqual([
      ["nginx", "## It runs in the image nginx:1."],
      ["dynamo-frontend", "## No KV events. rm x"],
    ]);
    expect(verify(deployments, decoded, NEWEST_DIALECT).deviations).toEqual([]);
  });

  test("a remark of the submitted router, or of the measured tier, says so", () => {
    const output = outputOf((launch) => {
      launch.notes.push({ code: "b", text: "Large.", kv: "hicache" });
      if (launch.router === "sglang") launch.notes.push({ code: "a", text: "Slow." });
    });
    expect(cellOf(output).setup.map(({ reason }) => reason)).toEqual([
      "With HiCache: Large.",
      "Slow. (Only with the sglang router.)",
    ]);
  });

  test("a step shows without its script's probe, and a record is not offered as a command", () => {
    const steps = [
      { command: "patch-it", reason: "Ran.", condition: "sed -n /cut…" },
      { command: "curl …", reason: "Sent.", recordOnly: true },
    ];
    expect(cellOf(outputOf((launch) => launch.setup.push(...steps))).setup).toEqual([
      { command: "patch-it", reason: "Ran." },
      { script: "curl …", reason: "Sent." },
    ]);
  });

  test("a maintainer's reason is no tooltip", () => {
    const unavailable = [{ kv: "mooncake", reason: "commit d918 is missing", audience: "maintainer" }];
    const output = outputWith(laneOf("heron-a", [fullPoint(4, { variants: [], unavailable })]));
    expect(cellOf(output).kv.unavailable.mooncake).toBe("not derived for this deployment");
  });

  test("a forced acceptance length that is not the golden one says so", async () => {
    const { run, files } = setUp();
    await run(
      outputOf(({ notes }) => notes.push({ code: "acceptance-wrong", text: "Overstated.", audience: "maintainer" })),
    );
    expect(files()[HERON]).toContain("Overstated.");
  });

  test("pipeline/targets.yaml drops and rewords notes, the component's own disclosures too", async () => {
    const notes = [
      { code: "model-revision", text: "Dropped." },
      { code: "gpu-count", text: "Internal.", audience: "maintainer" },
      { code: "chat-template", text: "Original." },
    ];
    const { workspace, run, files } = setUp();
    writeFiles(workspace.root, {
      "pipeline/targets.yaml": 'sglang-cookbook:\n  notes: { model-revision: false, chat-template: "Ours: {text}" }\n',
    });
    await run(outputOf((launch) => launch.notes.push(...notes)));
    expect(files()[HERON].match(/Dropped|Internal|Ours: Original|"disclosures": .*/g)).toEqual([
      "Ours: Original",
      '"disclosures": [],',
    ]);
  });
});
