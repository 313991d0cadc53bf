import { remember } from "../../../model/collections.ts";
import { UNKNOWN } from "./probes.ts";
import { signalText } from "./signals.ts";

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** Built into the shell, or defined by the prelude. */
export const BUILTINS = words(`
  . : [ break builtin cd command continue declare dirs eval exec exit export false getopts hash let local mapfile popd
  pushd read readarray readonly return set shift shopt source test true type typeset unset wait
  benchmark_starts disown flock kill sleep trap ulimit umask`);

/** Commands of just-bash that never touch a file which the host might have. */
export const SELF_CONTAINED = words("echo printf basename dirname mkdir tee pwd");

/** The commands of just-bash that a script may use. Archives, databases, interpreters and the network are absent. */
export const EMULATED = [
  ...SELF_CONTAINED,
  ...words(`
    awk base64 cat chmod comm cp cut diff egrep expr fgrep find grep head jq ln ls md5sum mv paste readlink rev rm
    rmdir sed seq sha1sum sha256sum sort stat tac tail touch tr uniq wc`),
];

/** A script that sleeps more often than this waits for something that never happens here. */
const MAX_SLEEPS = 24;

const PRELUDE = `
__pid=${UNKNOWN} __sleeps=0
trap() { :; }
kill() { :; }
flock() { :; }
disown() { :; }
ulimit() { /bin/__run ulimit "$@"; }
umask() { :; }
sleep() {
  if (( ++__sleeps > ${MAX_SLEEPS} )); then echo "it waits in a loop that does not end" >&2; exit 1; fi
}
cd() { builtin cd "$@" 2>/dev/null || { /bin/__folder "$@" && builtin cd "$@"; }; }
__call() {
  if [[ $# == 0 ]]; then return 0; fi
  if [[ $1 != */* ]] && type -t "$1" >/dev/null; then "$1" "\${@:2}"; else /bin/__run "$@"; fi
}
__compare() { [[ $2 == *[0-9]* && $4 == *[0-9]* ]] || return 2; if [[ $1 == test ]]; then test "\${@:2}"; else [ "\${@:2}"; fi; }
__command() { if type -t "$1" >/dev/null; then command "$@"; else /bin/__run "$@"; fi; }
__exec() { __replaces=1 __call "$@"; exit; }
benchmark_starts() { /bin/__client; ${signalText("reached")}; exit; }
`;

const preludes = new Map<string, { text: string }>();

/** The functions that every shell starts with. */
export function preludeFor(harness: Record<string, string>): { text: string } {
  const definitions = Object.entries(harness).map(([name, body]) => `${name}() { ${body || ":"}\n}\n`);
  const text = PRELUDE + definitions.join("");
  return remember(preludes, text, () => ({ text }));
}
