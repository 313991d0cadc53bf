import type { Progress } from "./workspace.ts";

/** Counts the jobs as they finish. */
export function withProgress<T>(jobs: Promise<T>[], step: string, progress: Progress | undefined): Promise<T>[] {
  let done = 0;
  return jobs.map((job) => job.finally(() => progress?.(step, ++done, jobs.length)));
}
