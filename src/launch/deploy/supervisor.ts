// What every script that starts a whole node plan has in common.
import { compareText, unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { guardLines } from "../shell/command-text.ts";
import { functionName } from "../shell/functions.ts";
import { awaitedBy, type Listener, type Member, nodeNamed, type Wiring } from "./wiring.ts";

/** A command set with its plan, and the way that the script spells each node's address. */
export interface Rollout extends Wiring {
  set: CommandSet;
  /** A shell word. */
  address(node: number): string;
  /** The command that does what `listens` does, but on this node. */
  listensOn(node: number): string;
}

/** Each process gets a process group, so that stopping it also stops what it started. Needs bash 4.3. */
export const SUPERVISOR = `# start NAME [VARIABLE=VALUE]... STEP runs a step in the background, with a log of its own.
start() {
  local name=$1
  echo "Starting $name. Its log is $LOGS/$name.log"
  set -m
  (export PROCESS=$name "\${@:2:$#-2}" && "\${@: -1}") </dev/null >"$LOGS/$name.log" 2>&1 &
  set +m
  started[$!]=$name
}

# Ends the script if a process has ended.
watch_processes() {
  local pid
  for pid in "\${!started[@]}"; do
    kill -0 "$pid" 2>/dev/null && continue
    echo "\${started[pid]} has ended, so the rest is stopped. The end of $LOGS/\${started[pid]}.log:" >&2
    tail -n 20 "$LOGS/\${started[pid]}.log" >&2
    exit 1
  done
}

# await WHAT COMMAND... repeats the command until it succeeds.
await() {
  local deadline=$((SECONDS + \${START_TIMEOUT:-7200}))
  echo "Waiting for $1"
  until "\${@:2}" >/dev/null 2>&1; do
    watch_processes
    ((SECONDS < deadline)) || { echo "Gave up waiting for $1. Set START_TIMEOUT to more seconds." >&2; exit 1; }
    sleep 1
  done
}

# listens PORT HOST... succeeds if one of the hosts accepts a connection.
listens() {
  local host
  for host in "\${@:2}"; do timeout 5 bash -c ': </dev/tcp/$0/$1' "$host" "$1" && return; done
}

stop_processes() {
  local pid deadline=$((SECONDS + 30))
  for pid in "\${!started[@]}"; do kill -TERM -- "-$pid" 2>/dev/null; done
  for pid in "\${!started[@]}"; do
    while ((SECONDS < deadline)) && kill -0 -- "-$pid" 2>/dev/null; do sleep 0.2; done
    kill -KILL -- "-$pid" 2>/dev/null
  done
}

# begin FOLDER names the folder of the logs, and makes sure that no process outlives the script.
begin() {
  LOGS=$1 started=()
  mkdir -p "$LOGS" || exit
  trap stop_processes EXIT
  trap 'exit 130' INT TERM HUP
}

keep_watching() { while watch_processes; do sleep 1; done; }`.split("\n");

/** By default it is /dev/shm, which the containers of a node already share. */
const RUN_DIR = `export RUN_DIR="\${RUN_DIR:-/dev/shm}"`;

/** The placeholders that the plan cannot fill in, with their meanings. */
export function unknownFacts(members: Member[], wiring: Wiring): Map<string, string> {
  const facts = members.flatMap((member) =>
    [...member.starter.placeholders].filter(
      ([name]) => name !== "RUN_DIR" && !(name in member.variables) && nodeNamed(name, member, wiring) === undefined,
    ),
  );
  return new Map(facts.sort(([a], [b]) => compareText(a, b)));
}

/** Stops before anything starts if a fact is missing. */
export function factLines(members: Member[], wiring: Wiring): string[] {
  const facts = unknownFacts(members, wiring);
  return [
    ...guardLines(facts),
    ...(facts.size > 0 ? [`export ${[...facts.keys()].join(" ")}`] : []),
    ...(members.some(({ starter }) => starter.placeholders.has("RUN_DIR")) ? [RUN_DIR] : []),
  ];
}

/** Starts the members in order, each once what it needs is listening. `extra` gives further assignments. */
export function startLines(
  members: Member[],
  rollout: Rollout,
  extra: (member: Member) => string[] = () => [],
): string[] {
  const lines = members.flatMap((member) => [
    ...awaitedBy(member, rollout).map((listener) => awaitLine(listener, member, rollout)),
    ["start", member.id, ...extra(member), ...assignments(member, rollout), functionName(member.step)].join(" "),
  ]);
  return unique(lines);
}

/** A server of the member's own node may listen on the loopback address alone. */
function awaitLine({ id, node, port }: Listener, member: Member, { address, listensOn }: Rollout): string {
  if (node !== member.node) return `await ${id} listens ${port} ${address(node)}`;
  return `await ${id} ${listensOn(node)} ${port} ${unique(["127.0.0.1", address(node)]).join(" ")}`;
}

function assignments(member: Member, rollout: Rollout): string[] {
  const addresses = [...member.starter.placeholders.keys()].flatMap((name) => {
    const node = nodeNamed(name, member, rollout);
    return node === undefined ? [] : [`${name}=${rollout.address(node)}`];
  });
  return [...Object.entries(member.variables).map(([name, value]) => `${name}=${quoteLiteral(value)}`), ...addresses];
}
