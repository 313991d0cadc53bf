import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { withPin } from "../../src/lanes/pin.ts";
import { lintPull } from "../../src/lint/lint.ts";
import {
  DRAFTS,
  entry,
  KEY,
  LOG,
  laneFiles,
  lintOf,
  MASTER,
  pipeline,
  RECIPE,
  RECIPES,
  ROOT,
  repoWith,
} from "./support.ts";

const MTP = { "spec-decoding": "mtp" };
const HICACHE = { "enable-hierarchical-cache": true };
const offload = (name) => ({ "kv-offloading": "dram", "kv-offload-backend": { name } });
const forcing = (length) => ({ old: true, row: MTP, args: DRAFTS, env: { SGLANG_SIMULATE_ACC_LEN: length } });
const dynamo = (label, source) => ({
  key: { framework: "dynamo-sglang", router: { name: "dynamo-router", version: label } },
  recipe: { frontend: { type: "dynamo", enable_multiple_frontends: false }, dynamo: { source } },
});
const client = (benchmark, lane) => ({ old: true, fixed: true, recipe: { benchmark }, ...lane });
const setup = (text, files) => ({
  recipe: { setup_script: "prepare.sh" },
  files: { [`${RECIPES}/configs/prepare.sh`]: `#!/bin/bash\n${text}\n`, ...files },
});
const vendorEngine = { main: null, key: { framework: "other" } };
const OPEN_KEY = { open: parse(laneFiles()[MASTER])[KEY] };
const APPEND = entry({ extra: "  append-only: true\n" });
const BUMP = { key: { image: "lmsysorg/sglang:v0.5.23" } };
const PROHIBITED = "SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE";
const CONFIGS = `${RECIPES}/configs`;
const BINDER = { [`${ROOT}/infx/srt_slurm/workload.py`]: "def check_fragment():\n    pass\n" };
const OWN_IMAGE = { model: { container: "lmsysorg/sglang:v0.5.22" } };
const KV_TYPES = (draft) => ({ ...DRAFTS, "kv-cache-dtype": "fp8_e4m3", "speculative-draft-kv-cache-dtype": draft });
const RUNNERS = `${ROOT}/configs/runners.yaml`;

// Each row: the code, the change, the message, and the file and the text of the line that the finding names.
const FAULTS = [
  [
    "kv-label",
    { args: HICACHE, row: { "kv-offloading": "none" } },
    /none.*right: dram, hicache/,
    MASTER,
    "kv-offloading",
  ],
  ["kv-label", { row: offload("hicache") }, /with hicache.*right: none/, MASTER, "kv-offloading"],
  ["kv-label", { row: offload("lmcache"), args: HICACHE }, /with lmcache.*dram, hicache/, MASTER, "kv-offloading"],
  ["kv-label", { row: offload("mooncake"), args: HICACHE }, /with mooncake.*dram, hicache/, MASTER, "kv-offloading"],
  ["gpu-count", { worker: { "gpus-per-worker": 2 } }, /gpus-per-worker is 2.*right: 4/, MASTER, "conc-list"],
  ["gpu-count", { worker: { pp: 2 } }, /counts 8 GPUs.*takes 4.*2 times too low/, MASTER, "conc-list"],
  ["acceptance-wrong", forcing("3.5"), /of 3\.5.*is 2\.87.*overstated/, RECIPE, "ACC_LEN"],
  ["acceptance-missing", { old: true, row: MTP, args: DRAFTS }, /golden 2\.87/, RECIPE, "speculative-algorithm"],
  [
    "acceptance-pinned",
    { row: MTP, args: DRAFTS, worker: { "additional-settings": ["SYNTHETIC_ACCEPTANCE_LENGTH=3.5"] } },
    /pins.*3\.5.*2\.87/,
    MASTER,
    "LENGTH=3.5",
  ],
  ["acceptance-forced", { ...forcing("2.87"), fixed: true }, /fixed-sequence.*2\.87/, RECIPE, "ACC_LEN"],
  ["speculation-label", { args: DRAFTS, fixed: true }, /is none.*MTP/, MASTER, "conc-list"],
  ["chat-template", client({ use_chat_template: false }, { row: MTP, args: DRAFTS }), /raw/, RECIPE, "use_chat"],
  ["draft-precision", { env: { [PROHIBITED]: "1" } }, /is 1, which is prohibited/, RECIPE, PROHIBITED],
  [
    "image-mismatch",
    { recipe: { model: { container: "lmsysorg/e:2" } } },
    /lmsysorg\/e:2.*v0\.5\.22/,
    RECIPE,
    "container",
  ],
  ["image-not-upstream", { key: { image: "acme/fork:1" } }, /acme\/fork:1.*lmsysorg/, MASTER, "image"],
  ["component-version", dynamo("1.5.0", { wheel: "1.6.0" }), /1\.5\.0.*installs 1\.6\.0/, MASTER, "router"],
  ["concurrency-list", client({ concurrencies: "4x16" }), /4, 8.*4, 16/, MASTER, "conc-list"],
  ["patch-waiver", setup("git apply /configs/fast.diff"), /prepare\.sh applies a patch/, "prepare.sh", "git apply"],
  ["patch-waiver", setup("sed -i s/8/16/ /sgl-workspace/a.py"), /no waiver/, "prepare.sh", "sed"],
  ["patch-waiver", setup("pip install git+https://example.com/me/sglang.git"), /no waiver/, "prepare.sh", "pip"],
  ["engine-order", vendorEngine, /runs other.*heron on b300/, MASTER, "framework"],
  ["duplicate-key", { files: { [RUNNERS]: "labels:\n  a: [x]\n  a: [y]\n" } }, /labels\.a.*2 and 3/, RUNNERS, "[y]"],
  ["duplicate-key", { files: { [RUNNERS]: "a: 1\na: 2\n" } }, /keeps the last: 2, not 1/, RUNNERS, "2"],
  ["fragment-field", { recipe: OWN_IMAGE, files: BINDER }, /model\.container to lmsysorg/, RECIPE, "container"],
  ["stream-interval", { args: { "stream-interval": 100 } }, /100 tokens.*at most 60/, RECIPE, "stream-interval"],
  [
    "image-not-upstream",
    {
      recipe: {
        roles: {
          agg: { nodes: 1, container: "acme/fork:2", args: { "tensor-parallel-size": 4 }, workers: 1, gpus: 4 },
        },
      },
    },
    /acme\/fork:2/,
    RECIPE,
    "acme/fork:2",
  ],
  [
    "patch-waiver",
    setup('bash "$(dirname "$0")/inner.sh"', {
      [`${CONFIGS}/inner.sh`]: "python3 /configs/edit.py\n",
      [`${CONFIGS}/edit.py`]: "import sglang\nopen(sglang.__file__, 'w').write('')\n",
    }),
    /edit\.py edits installed files/,
    "edit.py",
    "write",
  ],
  ["patch-waiver", setup("$pip_install /wheels/sglang-1.whl"), /another build of sglang/, "prepare.sh", "pip"],
  [
    "patch-waiver",
    setup("git apply x", { [`${ROOT}/docs/waiver/pending.md`]: "prepare.sh" }),
    /no waiver/,
    "prepare.sh",
    "git",
  ],
  [
    "patch-waiver",
    { recipe: { extra_mount: ["/data/fork:/sgl-workspace/sglang"] } },
    /mounts files over/,
    RECIPE,
    "/data/fork",
  ],
  ["append-only", { main: setup("echo 1"), ...setup("echo 2"), log: APPEND }, /prepare\.sh is blob/, MASTER, KEY],
  [
    "changelog-entry",
    { log: entry({ extra: "  append-only: true\n  all-evals: true\n" }) },
    /combined/,
    LOG,
    "append-only",
  ],
  ["changelog-entry", { log: entry({ pr: 8 }) }, /pull\/8/, LOG, "pr-link"],
  ["changelog-separator", { log: `\n${entry()}` }, /has 2 empty lines.*right: one/, LOG, "config-keys"],
  [
    "changelog-missing",
    { ...BUMP, log: entry({ extra: "  scenario-type: [fixed-seq-len]\n" }) },
    /agentic-coding/,
    MASTER,
    KEY,
  ],
  ["lane-invalid", { worker: { tp: "four" } }, /tp: .*number/, MASTER, KEY],
  ["recipe-unresolved", { files: { [RECIPE]: "schema: 2\nroles: a: b\nengine: sglang\n" } }, /as YAML/, RECIPE, "a: b"],
  ["file-unreadable", { files: { [MASTER]: "a: 1\nb: c: d\n" } }, /as YAML/, MASTER, "c: d"],
  ["append-only", { ...BUMP, log: APPEND }, /v0\.5\.23.*right: .*v0\.5\.22/, MASTER, "image"],
  ["append-only", { row: { "conc-list": [4, 16] }, log: APPEND }, /removes.*concurrency 8\./, MASTER, KEY],
  ["append-only", { args: { "page-size": 64 }, log: APPEND }, /4, 8.*--page-size is 64 \(right: unset\)/, MASTER, KEY],
  ["append-only", { main: null, log: APPEND }, /is new/, MASTER, KEY],
  ["changelog-text", { ...BUMP, log: entry({ text: "Use lmsysorg/sglang:v0.5.24." }) }, /24.*right: .*23/, LOG, "Use"],
  [
    "changelog-text",
    { ...BUMP, log: entry({ text: "Bump SGLang from v0.5.20 to v0.5.23" }) },
    /v0\.5\.20/,
    LOG,
    "Bump",
  ],
  ["recipe-unresolved", { row: { "srt-recipe": "agg.yaml:override_x" } }, /no override_x/, MASTER, "srt-recipe:"],
];

const SOUND = [
  ["a store behind HiCache", { row: offload("mooncake"), args: { ...HICACHE, "hicache-storage-backend": "mooncake" } }],
  ["a labelled offload", { row: offload("hicache"), args: HICACHE }],
  ["a backend that the pipeline does not list", { row: offload("novel") }],
  ["gpus-per-worker, which counts in place of the sizes", { worker: { pp: 2, "gpus-per-worker": 4 } }],
  ["the golden length, written out", forcing("2.87")],
  ["the golden length, injected", { row: MTP, args: DRAFTS }],
  ["real acceptance on fixed sequences", client({ use_chat_template: true }, { row: MTP, args: DRAFTS })],
  ["a bound field, where the binder does not refuse it", { recipe: OWN_IMAGE }],
  ["a fragment without bound fields", { recipe: { identity: { model: {} } }, files: BINDER }],
  ["the longest stream interval", { args: { "stream-interval": 60 } }],
  ["a long stream interval on fixed sequences", { fixed: true, args: { "stream-interval": 100 } }],
  [
    "a called script that only installs",
    setup("bash /configs/inner.sh", { [`${CONFIGS}/inner.sh`]: "pip install x==1\n" }),
  ],
  [
    "a setup that sources the harness's library",
    setup("source /infmax-workspace/benchmarks/benchmark_lib.sh", {
      [`${ROOT}/benchmarks/benchmark_lib.sh`]: "fix_client() { git apply x; }\n",
    }),
  ],
  ["a mount of data", { recipe: { extra_mount: ["/data:/data"] } }],
  [
    "a patch that a waiver of main's names",
    { ...setup("git apply x"), main: { files: { [`${ROOT}/docs/waiver/3.md`]: "prepare.sh" } } },
  ],
  ["a label without drafting", { row: MTP }],
  ["raw prompts without drafting", client({ use_chat_template: false })],
  ["a prohibited variable that is off", { env: { [PROHIBITED]: "0" } }],
  [
    "the key's image, spelled otherwise",
    { old: true, recipe: { model: { container: "docker.io/lmsysorg/sglang:v0.5.22" } } },
  ],
  ["a cluster's alias for the image", { old: true, recipe: { model: { container: "dynamo-sglang" } } }],
  ["a vendor's image on new hardware", { key: { image: "acme/fork:1", runner: "cluster:x900-lab" } }],
  ["the router's own version", dynamo("1.6.0", { wheel: "1.6.0" })],
  ["a release label on a commit", dynamo("1.6.0", { rev: "abcdef1234" })],
  ["the same concurrencies in another order", client({ concurrencies: [8, 4] })],
  ["a patch with its waiver", setup("git apply x.diff", { [`${ROOT}/docs/waiver/7.md`]: "Why.\n" })],
  [
    "a setup that edits only the model",
    setup("# git apply\nsed -i s/a/b/ /models/config.json\npip install -e /aiperf"),
  ],
  [
    "a vendor's engine beside an open one",
    { ...vendorEngine, before: OPEN_KEY, main: { before: OPEN_KEY, key: { framework: "other" } } },
  ],
  ["one key in two maps", { files: { [RUNNERS]: "labels:\n  a: [x]\nclusters:\n  a: {}\n" } }],
  ["an appended concurrency", { row: { "conc-list": [4, 8, 16] }, log: APPEND }],
  [
    "the images before and after",
    { ...BUMP, log: entry({ text: "Bump SGLang from v0.5.22 to lmsysorg/sglang:v0.5.23" }) },
  ],
  [
    "another key's image beside its own",
    {
      ...{ main: null, before: { sibling: { image: "lmsysorg/sglang:v0.5.9" } } },
      log: entry({ text: "Unlike the sibling's lmsysorg/sglang:v0.5.9, use v0.5.22" }),
    },
  ],
  ["the version of something else", { log: entry({ text: "Works around a fault of NCCL 2.27.3" }) }],
];

describe("lint's rules", () => {
  it.each(FAULTS)("finds %s (%#)", async (code, change, message, file, text) => {
    const { findings } = await lintOf(change, { review: { since: {} } });
    expect(findings).toMatchObject([{ code, message: expect.stringMatching(message) }]);
    const [finding] = findings;
    expect(finding.file.endsWith(file)).toBe(true);
    expect(finding.message.startsWith(`${finding.file}:${finding.line}: `)).toBe(true);
    const files = { ...laneFiles(change), [LOG]: `${entry({ pr: 1 })}\n${change.log}` };
    expect(files[finding.file].split("\n")[finding.line - 1]).toContain(text);
  });

  it.each(SOUND)("accepts %s", async (_, change) => {
    const { findings, existing, lanes } = await lintOf(change, { review: { since: {} } });
    expect({ findings, existing, lanes }).toEqual({ findings: [], existing: [], lanes: [KEY] });
  });

  it("accepts a new key of a vendor's engine once an open one exists, and names that", async () => {
    const { checklist } = await lintOf({ ...vendorEngine, before: OPEN_KEY });
    const item = checklist.find((each) => each.item.includes("before other engines"));
    expect(item).toMatchObject({ status: "passed", evidence: [expect.stringContaining("open serves")] });
  });

  it("refuses to mix append-only entries with others", async () => {
    const { findings } = await lintOf({ log: `${APPEND}\n${entry()}` });
    expect(findings).toMatchObject([{ code: "append-only", file: LOG, line: 14 }]);
  });

  it("applies no rule before its day", async () => {
    const review = {
      since: { "image-not-upstream": "2030-01-01" },
      prohibitedVariables: { [PROHIBITED]: { since: "2030-01-01", reason: "later" } },
    };
    const { findings } = await lintOf({ key: { image: "acme/fork:1" }, env: { [PROHIBITED]: "1" } }, { review });
    expect(findings).toEqual([]);
  });

  it("shows main's faults apart, also where the row gains a concurrency", async () => {
    const lint = await lintOf({ main: { args: HICACHE }, args: HICACHE, row: { "conc-list": [4, 8, 16] } });
    expect(lint).toMatchObject({ findings: [], existing: [{ code: "kv-label", lane: KEY }] });
  });

  it("finds a second patch in a script that main already patches", async () => {
    const lint = await lintOf({ main: setup("git apply a"), ...setup("git apply a\ngit apply b") });
    expect(lint).toMatchObject({ findings: [{ code: "patch-waiver", line: 3 }], existing: [{ line: 2 }] });
  });

  it("accepts a draft's KV cache of the target's type", async () => {
    expect(await lintOf({ row: MTP, args: KV_TYPES("fp8_e4m3") })).toMatchObject({ findings: [], unchecked: [] });
  });

  it("passes no launch that only a wildcard names", async () => {
    const { unchecked, checklist } = await lintOf({ log: entry().replace(KEY, "heron-*") });
    expect(unchecked).toMatchObject([{ subject: "heron-*", reason: expect.stringContaining("1 key") }]);
    expect(checklist.find(({ item }) => item.includes("not patched")).status).toBe("person");
    expect((await lintOf({ ...BUMP, log: entry().replace(KEY, "heron-*") })).unchecked).toEqual([]);
  });

  it("does not blame a pull request for what main did after --ref", async () => {
    const repo = repoWith();
    const ref = repo.git("rev-parse", "main");
    repo.pull(8, { "README.md": "" }, { parent: repo.commit(laneFiles({ args: HICACHE })) });
    const lint = await withPin({ repo: repo.dir, ref }, pipeline, (upstream) => lintPull(upstream, pipeline, 8));
    expect(lint).toMatchObject({ findings: [], lanes: [] });
  });

  it.each([
    ["a launcher setting that is not modelled", { recipe: { novel_setting: 1 } }, undefined],
    [
      "a draft length without a golden value",
      { row: MTP, args: { ...DRAFTS, "speculative-num-steps": 9 } },
      "acceptance-missing",
    ],
    ["a draft's KV cache of another type", { row: MTP, args: KV_TYPES("fp4_e2m1") }, "draft-precision"],
    ["a backend that the pipeline does not list", { row: offload("novel") }, "kv-label"],
    ["a setup script that git does not have", { recipe: { setup_script: "elsewhere.sh" } }, "patch-waiver"],
    [
      "a draft's quantization",
      { row: MTP, args: { ...DRAFTS, "speculative-draft-model-quantization": "fp8" } },
      "draft-precision",
    ],
  ])("cannot check %s, and finds nothing", async (_, change, code) => {
    const { findings, unchecked } = await lintOf(change);
    expect(findings).toEqual([]);
    expect(unchecked.map((each) => [each.subject, each.code])).toEqual([[KEY, code]]);
  });
});
