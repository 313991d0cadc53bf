import { describe, expect, it } from "vitest";
import { clientSettings } from "../../src/launch/replay/settings.ts";
import { readReplay } from "../../src/launch/replay.ts";
import { memoryTree } from "../support/memory-tree.ts";

const LIBRARY = `AIPERF_GAP="\${AIPERF_GAP:-30}"
resolve_trace_source() {
  case "$MODEL_PREFIX" in
    heron*|egret) corpus=long ;;
    *)
      corpus=short
      ;;
  esac
  TRACE_SOURCE_FLAG="--public-dataset \${WEKA_LOADER_OVERRIDE:-$corpus}"
}
build_replay_cmd() {
  export AIPERF_DATASET_PATIENCE=9
  REPLAY_CMD="$AIPERF_CLI profile --scenario birds --url http://localhost:$PORT --concurrency $CONC"
  # The row decides how long.
  REPLAY_CMD+=" --seconds $DURATION --gap $AIPERF_GAP"
  if [[ "$FRAMEWORK" == dynamo-* \\
        && "\${AIPERF_STICKY:-1}" != "0" ]]; then
    REPLAY_CMD+=" --sticky"
  fi
  if [ -n "$AIPERF_SCRAPE" ]; then
    for each in $AIPERF_SCRAPE; do
      REPLAY_CMD+=" $each"
    done
  fi
  REPLAY_CMD+=" $TRACE_SOURCE_FLAG"
}
`;

const MODULE = `def build(env):
        return Config(
            tokenizer=values["MODEL"],
            concurrency=number(
                "CONC", values["CONC"]
            ),
            # Only some recipes ask for it.
            patience=inputs.optional("AIPERF_PATIENCE", env),
            templated=env.get("AIPERF_TEMPLATED") == "true",
        )

def replay_argv(cfg, cli):
    """Its words."""
    argv = [str(cli), "profile", "--scenario", "birds", "--url", cfg.url]
    argv += ["--concurrency", str(cfg.concurrency), "--seconds", str(cfg.duration)]
    if cfg.patience is not None:
        argv += ["--patience", cfg.patience]
    if cfg.templated:
        argv.append("--templated")
    argv += [
        "--tokenizer", cfg.tokenizer,
        "--public-dataset", cfg.loader,
    ]
    return argv
`;

const TRACES = 'UNCAPPED = "long"\nCAPPED = "short"\nUNCAPPED_FAMILIES = ("egret", "heron")\n';

function replayOf(files, client = {}, lane = {}) {
  const config = {
    modelPrefix: "heron2",
    framework: "sglang",
    checkpoint: "acme/Heron",
    rows: [{ index: 0, settings: {} }],
  };
  const tree = memoryTree({ "configs/nvidia-master.yaml": "", ...files });
  return readReplay(tree, { ...config, ...lane }, { row: 0, source: { kind: "recipe" }, client });
}

const flagsOf = async (...given) => (await replayOf(...given))?.args.flat().join(" ");

describe("a client that shell functions build", () => {
  const files = { "benchmarks/benchmark_lib.sh": LIBRARY };

  it.each([
    [{}, {}, "--seconds 3600 --gap 30 --public-dataset long"],
    [
      {},
      { modelPrefix: "wren", rows: [{ index: 0, duration: 60, settings: {} }] },
      "--seconds 60 --gap 30 --public-dataset short",
    ],
    [{ WEKA_LOADER_OVERRIDE: "own", AIPERF_GAP: "5" }, {}, "--seconds 3600 --gap 5 --public-dataset own"],
    [{}, { framework: "dynamo-vllm" }, "--seconds 3600 --gap 30 --sticky --public-dataset long"],
    [{ AIPERF_STICKY: "0" }, { framework: "dynamo-vllm" }, "--seconds 3600 --gap 30 --public-dataset long"],
    [{ REPLAY_CMD: "benchmark_starts --more" }, {}, "--seconds 3600 --gap 30 --public-dataset long --more"],
  ])("follows %j and %j", async (client, lane, flags) => {
    expect(await flagsOf(files, client, lane)).toBe(`--scenario birds ${flags}`);
  });

  it("keeps the variables that the client reads, and no folder of the cluster", async () => {
    const client = clientSettings(Object.entries({ AIPERF_HTTP_HEADER: true, AIPERF_DATASET_CACHE_DIR: "/mnt" }));
    expect((await replayOf(files, client)).env).toEqual({ AIPERF_DATASET_PATIENCE: "9", AIPERF_HTTP_HEADER: "true" });
  });

  it.each([
    ["nested fallbacks", ["$DURATION", `\${AIPERF_SHORT:-\${DURATION:-}}`]],
    ["a constant", [`"\${AIPERF_GAP:-30}"`, "30"]],
    ["a condition on two lines", ["\\\n        &&", "&&\n"]],
    [
      "a check of an input",
      ["  # The row", `  if ! [[ $DURATION =~ ^[0-9]+$ ]]; then\n echo no >&2\n return 1\n fi\n#`],
    ],
  ])("reads %s", async (_, [from, to]) => {
    expect(LIBRARY).toContain(from);
    expect(await flagsOf({ "benchmarks/benchmark_lib.sh": LIBRARY.replace(from, () => to) })).toBe(
      "--scenario birds --seconds 3600 --gap 30 --public-dataset long",
    );
  });

  it.each([
    ["an assignment after a test", LIBRARY.replace("# The row", '[ -n "$CONC" ] && DURATION=5 #'), {}],
    ["an expansion that cuts", LIBRARY.replace("$DURATION", `\${DURATION%0}`), {}],
    ["a loop", LIBRARY, { AIPERF_SCRAPE: "a" }],
    ["a command's output", LIBRARY.replace("$DURATION", "$(date)"), {}],
    ["an unknown variable", LIBRARY.replace("$DURATION", "$OTHER"), {}],
    ["no such function", "", {}],
  ])("gives none rather than guess at %s", async (_, library, client) => {
    expect(await replayOf({ "benchmarks/benchmark_lib.sh": library }, client)).toBeUndefined();
  });
});

describe("a client that Python builds", () => {
  const files = (module) => ({ "infx/bench/agentic/replay.py": module, "infx/bench/agentic/traces.py": TRACES });

  it.each([
    [{}, {}, "--tokenizer acme/Heron --public-dataset long"],
    [{ AIPERF_TEMPLATED: "false" }, { modelPrefix: "wren" }, "--tokenizer acme/Heron --public-dataset short"],
    [
      { AIPERF_PATIENCE: "7", AIPERF_TEMPLATED: "true" },
      {},
      "--patience 7 --templated --tokenizer acme/Heron --public-dataset long",
    ],
  ])("follows %j and %j", async (client, lane, flags) => {
    expect(await flagsOf(files(MODULE), client, lane)).toBe(`--scenario birds --seconds 3600 ${flags}`);
  });

  it.each([
    ["if cfg.templated:", "if not cfg.templated:"],
    ['"AIPERF_PATIENCE", env)', '"AIPERF_PATIENCE", env) or "5"'],
  ])("gives none where %s becomes %s", async (from, to) => {
    expect(await replayOf(files(MODULE.replace(from, to)))).toBeUndefined();
  });
});
