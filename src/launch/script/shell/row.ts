import { parse, type StatementNode } from "just-bash";
import { canonicalJson, remember } from "../../../model/collections.ts";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { type Attempt, failedOutcome, startShell } from "./attempt.ts";
import { commandName, someNode } from "./edits.ts";
import { parseShell } from "./outline.ts";
import { type Answers, UNKNOWN } from "./probes.ts";
import { statementsOf } from "./program.ts";
import { copyOf, Run, type RunOutcome, type RunSetup, type Shell, type Start, type Trace } from "./run.ts";
import { signalText } from "./signals.ts";

/** A point that fails must not end the shell, so `set -e` holds only within the subshells. */
const FORK = `if [[ $- == *e* ]]; then __errexit=-e; else __errexit=+e; fi; set +e; ${signalText("between")}`;

/**
 * The attempts at each concurrency of a row. The script's head runs once, and its tail once per concurrency: in a
 * subshell, with the files and the trace put back. An attempt throws if that shortcut gives its point no result.
 */
export function attemptsForRow(
  setup: RunSetup,
  start: Start,
  source: string,
  concs: string[],
): (conc: string) => Attempt {
  const shared = new Map<string, Promise<Map<string, RunOutcome>>>();
  return (conc) => async (answers) => {
    const outcomes = await remember(shared, canonicalJson([...answers]), () =>
      runRow(setup, start, source, concs, answers),
    );
    const outcome = outcomes.get(conc);
    if (!outcome) throw new LaneError("the row's shared run has no result for this point");
    return outcome;
  };
}

async function runRow(
  setup: RunSetup,
  start: Start,
  source: string,
  concs: string[],
  answers: Answers,
): Promise<Map<string, RunOutcome>> {
  const run = new Run(setup, start.root, answers);
  const outcomes = new Map<string, RunOutcome>();
  let head: Trace | undefined;
  let restoreFiles: (() => Promise<void>) | undefined;

  run.betweenPoints = async (finished) => {
    if (finished && run.reached) outcomes.set(finished, run.reached);
    head ??= run.trace;
    [run.trace, run.reached] = [copyOf(head), undefined];
    if (restoreFiles) await restoreFiles();
    else restoreFiles = await run.files.snapshot();
  };

  function build(shell: Shell, path: string): StatementNode[] {
    const [first = [], rest = []] = splitAtConcurrency(source, path).map((part) =>
      statementsOf(shell.load(part, path), path),
    );
    // From here on, the word shows that a file which the head has loaded names the concurrency.
    run.trace.words.delete(CONCURRENCY);
    return [...first, ...parse(FORK).statements, ...concs.flatMap((conc) => pointStatements(conc, rest))];
  }

  const result = await startShell(run, { ...start, env: { ...start.env, [CONCURRENCY]: UNKNOWN } }, build);
  if (run.isIncomplete) return runRow(setup, start, source, concs, answers);
  const isHeadShared = !(head ?? run.trace).words.has(CONCURRENCY);
  if (run.refusal || run.fault || !isHeadShared) return new Map();
  if (head) return outcomes;
  // The script ended within its head, so every point has the same outcome.
  return new Map(concs.map((conc) => [conc, run.reached ?? failedOutcome(run, result)]));
}

function pointStatements(conc: string, tail: StatementNode[]): StatementNode[] {
  const { statements } = parse(
    `( ${CONCURRENCY}=${quoteLiteral(conc)}; set $__errexit ); ${signalText("between", conc)}`,
  );
  const subshell = statements[0]?.pipelines[0]?.commands[0];
  if (subshell?.type === "Subshell") subshell.body.push(...tail);
  return statements;
}

/** The one input that differs between the points of a row. */
export const CONCURRENCY = "CONC";

/** Only checks that its arguments name variables which are set. */
const PRESENCE_CHECK = "check_env_vars";

const splits = new Map<string, [string, string]>();

/** Splits a script before the first statement that names the concurrency: the head is the same for a whole row. */
function splitAtConcurrency(source: string, path: string): [head: string, tail: string] {
  return remember(splits, source, () => split(source, path));
}

function split(source: string, path: string): [string, string] {
  const mention = new RegExp(`\\b${CONCURRENCY}\\b`);
  const { commands } = parseShell(source, path);
  const first = commands.findIndex(
    ({ command }) =>
      commandName(command) !== PRESENCE_CHECK &&
      someNode(command, (node) =>
        mention.test(("text" in node && node.text) || (node.type === "ArithmeticWord" && node.value) || ""),
      ),
  );
  // Only the start of a line is sure to lie outside a here-document.
  const start = commands
    .slice(0, first + 1)
    .findLast(({ pos }) => /(^|\n)[ \t]*$/.test(source.slice(Math.max(pos - 80, 0), pos)));
  const at = first < 0 ? source.length : (start?.pos ?? 0);
  return [source.slice(0, at), source.slice(at)];
}
