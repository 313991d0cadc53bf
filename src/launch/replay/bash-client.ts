// Reads the shell functions that built the client's command, until upstream moved it to Python. They only assign and
// branch, so they are followed line by line, and nothing is run.
import { LaneError } from "../../model/errors.ts";
import { matchesWildcard } from "../../model/wildcard.ts";

type Variables = Map<string, string>;

/** An `if` or a `case` that has not ended. */
interface OpenBranch {
  isActive: boolean;
  /** An earlier branch was taken, or the whole statement is skipped. */
  isSettled: boolean;
  subject?: string;
}

const MAX_CHARACTERS = 16_384;
const ASSIGNMENT = /^(?:(local|export) )?([A-Za-z_]\w*)(\+?)=(.*)$/;
/** A fallback may hold one more reference in braces. Any other `${` matches without a name. */
const REFERENCE = /\$\{(\w+)(?::-((?:[^{}]|\{[^{}]*\})*))?\}|\$(\w+)|\$\{/g;
const CONSTANT = /^(?:export )?(?:AIPERF|AGENTIC)_\w+=[\w.]+$/gm;
const DEFAULT = /^(?:export )?(?:AIPERF|AGENTIC)_\w+="\$\{\w+:-[\w.$]*\}"$/gm;
/** A check of an input. It adds nothing to the command, so its condition need not be understood. */
const VALIDATION = /^ *if [^\n]*; then\n(?: *echo [^\n]*\n)+ *(?:return|exit) [1-9]\n *fi$/gm;
const ADDITION = /^ *if [^\n]*; then\n(?: *(?:#|REPLAY_CMD\+=)[^\n]*\n)+ *fi$/gm;

/**
 * The words of the command. Exports are added to `variables`. A recipe has a `wrapper`, the script that loads the library
 * for it. A script has none, and its variables were captured after it had loaded the library.
 */
export function bashClientWords(library: string, wrapper: string | undefined, variables: Variables): string[] {
  const isLoaded = wrapper === undefined;
  if (!isLoaded && library.includes("unset MAX_MODEL_LEN")) variables.delete("MAX_MODEL_LEN");
  const settings = [...((!isLoaded && library.match(CONSTANT)) || []), ...(library.match(DEFAULT) ?? [])];
  const additions = variables.get("REPLAY_CMD")?.replace(/^\S*/, "") ?? "";
  variables.set("1", "results").set("AIPERF_CLI", "aiperf");
  const functions = ["resolve_trace_source", "build_replay_cmd"].map(
    (name) =>
      new RegExp(`^${name}\\(\\) \\{\\n([^]*?)^\\}`, "m").exec(library)?.[1] ?? unreadable(`${name} is missing`),
  );
  follow([...settings, ...functions, ...(wrapper?.match(ADDITION) ?? [])].join("\n"), variables);
  return `${variables.get("REPLAY_CMD")}${additions}`.split(" ").filter(Boolean);
}

function follow(source: string, variables: Variables): void {
  const open: OpenBranch[] = [];
  for (const line of statementsOf(source)) {
    const inner = open.at(-1);
    const isActive = inner?.isActive ?? true;
    const [, keyword, rest = ""] = /^(if|elif|else|fi|case|esac|for|while|done)\b ?(.*)$/.exec(line) ?? [];
    const patterns = inner?.subject !== undefined && /^([\w.*|"-]+)\)$/.exec(line)?.[1];
    const enter = (branch: OpenBranch, isTaken: () => boolean): void => {
      branch.isActive = !branch.isSettled && isTaken();
      branch.isSettled ||= branch.isActive;
    };
    if (keyword === "if" || keyword === "case" || ((keyword === "for" || keyword === "while") && !isActive)) {
      const branch: OpenBranch = { isActive: false, isSettled: !isActive };
      open.push(branch);
      if (keyword === "if") enter(branch, () => holds(rest, variables));
      else branch.subject = isActive ? expand(rest.replace(/ in$/, ""), variables) : "";
    } else if (inner && (keyword === "elif" || keyword === "else")) {
      enter(inner, () => keyword === "else" || holds(rest, variables));
    } else if (inner && patterns) {
      enter(inner, () =>
        patterns.split("|").some((each) => matchesWildcard(expand(each, variables), inner.subject ?? "")),
      );
    } else if (keyword === "fi" || keyword === "esac" || keyword === "done") open.pop();
    else if (isActive) perform(line, variables);
  }
}

function statementsOf(source: string): string[] {
  return source
    .replace(/\\\n|(?<=&&|\|\|)\n/g, " ")
    .replace(VALIDATION, "")
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter((line) => !line.startsWith("#"))
    .flatMap((line) => line.replace(/^([\w.*|"-]+\)) /, "$1; ").split(/ ?;;$|; (?:then|do)\b ?|; /))
    .filter(Boolean);
}

/** Other commands print, check or download, and so change nothing here. */
function perform(line: string, variables: Variables): void {
  const [, , name, appends, value = ""] = ASSIGNMENT.exec(line) ?? [];
  if (name) {
    const isCommand = name === "REPLAY_CMD";
    const text = `${appends ? (variables.get(name) ?? "") : ""}${expand(value, variables, isCommand)}`;
    variables.set(name, text.length > MAX_CHARACTERS ? unreadable(`${name} is too long`) : text);
  } else if (/^(exit|return|for|while|eval|source|unset|read)\b|(&&|\|\|) (\w+ )?\w+\+?=|REPLAY_CMD/.test(line))
    unreadable(line);
}

function holds(condition: string, variables: Variables): boolean {
  const test = (term: string): boolean => {
    const words = term.replace(/^\[\[? | \]\]?$/g, "").split(" ");
    const [left = "", operator = "", right = ""] = words.map((word) => expand(word, variables));
    if (words.length === 2 && ["-n", "-z"].includes(left)) return (operator === "") === (left === "-z");
    if (words.length === 3 && ["=", "==", "!="].includes(operator))
      return matchesWildcard(right, left) !== (operator === "!=");
    return words.length === 3 && operator === "-lt" ? Number(left) < Number(right) : unreadable(condition);
  };
  return condition.split(" || ").some((alternative) => alternative.split(" && ").every(test));
}

function expand(word: string, variables: Variables, isRequired = false): string {
  if (/\$\(|`/.test(word)) unreadable(word);
  return word
    .replace(/["']/g, "")
    .replace(REFERENCE, (_, braced: string | undefined, fallback: string | undefined, bare: string | undefined) => {
      const name = braced ?? bare ?? unreadable(word);
      const value = variables.get(name);
      if (fallback !== undefined) return value || expand(fallback, variables, isRequired);
      return value ?? (isRequired ? unreadable(`${name} is not set`) : "");
    });
}

export function unreadable(what: string): never {
  throw new LaneError(`the replay client cannot be read: ${what}`);
}
