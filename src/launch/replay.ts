// The command of the client that measured a point. It is no part of the launch, so a change to it changes no lane.
import { withoutFlags } from "../model/args.ts";
import { canonicalJson, compareText, remember } from "../model/collections.ts";
import type { Replay } from "../model/page.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import { commandText } from "../model/shell-quote.ts";
import type { LaneConfig, RawPoint, Tree } from "../model/upstream.ts";
import { layoutOf } from "../upstream/layout.ts";
import { splitCommandLine } from "./recipe/arguments.ts";
import { readRuntimeSettings } from "./recipe/job-env.ts";
import { bashClientWords, unreadable } from "./replay/bash-client.ts";
import { pythonClientWords } from "./replay/python-client.ts";
import { clientSettings } from "./replay/settings.ts";
import { UNKNOWN } from "./script/shell/probes.ts";

type MeasuredPoint = Pick<RawPoint, "row" | "source" | "client">;

/** What upstream's matrix gives a row that states none. */
const DURATION = 3600;

/** The reader's server has its own address and name, and no metrics to scrape. */
const OWN_FLAGS = ["--url", "--model", "--concurrency", "--server-metrics"];

/** AIPerf reads these itself. The other variables only steer upstream's wrapper. */
const READ_BY_CLIENT = /^AIPERF_(HTTP|DATASET|SERVICE)_/;

const FILES = {
  library: "benchmarks/benchmark_lib.sh",
  wrapper: "benchmarks/srt_agentic.sh",
  replay: "infx/bench/agentic/replay.py",
  traces: "infx/bench/agentic/traces.py",
  requirements: "infx/bench/agentic/requirements.txt",
  runtime: "benchmarks/runtime_settings.sh",
};

const replays = new Map<string, Promise<Replay | undefined>>();

/** Undefined where the client cannot be read, which costs the point nothing else. */
export async function readReplay(tree: Tree, lane: LaneConfig, point: MeasuredPoint): Promise<Replay | undefined> {
  const { root } = layoutOf(tree);
  const row = lane.rows.find(({ index }) => index === point.row);
  const given = {
    MODEL_PREFIX: lane.modelPrefix,
    FRAMEWORK: lane.framework,
    DURATION: String(row?.duration ?? DURATION),
    ...clientSettings(Object.entries(row?.settings ?? {})),
    ...point.client,
    MODEL: lane.checkpoint,
  };
  const blobs = Object.values(FILES).map((path) => tree.blobId(root + path) ?? "");
  const key = canonicalJson([root, blobs, given, point.source.kind]);
  return remember(replays, key, async () => valueIfOk(await attempt(() => replayOf(tree, given, point.source.kind))));
}

async function replayOf(tree: Tree, given: Record<string, string>, kind: RawPoint["source"]["kind"]): Promise<Replay> {
  const { root } = layoutOf(tree);
  const has = (path: string): boolean => tree.blobId(root + path) !== undefined;
  const read = async (path: string): Promise<string> => (has(path) ? tree.read(root + path) : "");
  const runtime = clientSettings(Object.entries(await readRuntimeSettings(tree)));
  const variables = new Map(Object.entries({ ...runtime, ...given, CONC: "1", PORT: "0" }));
  const line = has(FILES.replay)
    ? pythonClientWords(await read(FILES.replay), await read(FILES.traces), variables)
    : bashClientWords(await read(FILES.library), kind === "recipe" ? await read(FILES.wrapper) : undefined, variables);
  const { words, args } = splitCommandLine(line);
  if (words[0] !== "aiperf") unreadable("it is not AIPerf");
  const env = Object.entries(clientSettings(variables)).filter(([name]) => READ_BY_CLIENT.test(name));
  const replay = {
    cmd: commandText(words),
    args: withoutFlags(args, ...OWN_FLAGS),
    env: Object.fromEntries(env.sort(([a], [b]) => compareText(a, b))),
    source: root + (has(FILES.requirements) ? FILES.requirements : "utils/aiperf"),
  };
  const texts = [...replay.args.flat(), ...Object.values(replay.env)];
  return texts.some((text) => text.includes(UNKNOWN)) ? unreadable("it depends on the host") : replay;
}
