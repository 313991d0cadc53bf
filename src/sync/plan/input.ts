import type { Upstream } from "../../lanes/upstream.ts";
import type { Finding, Skipped } from "../../model/outcome.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { Progress } from "../../model/workspace.ts";
import type { Attribution } from "../attribute.ts";
import type { Overlays } from "../overlay.ts";
import type { Previous } from "../previous.ts";
import type { Scope } from "./scope.ts";

export interface PlanInput {
  upstream: Upstream;
  scope: Scope;
  attribution: Attribution;
  /** Main's keys that cannot be mirrored, with the reason. */
  unreadable: Map<string, string>;
  overlays: Overlays;
  previous: Previous;
  pipeline: Pipeline;
  progress?: Progress;
}

/** Where every lane comes from. Each plan either renders, or has its data in `kept`. */
export interface Plan extends Pick<Snapshot, "lanes" | "missingDonors"> {
  skipped: Skipped[];
  findings: Finding[];
}

export type Part = Partial<Plan>;
export type Failure = Omit<Skipped, "lane">;
