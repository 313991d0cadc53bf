/** The folders that a command works in. With `--example`, output and snapshots are the example's own. */
export interface Workspace {
  root: string;
  pipelineDir: string;
  outputDir: string;
  snapshotsDir: string;
  example: boolean;
}
