import { UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import type { Progress } from "../model/progress.ts";
import { attempt } from "../model/result.ts";
import { openRepository, type Repository } from "../sources/repository.ts";
import { createLaneReader, type LaneReader } from "./reader.ts";

/** InferenceX, frozen at one commit. */
export interface Upstream {
  repository: Repository;
  reader: LaneReader;
  pin: string;
}

interface PinOptions {
  /** A URL or a local clone; by default the pipeline's repository. */
  repo?: string;
  /** By default the tip of main. */
  ref?: string;
  progress?: Progress;
}

/** Opens upstream at the pin for the length of some work. */
export async function withPin<T>(
  { repo, ref, progress }: PinOptions,
  pipeline: Pipeline,
  work: (upstream: Upstream) => Promise<T>,
): Promise<T> {
  const location = repo ?? `${repoUrlOf(pipeline.upstream)}.git`;
  const repository = await openRepository(location, { branch: pipeline.upstream.branch, progress });
  try {
    const pin = await repository.resolve(ref);
    const reader = createLaneReader(repository, pipeline);
    const master = await attempt(() => reader.masterAt(pin));
    if (!master.ok) {
      throw new UsageError(`Upstream cannot be read at ${pin.slice(0, 12)}: ${master.reason}. Check --repo and --ref.`);
    }
    return await work({ repository, reader, pin });
  } finally {
    repository.close();
  }
}

export async function requirePullHead(repository: Repository, pr: number): Promise<string> {
  const head = await repository.pullHead(pr);
  if (!head) throw noSuchPull(pr);
  return head;
}

export function noSuchPull(pr: number): UsageError {
  const ref = `refs/pull/${pr}/head`;
  return new UsageError(
    `Upstream has no pull request ${pr} (${ref}). Check the number; in a local clone, run \`git fetch origin ${ref}:${ref}\`.`,
  );
}
