import { CommandError } from "../../model/errors.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import { forkSourceOf } from "../../sources/github/runs.ts";
import { forkCommit } from "../../sources/github.ts";
import type { AttributeInputs } from "../attribute.ts";
import { contains } from "./merges.ts";
import type { PublishedRun } from "./runs.ts";

export interface RunCommit {
  commit: string;
  approximate?: true;
}

const SWEEP_TITLE = /^Run Sweep\b/;

/**
 * The commits to look for a run's points in, best first. Jobs check out the head merged into main, so the merge
 * stands in where the head is gone or lacks a change that main had.
 */
export async function commitsOf(run: PublishedRun, inputs: AttributeInputs): Promise<RunCommit[]> {
  const known = run.known?.approximate ? undefined : run.known?.commit;
  const own = known ?? (await ownCommit(run, inputs).catch((error) => rethrowForLanes(error, run)));
  const merged = run.merges.map(({ head }): RunCommit => ({ commit: head, approximate: true })).reverse();
  if (own && (await inputs.repository.hasCommit(own))) return [{ commit: own }, ...merged];
  // The last sync's commands are exact, which beats approximating them now.
  if (known) throw new DashboardError(`commit ${known} of run ${run.id} is no longer served`);
  if (merged.length === 0)
    throw new DashboardError(`upstream serves neither the commit of run ${run.id} nor its merge`);
  return merged;
}

/** GitHub is needed for a few runs only, so its failure costs just their lanes. */
function rethrowForLanes(error: unknown, run: PublishedRun): undefined {
  if (!(error instanceof CommandError)) throw error;
  if (run.known) return undefined;
  throw new DashboardError(`the commit of run ${run.id} could not be looked up: ${error.message}`);
}

async function ownCommit(run: PublishedRun, inputs: AttributeInputs): Promise<string | undefined> {
  const { repository, github } = inputs;
  let fork = forkSourceOf(run.title);
  if (!fork) {
    if (run.head && !(await ranOnOlderMain(run.head, run, inputs))) return run.head;
    const record = await github.run(run.id, run.attempt);
    if (!record) return SWEEP_TITLE.test(run.title) ? run.head : undefined;
    fork = forkSourceOf(record.title);
    if (!fork) return record.commit;
  }
  return forkCommit(fork.shortCommit, [run.head, await repository.pullHead(fork.pr)], github);
}

/** A head that main had before the merge cannot hold the merged change: the mark of a fork's run. */
async function ranOnOlderMain(
  head: string,
  { merges }: PublishedRun,
  { repository }: AttributeInputs,
): Promise<boolean> {
  const first = merges.at(-1);
  return first !== undefined && first.head !== head && contains(repository, first.base, head);
}
