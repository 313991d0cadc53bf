import { imageVerdicts } from "../checks/images/verdicts.ts";
import { offlineChecks } from "../checks/index.ts";
import { summarizeSanitizing } from "../lanes/sanitize/summary.ts";
import type { Upstream } from "../lanes/upstream.ts";
import type { OverlayOutcome, SyncOutcome } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { SNAPSHOT_FORMAT, type Snapshot } from "../model/snapshot.ts";
import type { SyncChoices } from "../model/sync.ts";
import { digestOf } from "../sources/digest.ts";
import { toolVersion } from "../sources/installation.ts";
import type { Services } from "../sources/services.ts";
import { assemble, type PlannedLane, renderPlans } from "./assemble.ts";
import { attribute } from "./attribute.ts";
import { refuseMassDrop } from "./guards.ts";
import { type Claim, claimOf, emptyOutcome, isWorthOverlaying } from "./overlay/claims.ts";
import { discoverOverlays } from "./overlay/discover.ts";
import { chooseOverlays, readPulls } from "./overlay/pulls.ts";
import { overlay } from "./overlay.ts";
import { sortMainKeys } from "./plan/main-lanes.ts";
import { scopeOf, withStandingFindings } from "./plan/scope.ts";
import { withoutAttribution } from "./plan/unattributed.ts";
import { planLanes } from "./plan.ts";
import { isOnPage, type Previous } from "./previous.ts";

interface SyncInput extends SyncChoices {
  upstream: Upstream;
  /** Absent in a git-only sync. */
  services?: Services;
  pipeline: Pipeline;
  previous: Previous;
}

export interface Synced {
  output: Output;
  snapshot: Snapshot;
  outcome: SyncOutcome;
  warnings?: string[];
}

/** Chains the stages from the pin to the checks. It writes nothing. */
export async function computeSync(input: SyncInput): Promise<Synced> {
  const { upstream, services, pipeline, previous, progress } = input;
  const { claims, released } = await readOverlays(input);
  const scope = await scopeOf(upstream, input.lanes ?? [], claims, [...previous.shown.keys()]);
  const { readable: keys, unreadable } = await sortMainKeys(upstream, scope.mainKeys);

  const attribution = services
    ? await attribute({ ...upstream, ...services, keys, pipeline, previous: previous.plans, progress })
    : await withoutAttribution(upstream, keys, previous);
  const onMain = attribution.measured;
  const overlays = await overlay({ upstream, claims, github: services?.github, onMain, previous: previous.plans });
  const plan = await planLanes({ upstream, scope, attribution, unreadable, overlays, previous, pipeline, progress });
  const share = pipeline.upstream.massDropShare;
  if (!input.force) await refuseMassDrop(upstream, { previous, plans: plan.lanes, overlays, share });

  const planned = await renderPlans(upstream, plan.lanes);
  const facts = { pin: upstream.pin, images: await imagesOf(planned, input), missingDonors: plan.missingDonors };
  const { output, plans } = assemble(planned, facts, pipeline);

  const { newSettings, findings, rulesUsed } = summarizeSanitizing(planned);
  const found = [...attribution.findings.filter(({ lane }) => !lane || scope.has(lane)), ...plan.findings, ...findings];
  const gitOnly = !services;
  return {
    output,
    snapshot: { ...stampAfter(previous, pipeline), gitOnly, ...facts, overlays: overlays.remembered, lanes: plans },
    outcome: {
      gitOnly,
      overlays: [...overlays.outcomes, ...released],
      skipped: plan.skipped,
      unmeasuredPoints: [
        ...attribution.unmeasuredPoints.filter(({ lane }) => scope.has(lane) && !overlays.taken.has(lane)),
        ...(previous.report?.unmeasuredPoints.filter(({ lane }) => !scope.has(lane)) ?? []),
      ],
      newSettings,
      findings: withStandingFindings(found, previous, scope),
      checks: offlineChecks({ output, pipeline, rulesUsed: scope.isWhole ? rulesUsed : undefined }),
      remarks: attribution.remarks,
    },
  };
}

/** The number and versions of the next snapshot. */
export function stampAfter(
  previous: Previous,
  pipeline: Pipeline,
): Pick<Snapshot, "format" | "sequence" | "parent" | "tool" | "rules"> {
  const parent = previous.snapshot?.sequence ?? null;
  return {
    format: SNAPSHOT_FORMAT,
    sequence: (parent ?? 0) + 1,
    parent,
    tool: toolVersion(),
    rules: digestOf(pipeline),
  };
}

async function readOverlays({ upstream, services, pipeline, previous, progress, ...choices }: SyncInput): Promise<{
  claims: Claim[];
  released: OverlayOutcome[];
}> {
  const { requests, released } = chooseOverlays({
    named: choices.overlays ?? [],
    dropped: choices.dropOverlays ?? [],
    discovered: choices.discover && services ? await discoverOverlays(services.github, pipeline) : undefined,
    remembered: previous.snapshot?.overlays ?? [],
  });
  if (requests.length > 0) progress?.("Reading overlays");
  const pulls = await readPulls(requests, upstream.repository, services?.github);
  return {
    claims: (await Promise.all(pulls.map((pull) => claimOf(upstream, pull)))).filter(isWorthOverlaying),
    released: released.map(({ pr, head }) => ({ ...emptyOutcome(pr, head, "dropped"), ended: true })),
  };
}

async function imagesOf(planned: PlannedLane[], input: SyncInput): Promise<Snapshot["images"]> {
  const lanes = planned.filter(({ plan }) => isOnPage(plan)).map(({ lane }) => lane);
  const donors = planned.map(({ lane }) => lane);
  const { services, pipeline, progress } = input;
  const previous = input.previous.snapshot?.images ?? [];
  if (services && input.images !== false)
    return imageVerdicts({ lanes, donors, previous, http: services.http, pipeline, progress });
  const used = new Set(lanes.flatMap(({ points }) => points.map(({ image }) => image)));
  return previous.filter(({ image }) => used.has(image));
}
