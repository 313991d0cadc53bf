import type { ChangeRule } from "../change.ts";
import type { LaneRule } from "../rule.ts";
import { acceptanceForced } from "./acceptance-forced.ts";
import { acceptanceMissing } from "./acceptance-missing.ts";
import { acceptancePinned } from "./acceptance-pinned.ts";
import { appendOnly } from "./append-only.ts";
import { changelogText } from "./changelog-text.ts";
import { chatTemplate } from "./chat-template.ts";
import { componentVersion } from "./component-version.ts";
import { concurrencyList } from "./concurrency-list.ts";
import { draftPrecision } from "./draft-precision.ts";
import { duplicateKey } from "./duplicate-key.ts";
import { engineOrder } from "./engine-order.ts";
import { figureRules } from "./figures.ts";
import { fragmentField } from "./fragment-field.ts";
import { gpusPerWorker } from "./gpus-per-worker.ts";
import { imageMismatch } from "./image-mismatch.ts";
import { imageNotUpstream } from "./image-not-upstream.ts";
import { patchWaiver } from "./patch-waiver.ts";
import { recipeUnresolved } from "./recipe-unresolved.ts";
import { scriptUnresolved } from "./script-unresolved.ts";
import { speculationLabel } from "./speculation-label.ts";
import { streamInterval } from "./stream-interval.ts";
import { topology } from "./topology.ts";

export const CHANGE_RULES: ChangeRule[] = [changelogText, duplicateKey, engineOrder, appendOnly];

export const LANE_RULES: LaneRule[] = [
  recipeUnresolved,
  scriptUnresolved,
  fragmentField,
  topology,
  ...figureRules,
  gpusPerWorker,
  acceptanceMissing,
  acceptancePinned,
  acceptanceForced,
  speculationLabel,
  chatTemplate,
  draftPrecision,
  imageMismatch,
  imageNotUpstream,
  componentVersion,
  concurrencyList,
  streamInterval,
  patchWaiver,
];
