import { remember, unique } from "../../model/collections.ts";
import { isCommitId } from "../../model/commit-id.ts";
import type { Origin } from "../../model/page.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { DashboardRow, WorkflowInfo } from "../../sources/dashboard-replies.ts";
import type { AttributeInputs } from "../attribute.ts";
import { contains, mergesInPin, mergesOf, type PublishingMerge } from "./merges.ts";

/** A run of upstream that the dashboard has published. */
export interface PublishedRun {
  id: string;
  attempt: number;
  date: string;
  title: string;
  /** What GitHub calls the run's head. For a fork's run, that is a commit of main. */
  head?: string;
  /** Those in the pin, latest first. */
  merges: PublishingMerge[];
  afterPin: boolean;
  /** It measured only the points that its pull request added. */
  isAppended: boolean;
  /** What an earlier sync resolved, which outlives GitHub's record of the run. */
  known?: Origin;
}

/** Undefined for a row that upstream's own workflows did not measure. Throws a DashboardError. */
export type RunFinder = (row: DashboardRow) => Promise<PublishedRun | undefined>;

type RunRef = Pick<PublishedRun, "id" | "attempt" | "date" | "known">;

const RUN_URL = /^https:\/\/github\.com\/([^/]+\/[^/]+)\/actions\/runs\/(\d+)(?:\/attempts\/(\d+))?\/?$/;

export function parseRunUrl(url: string | null): { repository: string; id: string; attempt: number } | undefined {
  const [, repository, id, attempt = "1"] = RUN_URL.exec(url ?? "") ?? [];
  return repository && id ? { repository, id, attempt: Number(attempt) } : undefined;
}

/** Looks up the runs of these rows together, so that git fetches their commits in one round trip. */
export async function findRunsOf(rows: DashboardRow[], inputs: AttributeInputs): Promise<RunFinder> {
  const findRun = createRunFinder(inputs);
  // A failure is remembered, and surfaces where the run is needed.
  await Promise.allSettled(unique(rows.map(({ date }) => date)).map(inputs.dashboard.workflowInfo));
  await Promise.allSettled(rows.map(findRun));
  return findRun;
}

function createRunFinder(inputs: AttributeInputs): RunFinder {
  const runs = new Map<string, Promise<PublishedRun>>();
  const origins = inputs.previous
    .flatMap((lane) => lane.points)
    .filter((point) => point.status === "verified" && point.measurements.length > 0)
    .map((point) => point.origin);
  return async (row) => {
    const link = parseRunUrl(row.run_url);
    if (link?.repository.toLowerCase() !== inputs.pipeline.upstream.repository.toLowerCase()) return undefined;
    return remember(runs, `${link.id}/${link.attempt} ${row.date}`, () => {
      const earlier = origins.filter((origin) => origin.run === link.id);
      const known = earlier.find((origin) => !origin.approximate) ?? earlier[0];
      return findRun({ id: link.id, attempt: link.attempt, date: row.date, known }, row.run_started_at, inputs);
    });
  };
}

async function findRun(
  ref: RunRef,
  startedAt: string | null | undefined,
  inputs: AttributeInputs,
): Promise<PublishedRun> {
  for (const day of new Set([ref.date, startedAt?.match(/^\d{4}-\d\d-\d\d/)?.[0] ?? ref.date])) {
    const info = await inputs.dashboard.workflowInfo(day);
    const isListed = [...info.runs, ...info.runConfigs].some((each) => each.github_run_id === ref.id);
    if (isListed) return runFrom(ref, info, inputs);
  }
  throw new DashboardError(`the dashboard shows rows of run ${ref.id} but does not list it on ${ref.date}`);
}

async function runFrom(ref: RunRef, info: WorkflowInfo, { repository, pin }: AttributeInputs): Promise<PublishedRun> {
  const title = info.runs.find((run) => run.github_run_id === ref.id)?.name ?? "";
  const head = info.runConfigs
    .filter((config) => config.github_run_id === ref.id)
    .map((config) => config.head_sha ?? "")
    .find(isCommitId);
  const changelogs = info.changelogs.filter((entry) => entry.workflow_run_id === ref.id);
  const published = mergesOf(changelogs, repository);
  const [merges] = await Promise.all([mergesInPin(published, repository, pin), head && repository.hasCommit(head)]);
  const afterPin =
    published.length > 0
      ? merges.length === 0
      : head !== undefined && head !== pin && !ref.known && (await contains(repository, head, pin));
  return { ...ref, title, head, merges, afterPin, isAppended: changelogs.some((entry) => entry.append_only) };
}
