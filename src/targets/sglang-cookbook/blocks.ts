// Our processes as the component's blocks, and back.
import { preambleLines } from "../../launch/shell/command-text.ts";
import { processTitle } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, Launch, LaunchFile, Process } from "../../model/launch.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { commandText, quoteLiteral, quoteWord } from "../../model/shell-quote.ts";
import { sortedArgs, sortedEnv } from "./block-diff.ts";
import type { Dialect } from "./dialect.ts";
import type { Block } from "./format.ts";

const PYTHON_ROUTER = "python3 -m sglang_router.launch_router";
const ROUTER_KINDS = ["sgl-router", "sglang-router"];
const COUNTED_BY_NODE = ["etcd", "nats", "mooncake-master", "mooncake-store"];
/** What the component shows for an nginx block without flags, whatever its `cmd`. */
const NGINX = "nginx -c nginx.conf -g 'daemon off;'";

type Command = Pick<Block, "cmd" | "preamble" | "env" | "args">;

/** Under these kinds the component takes the flags for those of the Python router, so no other router gets them. */
function kindOf({ kind, cmd }: Process, dialect: Dialect): string {
  if (kind === "frontend") return "dynamo-frontend";
  return kind === "router" && cmd.includes("sglang_router") ? dialect.routerKind : kind;
}

function shapeOf({ kind, role, count, nodes = 1, instances, ports }: Process): Partial<Block> {
  if (kind === "worker") {
    const localRanks = instances?.map((each) => each.localRank) ?? [];
    return {
      role,
      workers: count,
      nodes_per_worker: nodes,
      ...(unique(localRanks).length > 1 && { local_ranks: localRanks }),
      ...(instances && unique(localRanks).length > 1 && { gpu_pinning: instances.map((each) => [each.devices]) }),
    };
  }
  if (COUNTED_BY_NODE.includes(kind)) return { count_nodes: count, ...(ports && { ports }) };
  return kind === "frontend" || count > 1 ? { count } : {};
}

function mapValues({ env, args, ...command }: Command, map: (value: string) => string): Command {
  return {
    ...command,
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, map(value)])),
    args: args.map(([flag, ...values]): Arg => [flag, ...values.map(map)]),
  };
}

/** The component double-quotes a plain word with a `$`, and single-quotes the rest, placeholders or not. */
function isQuotedRightly(value: string): boolean {
  const parts = splitAtPlaceholders(value);
  if (!/^[\w@%+=:,./${}-]+$/.test(value)) return parts.length === 1;
  return parts.every((part, index) => index % 2 === 1 || !part.includes("$"));
}

/** A value that the component would quote wrongly is set in the preamble instead. */
function withSafeValues(command: Command): Command {
  const lines: string[] = [];
  const safe = mapValues(command, (value) => {
    if (isQuotedRightly(value)) return value;
    lines.push(`VALUE_${lines.length + 1}=${quoteWord(value)}`);
    return `$VALUE_${lines.length}`;
  });
  return { ...safe, preamble: [...(command.preamble ?? []), ...lines] };
}

/** The component shows a file as it is, and no program expands the placeholders in its config. */
function fillingLines(process: Process, files: LaunchFile[]): string[] {
  const words = [process.cmd, ...process.args.flat(), ...Object.values(process.env)];
  return files.flatMap(({ name, content }) => {
    const references = unique(splitAtPlaceholders(content).filter((_, index) => index % 2 === 1));
    if (references.length === 0 || !words.some((word) => word.includes(name))) return [];
    const script = references.map((reference) => `s|[$]${reference.slice(1)}\\b|${reference}|g`).join("; ");
    return [`sed -i "${script}" -- ${quoteLiteral(name)}`];
  });
}

function commandOf(process: Process, files: LaunchFile[], dialect: Dialect): Command {
  const { kind, cmd, args, env, ports: [port] = [] } = process;
  const preamble = [...preambleLines(process), ...fillingLines(process, files)];
  const line = [cmd, commandText(args.flat())].join(" ").trim();
  if (kind === "nginx" && args.length === 0 && line !== NGINX) throw new LaneError("it cannot show this nginx command");
  // The component looks for nats.conf in `cmd`.
  if (kind === "nats" || line === NGINX) return { cmd: line, preamble, env: sortedEnv(env), args: [] };
  const command = {
    cmd: cmd === PYTHON_ROUTER && dialect.routerKind === "sgl-router" ? "sgl-router" : cmd,
    preamble,
    env: sortedEnv(env),
    args: kind === "worker" ? sortedArgs(args) : args,
  };
  const atFirstPort = (part: string): string => (part === "$PORT" && port ? port : part);
  return mapValues(command, (value) => splitAtPlaceholders(value).map(atFirstPort).join(""));
}

/** The component prints names without quotes. */
function checkShowable(process: Process, launch: Launch): void {
  const title = processTitle(process);
  const odd =
    process.args.find(([flag]) => quoteLiteral(flag) !== flag || !flag.startsWith("-"))?.[0] ??
    Object.keys(process.env).find((name) => !/^[A-Za-z_]\w*$/.test(name) || name === "__proto__");
  if (odd !== undefined) throw new LaneError(`it cannot show the name ${JSON.stringify(odd)} of the ${title}`);
  if (process.otherRanks?.add.length || process.otherRanks?.drop.length) {
    throw new LaneError(`it has one command for all nodes of the ${title}, and theirs differ`);
  }
  if (
    launch.processes.some((other) => other !== process && other.kind === process.kind && other.role === process.role)
  ) {
    throw new LaneError(`it has one tab for each kind of process, and the ${title} is one of several`);
  }
}

/** Throws a LaneError for a launch that the component would show wrongly. */
export function blocksOf(launch: Launch, dialect: Dialect): Block[] {
  return launch.processes.map((process) => {
    checkShowable(process, launch);
    const { cmd, preamble = [], env, args } = withSafeValues(commandOf(process, launch.files, dialect));
    return { kind: kindOf(process, dialect), ...shapeOf(process), ...(preamble[0] && { preamble }), cmd, env, args };
  });
}

export function processOf(block: Block): Process {
  const { role, workers, nodes_per_worker: nodes, count, count_nodes, ports = [], preamble, env } = block;
  const isRouter = ROUTER_KINDS.includes(block.kind);
  const isPlainNginx = block.kind === "nginx" && block.args.length === 0;
  const cmd = isRouter && block.cmd === "sgl-router" ? PYTHON_ROUTER : block.cmd;
  return {
    kind: isRouter ? "router" : block.kind.replace("dynamo-frontend", "frontend"),
    ...(role && { role }),
    count: workers ?? count ?? count_nodes ?? 1,
    ...(nodes && { nodes }),
    ...(ports.length > 1 && { ports }),
    ...(preamble && { preamble }),
    cmd: isPlainNginx ? NGINX : cmd,
    // Generators list a router's workers in different orders, which means nothing.
    args: sortedArgs(isRouter ? block.args.toSorted() : block.args),
    env,
    removed: [],
  };
}
