/** The folders that a command works in. With `--example`, output and snapshots are the example's own. */
export interface Workspace {
  root: string;
  pipelineDir: string;
  outputDir: string;
  snapshotsDir: string;
  example: boolean;
}

/** Reports a step of long work, how far it is, and what it is working on. */
export type Progress = (step: string, done?: number, total?: number, subject?: string) => void;
