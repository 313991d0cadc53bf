import type { LaneReader } from "../../lanes/reader.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { LanePlan } from "../../model/snapshot.ts";
import type { Progress } from "../../model/workspace.ts";
import type { Dashboard } from "../../sources/dashboard.ts";
import type { GitHub } from "../../sources/github.ts";
import type { Repository } from "../../sources/repository.ts";

export interface AttributeInputs {
  /** Keys of the master config at the pin. */
  keys: string[];
  pin: string;
  reader: Pick<LaneReader, "masterAt">;
  repository: Repository;
  dashboard: Dashboard;
  github: Pick<GitHub, "run" | "expandCommit">;
  pipeline: Pipeline;
  /** The lanes of the last snapshot. */
  previous: LanePlan[];
  progress?: Progress;
}
