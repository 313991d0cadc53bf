import { LaneError } from "./errors.ts";

/** What rendering can cost, and the most that one lane and one pull request may. docs/operating.md has real use. */
const MEASURES = {
  points: { unit: "points", lane: 1_000, pull: 10_000 },
  characters: { unit: "characters of launches", lane: 4_000_000, pull: 40_000_000 },
  values: { unit: "recipe values to match", lane: 10_000_000, pull: 50_000_000 },
  steps: { unit: "steps of the shell", lane: 200_000, pull: 1_000_000 },
  // For commands that are few but slow. A lane's own time is kept by its thread's watchdog.
  seconds: { unit: "seconds in the shell", lane: Number.POSITIVE_INFINITY, pull: 600 },
  stops: { unit: "scripts stopped for time or memory", lane: Number.POSITIVE_INFINITY, pull: 2 },
};

type Measure = keyof typeof MEASURES;
export type Cost = Partial<Record<Measure, number>>;

/** Counts what a lane or a pull request has cost so far, and refuses it at the first excess. */
export class Budget {
  readonly spent: Cost = {};
  private readonly scope: "lane" | "pull";

  constructor(scope: "lane" | "pull" = "lane") {
    this.scope = scope;
  }

  /** Adds a cost that another budget has already judged. */
  record(cost: Cost): void {
    for (const measure of Object.keys(cost) as Measure[]) {
      this.spent[measure] = (this.spent[measure] ?? 0) + (cost[measure] ?? 0);
    }
  }

  spend(cost: Cost): void {
    this.record(cost);
    for (const measure of Object.keys(this.spent) as Measure[]) {
      const { unit, [this.scope]: limit } = MEASURES[measure];
      if ((this.spent[measure] ?? 0) <= limit) continue;
      const subject = this.scope === "lane" ? "one lane" : "one pull request";
      throw new LaneError(`it is over the budget of ${limit.toLocaleString("en-US")} ${unit} for ${subject}`);
    }
  }
}

/** About the length of a value's JSON, which could be too long to build. */
export function charactersOf(value: unknown): number {
  if (typeof value === "string") return value.length + 3;
  if (typeof value !== "object" || value === null) return 4;
  let sum = 2;
  for (const [key, each] of Object.entries(value)) sum += key.length + 3 + charactersOf(each);
  return sum;
}
