import type { RenderedLane, RenderedPoint } from "../lanes/reader.ts";
import type { ReviewFacts } from "../model/pipeline/review.ts";
import type { Result } from "../model/result.ts";
import type { LaneConfig, Row, Tree } from "../model/upstream.ts";
import type { Variant } from "../upstream/recipe/variants.ts";
import type { FileLine } from "./lines.ts";

export interface Fault {
  verdict: "failed";
  text: string;
  fix: string;
  at: FileLine;
  row?: Row;
  concs?: number[];
  /** Tells it from a fault of main's that has the same text. */
  identity?: string;
}

/** What a rule saw: a fault, something that it could not check, or the evidence for a pass. */
export type Observation = Fault | { verdict: "unchecked" | "passed"; text: string };

export function fault(at: FileLine, text: string, fix: string, of: Pick<Fault, "row" | "concs"> = {}): Fault {
  return { verdict: "failed", text, fix, at, row: of.row, concs: of.concs };
}

export function doubt(text: string): Observation {
  return { verdict: "unchecked", text };
}

export function evidence(text: string): Observation {
  return { verdict: "passed", text };
}

/** The variant of a recipe that a row runs, before the binder has written to it. */
export interface RowRecipe extends Variant {
  path: string;
  row: Row;
}

/** What is the same for every lane of one review. */
export interface ReviewTerms {
  /** Absent for a working copy that has no pull request yet. */
  pr?: number;
  /** The day whose rules apply. */
  day: string;
  facts: ReviewFacts;
  /** The merge base. */
  base: Tree;
}

/** A lane at one commit. */
export interface ReviewedLane extends ReviewTerms {
  tree: Tree;
  config: LaneConfig;
  rendered: Result<RenderedLane>;
  /** None where the lane cannot be rendered. */
  points: ReviewedPoint[];
  /** Those that could be read. */
  recipes: RowRecipe[];
  /** Its recipes or scripts, and the files that they name. */
  ownFiles: string[];
}

export interface ReviewedPoint extends Omit<RenderedPoint, "row">, Pick<RenderedLane, "engine"> {
  row: Row;
}

/** It runs at the head, and then at the merge base to tell which faults main already had. */
export interface LaneRule {
  code: string;
  observe(lane: ReviewedLane): Promise<Observation[]>;
}

/** Joins what is seen of each item. */
export async function observeEach<Item>(
  items: Item[],
  observe: (item: Item) => Promise<Observation[]>,
): Promise<Observation[]> {
  return (await Promise.all(items.map(observe))).flat();
}
