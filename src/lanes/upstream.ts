import { LaneError, UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import type { Progress } from "../model/workspace.ts";
import { openRepository, type Repository } from "../sources/repository.ts";
import { createLaneReader, type LaneReader, orLaneError } from "./reader.ts";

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
export async function withUpstream<T>(
  { repo, ref, progress }: PinOptions,
  pipeline: Pipeline,
  work: (upstream: Upstream) => Promise<T>,
): Promise<T> {
  const location = repo ?? `${repoUrlOf(pipeline.upstream)}.git`;
  const repository = await openRepository(location, { branch: pipeline.upstream.branch, progress });
  try {
    const pin = await repository.resolve(ref);
    const reader = createLaneReader(repository, pipeline);
    const master = await orLaneError(() => reader.masterAt(pin));
    if (master instanceof LaneError) {
      throw new UsageError(
        `Upstream cannot be read at ${pin.slice(0, 12)}: ${master.message}. Check --repo and --ref.`,
      );
    }
    return await work({ repository, reader, pin });
  } finally {
    await repository.close();
  }
}
