// Our processes as the component's blocks.
import { preambleLines } from "../../launch/shell/command-text.ts";
import { stepsOf } from "../../launch/shell/steps.ts";
import { mapValues, processTitle } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Launch, Process } from "../../model/launch.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { commandText, quoteLiteral, quoteWord } from "../../model/shell-quote.ts";
import { sortedArgs, sortedEnv } from "./block-diff.ts";
import type { CookbookDialect } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";

export const PYTHON_ROUTER = "python3 -m sglang_router.launch_router";
const COUNTED_BY_NODE = ["etcd", "nats", "mooncake-master", "mooncake-store"];

type BlockCommand = Pick<CookbookBlock, "cmd" | "preamble" | "env" | "args">;

/** Under these kinds the component takes the flags for those of the Python router, so no other router gets them. */
function kindOf({ kind, cmd }: Process, dialect: CookbookDialect): string {
  if (kind === "frontend") return "dynamo-frontend";
  return kind === "router" && cmd.includes("sglang_router") ? dialect.routerKind : kind;
}

function workerShape({ role, count, nodes = 1, instances = [] }: Process): Partial<CookbookBlock> {
  const localRanks = instances.map(({ localRank }) => localRank);
  return {
    role,
    workers: count,
    nodes_per_worker: nodes,
    ...(unique(localRanks).length > 1 && { local_ranks: localRanks }),
    ...(localRanks.some((rank) => rank > 0) && { gpu_pinning: instances.map(({ devices }) => [devices]) }),
  };
}

function shapeOf(process: Process, dialect: CookbookDialect): Partial<CookbookBlock> {
  const { kind, count, ports, placement } = process;
  if (kind === "worker") return workerShape(process);
  if (!COUNTED_BY_NODE.includes(kind)) return kind === "frontend" || count > 1 ? { count } : {};
  const isApart = dialect.storePlacement && kind === "mooncake-store" && placement?.includes("without workers");
  return { count_nodes: count, ...(ports && { ports }), ...(isApart && { placement: "infra" }) };
}

/** The component double-quotes a plain word with a `$`, and single-quotes the rest, placeholders or not. */
function isQuotedRightly(value: string): boolean {
  const parts = splitAtPlaceholders(value);
  if (!/^[\w@%+=:,./${}-]+$/.test(value)) return parts.length === 1;
  return parts.every((part, index) => index % 2 === 1 || !part.includes("$"));
}

/** A value that the component would quote wrongly is set in the preamble instead. */
function withSafeValues(command: BlockCommand): BlockCommand {
  const lines: string[] = [];
  const safe = mapValues(command, (value) => {
    if (isQuotedRightly(value)) return value;
    lines.push(`VALUE_${lines.length + 1}=${quoteWord(value)}`);
    return `$VALUE_${lines.length}`;
  });
  return { ...safe, preamble: [...(command.preamble ?? []), ...lines] };
}

/** The component shows a file as it is, and no program expands the placeholders in its config. */
function fillingLines(process: Process, launch: Launch): string[] {
  if (launch.files.length === 0) return [];
  const files = stepsOf(launch).find((step) => step.process === process)?.files ?? [];
  return files.flatMap(({ name, content }) => {
    const references = unique(splitAtPlaceholders(content).filter((_, index) => index % 2 === 1));
    if (references.length === 0) return [];
    const script = references.map((reference) => `s|[$]${reference.slice(1)}\\b|${reference}|g`).join("; ");
    return [`sed -i "${script}" -- ${quoteLiteral(name)}`];
  });
}

function commandOf(process: Process, launch: Launch, dialect: CookbookDialect): BlockCommand {
  const { kind, cmd, args, env, ports: [port] = [] } = process;
  const preamble = [...preambleLines(process), ...fillingLines(process, launch)];
  // The component looks for nats.conf in `cmd`.
  if (kind === "nats")
    return { cmd: `${cmd} ${commandText(args.flat())}`.trim(), preamble, env: sortedEnv(env), args: [] };
  const command = {
    cmd: cmd === PYTHON_ROUTER && dialect.routerKind === "sgl-router" ? "sgl-router" : cmd,
    preamble,
    env: sortedEnv(env),
    args: kind === "worker" ? sortedArgs(args) : args,
  };
  const atFirstPort = (part: string): string => (part === "$PORT" && port ? port : part);
  return mapValues(command, (value) => splitAtPlaceholders(value).map(atFirstPort).join(""));
}

function checkShowable(process: Process, launch: Launch): void {
  const title = processTitle(process);
  // The component prints names without quotes.
  const odd =
    process.args.find(([flag]) => quoteLiteral(flag) !== flag || !flag.startsWith("-"))?.[0] ??
    Object.keys(process.env).find((name) => !/^[A-Za-z_]\w*$/.test(name) || name === "__proto__");
  if (odd !== undefined) throw new LaneError(`it cannot show the name ${JSON.stringify(odd)} of the ${title}`);
  if (process.otherRanks?.add.length || process.otherRanks?.drop.length) {
    throw new LaneError(`it has one command for all nodes of the ${title}, and theirs differ`);
  }
  if (process.kind === "nginx" && process.args.length === 0) throw new LaneError("it replaces this nginx command");
  if (process.role && launch.processes.some((other) => other !== process && other.role === process.role)) {
    throw new LaneError(`it has one tab for each role, and the ${title} is one of several`);
  }
}

/** Names a block uniquely within its launch, as the component's tabs do. */
export function tabOf({ role, kind, placement }: CookbookBlock): string {
  return [role, placement, kind].filter(Boolean).join(" ");
}

/** Throws a LaneError for a launch that the component would show wrongly. */
export function blocksOf(launch: Launch, dialect: CookbookDialect): CookbookBlock[] {
  const blocks = launch.processes.map((process): CookbookBlock => {
    checkShowable(process, launch);
    const { cmd, preamble = [], env, args } = withSafeValues(commandOf(process, launch, dialect));
    const shape = shapeOf(process, dialect);
    return { kind: kindOf(process, dialect), ...shape, ...(preamble.length > 0 && { preamble }), cmd, env, args };
  });
  // A second process of one kind needs another kind to get a tab.
  return blocks.map((block) => {
    const earlier = blocks.filter((other) => tabOf(other) === tabOf(block)).indexOf(block);
    return earlier === 0 ? block : { ...block, kind: `${block.kind} (${earlier + 1})` };
  });
}
