import type { Upstream } from "../lanes/pin.ts";
import { requirePullHead } from "../lanes/pin.ts";
import { createLaneReader } from "../lanes/reader.ts";
import { UsageError } from "../model/errors.ts";
import { pullUrl } from "../model/links.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { attempt } from "../model/result.ts";
import { lintChangelog } from "./changelog.ts";
import { joinLints, type LaneLint, lintLanes } from "./lanes.ts";

export interface Lint extends LaneLint {
  pr: number;
  head: string;
}

/** What InferenceX's reviewers would send a pull request back for. It needs git alone. */
export async function lintPull(upstream: Upstream, pipeline: Pipeline, pr: number): Promise<Lint> {
  const { repository, pin } = upstream;
  const head = await requirePullHead(repository, pr);
  const base = await repository.mergeBase(pin, head);
  if (!base || base === head) {
    const cause = base ? "is already part of" : "shares no history with";
    throw new UsageError(
      `Pull request ${pr} ${cause} ${pin.slice(0, 12)}. Give --ref a commit of main from before its merge.`,
    );
  }
  const lint = await attempt(() => lintChange(upstream, pipeline, { pr, base, head }));
  if (lint.ok) return { pr, head, ...lint.value };
  const finding = { code: "file-unreadable", lane: "", message: `${lint.reason}.`, fix: "Correct the file." };
  return { pr, head, lanes: [], findings: [finding], unchecked: [{ subject: "every lane", reason: lint.reason }] };
}

async function lintChange(
  upstream: Upstream,
  pipeline: Pipeline,
  { pr, base, head }: { pr: number; base: string; head: string },
): Promise<LaneLint> {
  const { repository } = upstream;
  const scenarios = [upstream, { ...upstream, reader: createLaneReader(repository, pipeline, "fixed-seq-len") }];
  const [atBase, atHead] = await Promise.all([upstream.reader.masterAt(base), upstream.reader.masterAt(head)]);
  const { patterns, findings } = await lintChangelog(await repository.tree(base), await repository.tree(head), {
    link: pullUrl(repoUrlOf(pipeline.upstream), pr),
    keys: atHead.allKeys,
    deletedKeys: atBase.allKeys.filter((key) => !atHead.allKeys.includes(key)),
  });
  const lanes = await Promise.all(scenarios.map((each) => lintLanes(each, { base, head, patterns })));
  return joinLints([{ lanes: [], findings, unchecked: [] }, ...lanes]);
}
