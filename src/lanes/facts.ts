import { engineFor } from "../launch/engines/index.ts";
import type { LaneFacts } from "../model/pipeline/lane-filter.ts";
import { attemptSync, valueIfOk } from "../model/result.ts";
import type { MasterConfig } from "../upstream/master-config.ts";

/** A lane that cannot be read has few facts. It is then in every scope that it may be in, so its failure is not hidden. */
export function factsAt(master: MasterConfig, key: string): LaneFacts {
  const config = valueIfOk(attemptSync(() => master.lane(key)));
  const engine = config && valueIfOk(attemptSync(() => engineFor(config.framework)));
  return {
    lane: key,
    engine: engine?.id,
    vendor: config?.vendor,
    hardware: config?.hardware,
    page: config?.modelPrefix,
  };
}
