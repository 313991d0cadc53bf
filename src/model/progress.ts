/** Reports a step of long work, how far it is, and what it is working on. */
export type Progress = (step: string, done?: number, total?: number, subject?: string) => void;

/** Counts the jobs as they finish, and names the first that is still under way. */
export function withProgress<T>(
  jobs: Promise<T>[],
  step: string,
  progress: Progress | undefined,
  names: string[] = [],
): Promise<T>[] {
  const open = new Set(jobs.keys());
  function report(): void {
    const [first = -1] = open;
    progress?.(step, jobs.length - open.size, jobs.length, names[first]);
  }
  if (jobs.length > 0) report();
  return jobs.map((job, index) => job.finally(() => open.delete(index) && report()));
}
