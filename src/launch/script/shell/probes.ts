/** Stands for what the host would have said. It is a number, so that arithmetic carries it along. */
export const UNKNOWN = "730190427";

const UNKNOWN_WORD = [".", ".", ",", ":", "=", "/", "-", "_", "xX", ""].map((mark) => UNKNOWN + mark).join("");

/** An answer of several lines, words and fields, for a script that takes one apart. */
export const UNKNOWN_TEXT = `${UNKNOWN_WORD} ${UNKNOWN_WORD} ${UNKNOWN_WORD}\n`.repeat(3);

export const COMPUTED = "a value from the host";
export const WEIGHTS_CHECK = "a check of the checkpoint's files";
export const LOCAL_REQUEST = "a request to a local server";

/** These must succeed sooner or later for a benchmark to start, so no other status needs to be tried. */
const ROUTINE_CHECKS = [WEIGHTS_CHECK, LOCAL_REQUEST];

/** A place where the script used something that only the real host knows. */
export interface Probe {
  site: string;
  /** The site, and what it asked this time. */
  key: string;
  /** Such as `nproc` or "the file /opt/x". */
  question: string;
  kind: "status" | "output";
  /** The first is given unless the run's answers name another. */
  choices: string[];
}

export type Answers = ReadonlyMap<string, string>;

/** Tracks the questions that one run puts to the host, and answers them. */
export class Probes {
  private readonly trace: () => { asked: Probe[]; answers: Answers };
  private readonly questions: string[] = [];
  private readonly entered = new Map<string, number>();

  private lastEntry = 0;

  constructor(trace: Probes["trace"]) {
    this.trace = trace;
  }

  get count(): number {
    return this.questions.length;
  }

  ask(question: string): void {
    this.questions.push(question);
  }

  /** For work on an answer. If the question came from the same place, it stays the one that is named. */
  askAgain(question: string): void {
    if (this.questions.length <= this.lastEntry) this.ask(question);
  }

  enter(site: string): void {
    this.lastEntry = this.questions.length;
    this.entered.set(site, this.questions.length);
  }

  /** Whether the host was asked since the site was entered. */
  isOpen(site: string): boolean {
    return this.questions.length > (this.entered.get(site) ?? Number.POSITIVE_INFINITY);
  }

  /** Forgets what the site asked, if those were routine checks. */
  dismissRoutineChecks(site: string): void {
    const from = this.entered.get(site) ?? 0;
    if (this.questions.slice(from).every((question) => ROUTINE_CHECKS.includes(question))) this.questions.splice(from);
  }

  /** Answers what the site asked and clears it, so that enclosing sites do not ask it again. */
  answer(site: string, kind: Probe["kind"], choices: [string, ...string[]]): string {
    const question = this.questions.splice(this.entered.get(site) ?? 0).at(-1) ?? "";
    const key = `${site} ${question}`;
    this.trace().asked.push({ site, key, question, kind, choices });
    return this.trace().answers.get(key) ?? choices[0];
  }
}
