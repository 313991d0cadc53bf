import { workersOf } from "../../../model/args.ts";
import { blocks, escapeText } from "../../../report/markdown-text.ts";
import {
  disclosures,
  evidenceBullets,
  isDerived,
  leftOut,
  placeholders,
  scopedBullets,
  services,
  titled,
  workerCounts,
} from "../prose.ts";
import { deltaOf } from "./draft.ts";
import type { Fit } from "./fit.ts";
import { isDisaggregated } from "./workers.ts";

const DERIVED =
  "The lane's worker is `dynamo.vllm`, which the builder offers only for disaggregated serving. " +
  "The preset starts the same engine with `vllm serve`, which was not run.";
const ONE_OF_EACH = "The builder shows one worker of each kind. The lane runs more, as listed under Workers.";
const OWN_ROUTER = "The builder shows its own router and addresses. The lane's are under Services.";
const BEHIND_ROUTER = "The worker listens behind the router under Services, which the builder does not show.";

function hasReplicas({ launch }: Fit): boolean {
  return workersOf(launch).some(({ count }) => count > 1);
}

/** Every way in which the builder's page differs from the lane's launch, as plain text. */
export function differencesOf(fit: Fit): string[] {
  const { launch, caveats } = fit;

  const hasRouter = launch.processes.some(({ kind }) => kind === "router");
  return [
    isDerived(fit) && DERIVED,
    hasReplicas(fit) && ONE_OF_EACH,
    isDisaggregated(launch) ? OWN_ROUTER : hasRouter && BEHIND_ROUTER,
    ...caveats,
  ].filter((text) => text !== false);
}

export function runbookOf(fits: Fit[], repoUrl: string): string {
  const others = services(fits);
  const text = blocks(
    titled("Evidence", evidenceBullets(fits, repoUrl)),
    titled(
      "Differences from the lane",
      scopedBullets(fits, (fit) => differencesOf(fit).map(escapeText)),
    ),
    titled(
      "Disclosures",
      blocks(
        scopedBullets(fits, ({ launch }) => disclosures(launch)),
        leftOut(fits),
      ),
    ),
    fits.some(hasReplicas) &&
      titled(
        "Workers",
        scopedBullets(fits, ({ launch }) => [`${workerCounts(launch)}.`]),
      ),
    titled("Services", others),
    placeholders(`${others} ${JSON.stringify(fits.map(({ draft }) => deltaOf(draft)))}`),
  );
  return `${text}\n`;
}
