import * as z from "zod";
import { COMMIT_ID } from "../commit-id.ts";
import { parsePullNumber } from "../pull-number.ts";
import { laneFilterSchema } from "./lane-filter.ts";

const PULL_HINT = 'expected a pull request: 4673, "#4673" (in quotes, or YAML reads a comment) or its URL';

const pullSchema = z.unknown().transform((value, context) => {
  const number = parsePullNumber(String(value));
  if (number === undefined) context.addIssue({ code: "custom", message: PULL_HINT });
  return number ?? z.NEVER;
});

const pinnedLaneSchema = z.strictObject({
  use: z.enum(["donor", "frozen"]),
  commit: z.string().regex(COMMIT_ID, "expected a full commit id of 40 hex digits"),
  run: z.union([z.int(), z.string().regex(/^\d+$/)], "expected the number of a GitHub Actions run").transform(String),
  attempt: z.int().optional(),
  pr: pullSchema.optional(),
  date: z.iso.date().optional(),
});
export type PinnedLane = z.infer<typeof pinnedLaneSchema>;

export const upstreamSchema = z.strictObject({
  repository: z.string().regex(/^[\w.-]+\/[\w.-]+$/, "expected owner/name"),
  branch: z.string().regex(/^\w[\w./-]*$/, "expected a branch name"),
  dashboardUrl: z.url(),
  massDropShare: z.number().min(0).max(1),
  scope: laneFilterSchema,
  superseded: z.enum(["keep", "drop"]),
  discover: z.strictObject({
    labels: z.array(z.string()),
    include: z.array(pullSchema),
    exclude: z.array(pullSchema),
  }),
  pinnedLanes: z.record(z.string(), pinnedLaneSchema),
});

export function repoUrlOf({ repository }: { repository: string }): string {
  return `https://github.com/${repository}`;
}
