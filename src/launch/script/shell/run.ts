import type { ScriptRules } from "../../../model/pipeline/scripts.ts";
import type { Env, LaneJob, ReadEntry } from "../job.ts";
import { Files } from "./file-system.ts";
import { type Answers, Probes } from "./probes.ts";

/** A program that the script ran, and that the sandbox only noted. */
export interface Call {
  argv: string[];
  env: Env;
  cwd: string;
  stdin: string;
  /** Set for a process that keeps running. */
  kind?: string;
  /** The files that a process names, by path, as they were when it started. */
  files?: Map<string, string>;
}

/** What a launcher started, or what a launcher is started with. */
export interface Start {
  /** The folder at which the repository is mounted. */
  root: string;
  /** From the repository's root. */
  script: string;
  env: Env;
}

export interface RunSetup {
  job: LaneJob;
  read: ReadEntry;
  phase: "launcher" | "script";
  /** Whether sourced files may lose the functions that nothing names. */
  prune: boolean;
}

/** Everything about one evaluation. Nothing of it is shared with another. */
export class Run {
  readonly setup: RunSetup;
  readonly rules: ScriptRules;
  readonly files: Files;
  readonly probes: Probes;
  readonly calls: Call[] = [];
  /** Hugging Face ids, by the folders that hold them. */
  readonly checkpoints = new Map<string, string>();
  /** Revisions that the script downloads, by Hugging Face id. */
  readonly revisions = new Map<string, string>();
  /** The words of every file that has run. */
  readonly words = new Set<string>();
  readonly pruned = new Set<string>();
  readonly stopper = new AbortController();
  /** Set once the run has got where it should: the benchmark's start, or the launcher's container. */
  reached = false;
  container?: Start;
  /** Why no result can be trusted. */
  refusal?: string;
  /** A pruned function was wanted after all. */
  needsWholeFiles = false;
  /** Why the script ended early. */
  failure?: string;
  shells = 0;

  constructor(setup: RunSetup, root: string, answers: Answers) {
    this.setup = setup;
    this.rules = setup.job.rules;
    this.probes = new Probes(answers);
    this.files = new Files(root, setup.read, (path) => {
      // Whether a checkpoint is already on disk changes where it is read from, and never which one it is.
      const isCheckpoint =
        setup.phase === "script" && /model|hub/i.test(path) && !this.checkpoints.has(path.replace(/\/[^/]*$/, ""));
      if (!isCheckpoint) this.probes.ask(`the file ${path}`);
    });
  }

  finish(): void {
    this.reached = true;
    this.stopper.abort();
  }

  refuse(reason: string): void {
    this.refusal ??= reason;
    this.stopper.abort();
  }
}
