import { parse, type StatementNode } from "just-bash";
import { canonicalJson, remember } from "../../../model/collections.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { type Attempt, attemptsAt, failureOf, startShell } from "./attempt.ts";
import type { Shell } from "./interpreter.ts";
import { type Answers, UNKNOWN } from "./probes.ts";
import { statementsOf } from "./program.ts";
import { copyOf, type Outcome, Run, type RunSetup, type Start, type Trace } from "./run.ts";
import { signalText } from "./signals.ts";
import { CONCURRENCY, splitAtConcurrency } from "./split.ts";

/** A point that fails must not end the shell, so `set -e` holds only within the subshells. */
const FORK = `if [[ $- == *e* ]]; then __errexit=-e; else __errexit=+e; fi; set +e; ${signalText("between")}`;

/**
 * The attempts at each concurrency of a row. The script's head runs once, and its tail once per concurrency: in a
 * subshell, with the files and the trace put back. A point for which that shortcut fails is run whole, by itself.
 */
export function attemptsForRow(
  setup: RunSetup,
  start: Start,
  source: string,
  concs: string[],
): (conc: string) => Attempt {
  const shared = new Map<string, Promise<Map<string, Outcome>>>();
  return (conc) => {
    const alone = attemptsAt(setup, { ...start, env: { ...start.env, [CONCURRENCY]: conc } }, source);
    if (concs.length === 1) return alone;
    return async (answers) => {
      const outcomes = await remember(shared, canonicalJson([...answers]), () =>
        runRow(setup, start, source, concs, answers),
      );
      return outcomes.get(conc) ?? alone(answers);
    };
  };
}

async function runRow(
  setup: RunSetup,
  start: Start,
  source: string,
  concs: string[],
  answers: Answers,
): Promise<Map<string, Outcome>> {
  const run = new Run(setup, start.root, answers);
  const outcomes = new Map<string, Outcome>();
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
  // The script ended within its head, so alike for every point.
  return new Map(concs.map((conc) => [conc, run.reached ?? failureOf(run, result)]));
}

function pointStatements(conc: string, tail: StatementNode[]): StatementNode[] {
  const { statements } = parse(
    `( ${CONCURRENCY}=${quoteLiteral(conc)}; set $__errexit ); ${signalText("between", conc)}`,
  );
  const subshell = statements[0]?.pipelines[0]?.commands[0];
  if (subshell?.type === "Subshell") subshell.body.push(...tail);
  return statements;
}
