// A file stores the Python router's flags, and the component shows them as those of sgl-router. This gives what it shows.
import type { Arg } from "../../model/launch.ts";
import { sortedArgs, sortedEnv } from "./block-diff.ts";
import type { CookbookBlock } from "./format.ts";

export const TRANSLATED_KIND = "sgl-router";

const ADDRESS_FLAGS = ["--prefill", "--decode", "--worker-urls"];
const LEFT_OUT = [
  "--balance-abs-threshold",
  "--connect-timeout-secs",
  "--disable-health-check",
  "--disable-retries",
  "--pd-disaggregation",
  "--request-id-headers",
  "--retry-backoff-multiplier",
];
const TIMEOUTS = ["--request-timeout-secs", "--stream-idle-timeout-secs", "--stale-request-timeout-secs"];
/** The router fills in the chat template, so it takes these from the worker. */
const TEMPLATE_VARIABLES = ["SGLANG_DEFAULT_THINKING", "SGLANG_DSV4_REASONING_EFFORT", "SGLANG_DSV41_REASONING_EFFORT"];
const EVENTS_PORT = 5557;

/** The value of the first of these flags that has one. Unlike a parser, the component reads a flag's first occurrence. */
function valueIn(block: CookbookBlock | undefined, ...flags: string[]): string | undefined {
  return flags.map((flag) => block?.args.find(([name]) => name === flag)?.[1]).find(Boolean);
}

function holdsCache({ kind, role }: CookbookBlock): boolean {
  return kind === "worker" && (role === "agg" || role === "prefill");
}

/** A prefill worker's bootstrap port is left out. */
function urlsOf([flag, ...values]: Arg): string[] {
  return ADDRESS_FLAGS.includes(flag) ? values.slice(0, flag === "--worker-urls" ? undefined : 1) : [];
}

function translatedArg(arg: Arg): Arg[] {
  const [flag, value = ""] = arg;
  if (ADDRESS_FLAGS.includes(flag) || LEFT_OUT.includes(flag)) return [];
  if (flag === "--policy" && value === "consistent_hashing") return [[flag, "cache_aware"]];
  if (flag === "--retry-max-retries") return [["--retry-max-attempts", String(Number(value) + 1)]];
  return flag === TIMEOUTS[0] ? TIMEOUTS.map((timeout) => [timeout, value]) : [arg];
}

function eventsConfig(port: string): string {
  return JSON.stringify({ publisher: "zmq", topic: "kv-events", endpoint: `tcp://*:${port}` });
}

/** Each data-parallel rank takes two ports, so workers that share a node start that far apart. */
function publishingEvents(worker: CookbookBlock): CookbookBlock {
  if (!holdsCache(worker) || valueIn(worker, "--kv-events-config")) return worker;
  const withConfig = (config: string): Arg[] =>
    sortedArgs([...worker.args, ["--kv-events-config", config], ["--load-publish-endpoint", "auto"]]);
  if (!worker.local_ranks) return { ...worker, args: withConfig(eventsConfig(String(EVENTS_PORT))) };
  const sizes = [valueIn(worker, "--data-parallel-size", "--dp-size", "--dp"), valueIn(worker, "--attn-dp-size")];
  const stride = sizes.reduce((product, size) => product * Number(size ?? 1), 2);
  const config = eventsConfig(`$((${EVENTS_PORT} + ${stride} * LOCAL_WORKER_RANK))`);
  const preamble = [...(worker.preamble ?? []), `KV_EVENTS_CONFIG=${JSON.stringify(config)}`];
  return { ...worker, preamble, args: withConfig("$KV_EVENTS_CONFIG") };
}

/** Keeps the blocks' order, and gives back the very blocks that it does not change. */
export function withRouterTranslated(blocks: CookbookBlock[]): CookbookBlock[] {
  const stored = blocks.find(({ kind }) => kind === TRANSLATED_KIND);
  if (!stored) return blocks;
  const worker = blocks.find(({ kind }) => kind === "worker");
  const options = stored.args.flatMap(translatedArg);
  const routesByCache = options.some(([flag, value]) => flag === "--policy" && value === "cache_aware");
  const args: Arg[] = [
    ["--model-id", valueIn(worker, "--served-model-name", "--model-path") ?? ""],
    routesByCache ? ["--tokenizer-path", valueIn(worker, "--model-path") ?? ""] : ["--no-tokenizer"],
    ["--worker-urls", ...stored.args.flatMap(urlsOf)],
    ...options,
  ];
  const router = { ...stored, cmd: TRANSLATED_KIND, args };
  if (!routesByCache) return blocks.map((block) => (block === stored ? router : block));
  const ofTemplate = Object.entries(blocks.find(holdsCache)?.env ?? {}).filter(([name]) =>
    TEMPLATE_VARIABLES.includes(name),
  );
  const env = sortedEnv({ ...stored.env, ...Object.fromEntries(ofTemplate) });
  return blocks.map((block) => (block === stored ? { ...router, env } : publishingEvents(block)));
}
