import { posix } from "node:path";
import { LaneError } from "../../model/errors.ts";
import type { Attempt } from "./shell/attempt.ts";
import { type Answers, type Probe, UNKNOWN } from "./shell/probes.ts";
import type { Trace } from "./shell/run.ts";

/** A run that reached the benchmark although the host answered one probe differently. */
interface Variation {
  trace: Trace;
  probe: Probe;
}

const MAX_RUNS = 48;
/** Tried when a script fails on every answer but `UNKNOWN`, so that there is a second run to compare with. */
const SMALL_ANSWER = "3";

/** Searches for host answers with which the script succeeds. Some must exist, since upstream measured the point. */
export async function findRun(attempt: Attempt): Promise<Trace> {
  const first = await attempt(new Map());
  let run = first;
  const tried = new Set<string>();
  const pending: Answers[] = [];
  for (let runs = 1; run.failure; runs++) {
    for (const probe of run.asked) {
      if (tried.has(probe.key)) continue;
      tried.add(probe.key);
      for (const choice of probe.choices.slice(1).reverse()) pending.push(answering(run.answers, probe, choice));
    }
    // The latest probe is the likeliest cause of a failure.
    const answers = pending.pop();
    if (!answers || runs === MAX_RUNS) throw new LaneError(first.failure);
    run = await attempt(answers);
  }
  return run;
}

/** Gives each probe its other answers, one at a time, and keeps the runs that still reach the benchmark. */
export async function findVariations(base: Trace, attempt: Attempt): Promise<Variation[]> {
  const variations: Variation[] = [];
  const sites = new Set<string>();
  const reached = [base];
  let runs = 0;

  async function vary(from: Trace, probe: Probe, choice: string): Promise<boolean> {
    if (++runs > MAX_RUNS) {
      throw new LaneError(`${posix.basename(probe.site).split(":")[0]} asks the host too much to compare the outcomes`);
    }
    const run = await attempt(answering(from.answers, probe, choice));
    if (run.failure) return false;
    reached.push(run);
    variations.push({ trace: run, probe });
    return true;
  }

  for (const from of reached) {
    for (const probe of from.asked) {
      if (sites.has(probe.site)) continue;
      sites.add(probe.site);
      const given = from.answers.get(probe.key) ?? probe.choices[0];
      let varied = false;
      for (const choice of probe.choices) if (choice !== given) varied = (await vary(from, probe, choice)) || varied;
      if (!varied && given === UNKNOWN) await vary(from, probe, SMALL_ANSWER);
    }
  }
  return variations;
}

function answering(answers: Answers, { key, choices }: Probe, choice: string): Answers {
  const changed = new Map(answers).set(key, choice);
  if (choice === choices[0]) changed.delete(key);
  return changed;
}
