import type * as z from "zod";
import { acceptanceSchema } from "./acceptance.ts";
import { clustersSchema } from "./clusters.ts";
import { dashboardSchema } from "./dashboard.ts";
import { harmlessSchema } from "./harmless.ts";
import { imagesSchema } from "./images.ts";
import { pagesSchema } from "./pages.ts";
import { reportSettingsSchema } from "./report.ts";
import { reviewSchema } from "./review.ts";
import { scriptsSchema } from "./scripts.ts";
import { settingsSchema } from "./settings.ts";
import { targetsSchema } from "./targets.ts";
import { tiersSchema } from "./tiers.ts";
import { upstreamSchema } from "./upstream.ts";

/** One schema per file of `pipeline/`, for the packaged file with the workspace's merged over it. */
export const pipelineSchemas = {
  upstream: upstreamSchema,
  dashboard: dashboardSchema,
  pages: pagesSchema,
  settings: settingsSchema,
  clusters: clustersSchema,
  tiers: tiersSchema,
  acceptance: acceptanceSchema,
  harmless: harmlessSchema,
  review: reviewSchema,
  scripts: scriptsSchema,
  images: imagesSchema,
  targets: targetsSchema,
  report: reportSettingsSchema,
};

export type Pipeline = { [Name in keyof typeof pipelineSchemas]: z.infer<(typeof pipelineSchemas)[Name]> } & {
  /** The ids of the rules and cluster facts that come with the package. */
  packagedRules: string[];
};

export function ruleIdsOf({ settings, clusters }: Pick<Pipeline, "settings" | "clusters">): string[] {
  return [...settings.rules, ...clusters.facts].map(({ id }) => id);
}
