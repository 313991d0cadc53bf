import type { PointLabels } from "../../lanes/labels.ts";
import type { Engine } from "../../launch/engine.ts";
import type { FIGURE_CODES } from "../../model/lanes.ts";
import type { Launch } from "../../model/launch.ts";
import type { Declared } from "../../model/page.ts";
import type { ReviewFacts } from "../../model/pipeline/review.ts";

interface LabelledLaunch {
  launch: Launch;
  declared: Declared;
  labels: PointLabels;
  engine: Engine;
}

/** A way in which a point's published figures can mislead. `sync`, `check` and `lint` share these. */
export interface FigureRule {
  /** Of the finding, and of the note that discloses it. */
  code: (typeof FIGURE_CODES)[number];
  fix: string;
  /** The value found, the right one, and what that means for the figures. It runs on every point of every sync. */
  faultOf(point: LabelledLaunch, facts: ReviewFacts): string | undefined;
}
