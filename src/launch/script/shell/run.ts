import { setMaxListeners } from "node:events";
import { posix } from "node:path";
import type { ExecResult } from "just-bash";
import type { Budget } from "../../../model/budget.ts";
import { messageOf } from "../../../model/errors.ts";
import type { Env, LaneJob, ReadEntry, TreeEntry } from "../job.ts";
import { Files } from "./file-system.ts";
import { type Answers, COMPUTED, type Probe, Probes } from "./probes.ts";
import type { ShellFile } from "./program.ts";
import type { Signal } from "./signals.ts";

/** A program that the script called. The sandbox records the call and does not run it. */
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

/** What a script has done so far: plain data, so that it can be copied. */
export interface Trace {
  calls: Call[];
  answers: Answers;
  asked: Probe[];
  /** The files that the script wrote. */
  written: Set<string>;
  /** Folders that git would have filled. */
  clones: string[];
  /** Hugging Face ids, by the folders that hold them. */
  checkpoints: Map<string, string>;
  /** Revisions that the script downloads, by Hugging Face id. */
  revisions: Map<string, string>;
  /** The words of every file that has run. */
  words: Set<string>;
  /** Functions that were left out of sourced files. */
  pruned: Set<string>;
  shells: number;
  /** What a launcher has started. */
  container?: Start;
  /** The replay client's variables, when the benchmark began. */
  client?: Env;
}

/** A run's trace. `failure` is set if it stopped short; its probes then show which other answers to try. */
export type RunOutcome = Trace & { failure?: string };

export interface RunSetup {
  job: LaneJob;
  read: ReadEntry;
  budget: Budget;
  phase: "launcher" | "script";
  /** Functions of sourced files that an earlier try left out, and then needed. */
  needed: Set<string>;
  /** Given for a launcher. Collects the words of all code that a try may have run. */
  mentioned?: Set<string>;
}

/** One bash process: the script of a run, or a script that it starts. */
export interface Shell {
  run: Run;
  /** Prepares a file for this shell, and lets it find the commands that the file names. */
  load(source: string, path: string, sourced?: boolean): ShellFile;
  /** The functions of the files that it has loaded. */
  functions: Set<string>;
  /** Runs a script in another bash process, with the same files. */
  spawn(source: string, process: ShellProcess): Promise<ExecResult>;
}

export interface ShellProcess {
  path: string;
  args: string[];
  env: Env;
  cwd: string;
  background?: boolean;
}

export function copyOf(trace: Trace): Trace {
  return {
    ...trace,
    calls: [...trace.calls],
    asked: [...trace.asked],
    written: new Set(trace.written),
    clones: [...trace.clones],
    checkpoints: new Map(trace.checkpoints),
    revisions: new Map(trace.revisions),
    words: new Set(trace.words),
    pruned: new Set(trace.pruned),
  };
}

/** One evaluation, with files of its own. */
export class Run {
  readonly setup: RunSetup;
  readonly files: Files;
  readonly probes: Probes;
  readonly stopper = new AbortController();
  /** The words of a launcher's branches, which count as mentioned once the branch is taken. */
  readonly branches = new Map<string, Set<string>>();
  trace: Trace;
  /** The trace at the benchmark's start, or at the launcher's container. */
  reached?: Trace;
  /** Why the run was stopped. Its trace must then not be used. */
  refusal?: string;
  /** An error of the shell that bash would not have had, or would have stopped at. */
  fault?: string;
  /** A function that was left out was needed after all, so the run has to be repeated. */
  isIncomplete = false;
  /** Set where one run covers several points. Called with the concurrency that has finished, or "" before the first. */
  betweenPoints?: (finished: string) => Promise<void>;

  constructor(setup: RunSetup, root: string, answers: Answers) {
    this.setup = setup;
    // Every shell of the run listens, and a warning would reach the terminal.
    setMaxListeners(0, this.stopper.signal);
    this.trace = {
      calls: [],
      answers,
      asked: [],
      written: new Set(),
      clones: [],
      checkpoints: new Map(),
      revisions: new Map(),
      words: new Set(),
      pruned: new Set(),
      shells: 0,
    };
    this.probes = new Probes(() => this.trace);
    this.files = new Files(root, (path) => this.read(path), {
      trace: () => this.trace,
      onSignal: (signal, detail) => this.onSignal(signal, detail),
      onMissing: (path) => {
        // Whether a checkpoint is already on disk changes where it is read from, and never which one it is.
        const isLocation = /model|hub/i.test(path) && !this.trace.checkpoints.has(posix.dirname(path));
        if (setup.phase === "launcher" || !isLocation) this.probes.ask(`the file ${path}`);
      },
      onRead: (path) => {
        if (this.trace.checkpoints.has(posix.dirname(path)))
          this.probes.ask(`the checkpoint's ${posix.basename(path)}`);
      },
    });
  }

  private async onSignal(signal: Signal, detail: string): Promise<void> {
    if (signal === "enter") this.probes.enter(detail);
    else if (signal === "ask") this.probes.ask(COMPUTED);
    else if (signal === "branch") this.mention(this.branches.get(detail) ?? []);
    else if (signal === "reached") this.finish();
    else await this.betweenPoints?.(detail).catch((error) => this.refuse(messageOf(error)));
  }

  /** A failed read refuses the run, because the shell would treat a thrown error as a missing file. */
  private async read(path: string): Promise<TreeEntry> {
    try {
      return await this.setup.read(path);
    } catch (error) {
      this.refuse(messageOf(error));
      return undefined;
    }
  }

  /** Stops the run instead of throwing, since a script could catch an error. */
  spend(steps: number): void {
    try {
      this.setup.budget.spend({ steps });
    } catch (error) {
      this.refuse(messageOf(error));
    }
  }

  mention(words: Iterable<string>): void {
    const { mentioned } = this.setup;
    if (mentioned) for (const word of words) mentioned.add(word);
  }

  need(name: string): void {
    if (!this.trace.pruned.has(name) || this.setup.needed.has(name)) return;
    this.setup.needed.add(name);
    this.isIncomplete = true;
  }

  finish(): void {
    this.reached ??= copyOf(this.trace);
  }

  refuse(reason: string): void {
    this.refusal ??= reason;
    this.stopper.abort();
  }
}
