import { imageVerdicts } from "../checks/images/verdicts.ts";
import { type Deletion, deletionOf } from "../lanes/deletion.ts";
import type { Upstream } from "../lanes/pin.ts";
import { type LaneVersion, renderVersion, renderWholeLane } from "../lanes/version.ts";
import { engineFor } from "../launch/engines/index.ts";
import { lookUp, remember, unique } from "../model/collections.ts";
import type { ImageVerdict } from "../model/page.ts";
import type { PinnedLane } from "../model/pipeline/upstream.ts";
import { withProgress } from "../model/progress.ts";
import { attempt, type Failure, type Result, valueIfOk } from "../model/result.ts";
import type { LaneRecord } from "../model/snapshot.ts";
import type { SyncChoices, SyncOptions } from "../model/sync.ts";
import type { LaneConfig } from "../model/upstream.ts";
import type { MasterConfig } from "../upstream/master-config.ts";
import { withoutAttribution } from "./attribute/git-only.ts";
import { type Attribution, attribute } from "./attribute.ts";
import { submittedLane } from "./build.ts";
import { lastGoodOfMain } from "./decide.ts";
import { NO_KEYS } from "./drift.ts";
import { refuseToLoseAttribution } from "./guards.ts";
import { readClaims } from "./overlay/claims.ts";
import { type OverlayInput, type RenderedOverlay, renderOverlay } from "./overlay.ts";
import { isOfMain, isOnPage, type Previous } from "./previous.ts";
import { type SyncScope, scopeOf } from "./scope.ts";
import type { SyncContext } from "./sync.ts";

/** A lane as a snapshot records it, with its launches. They are absent only where the record keeps its own data. */
export interface RecordedLane {
  record: LaneRecord;
  version?: LaneVersion;
}

/** Every version of one key that its fate can depend on, apart from those in overlays. */
export interface LaneVersions {
  key: string;
  inScope: boolean;
  /** Its key at the pin. Absent if main has none. */
  config?: Result<LaneConfig>;
  /** What the dashboard has measured of main's lane. Absent if this sync has no use for it. */
  main?: Result<LaneVersion>;
  /** What the last sync showed. Like `mainBefore`, it is read only where today's version may not do. */
  shownBefore?: RecordedLane;
  /** Main's version at the last sync, which an overlay may have covered. */
  mainBefore?: RecordedLane;
  /** Where main has deleted the key since the last sync. */
  deletion?: Deletion;
  /** The version that `pipeline/` pins by commit and run. */
  pinned?: { use: PinnedLane["use"]; version: Result<LaneVersion> };
}

/** All that a sync reads from the world. */
export interface Gathered extends Pick<Attribution, "unmeasuredPoints" | "withdrawals" | "findings" | "remarks"> {
  pin: string;
  gitOnly: boolean;
  /** The pin is older than the last sync's. */
  wentBack: boolean;
  scope: SyncScope;
  lanes: LaneVersions[];
  overlays: RenderedOverlay[];
  /** Pull requests that `--discover` leaves alone, because they were dropped. */
  dropped: number[];
  previous: Previous;
}

export async function gather(
  upstream: Upstream,
  { services, pipeline }: SyncContext,
  choices: SyncOptions,
  previous: Previous,
): Promise<Gathered> {
  const { repository, reader, pin } = upstream;
  const { progress } = choices;
  const master = await reader.masterAt(pin);
  const overlaying = readClaims(upstream, services?.github, pipeline, choices, previous.snapshot);
  const scoping = scopeOf(upstream, pipeline, choices, overlaying, previous);

  async function attributeMain(): Promise<Attribution> {
    const scope = await scoping;
    if (!services && !choices.force && !choices.dryRun) refuseToLoseAttribution(previous, scope);
    const { keys, unreadable } = await sortByReadability(master, scope.mainKeys);
    const attribution = services
      ? await attribute({ ...upstream, ...services, keys, pipeline, previous: previous.records, progress })
      : await withoutAttribution(upstream, keys, previous);
    return { ...attribution, lanes: new Map([...attribution.lanes, ...unreadable]) };
  }

  // The dashboard answers while pull requests are compared.
  const [{ claims, dropped }, scope, attribution] = await Promise.all([overlaying, scoping, attributeMain()]);
  const onMain = attribution.lanes;
  const mainVersions = new Map<string, Promise<Result<LaneVersion> | undefined>>();
  const renderMain = (key: string): Promise<LaneVersions["main"]> =>
    remember(mainVersions, key, async () => {
      const pins = onMain.get(key);
      return pins?.ok ? renderVersion(upstream, key, pins.value) : pins;
    });
  const mainVersionOf: OverlayInput["mainVersionOf"] = async (key) => {
    const main = await renderMain(key);
    return lastGoodOfMain({ main, ...(main?.ok === false && (await versionsBefore(upstream, key, previous))) });
  };
  const input = { upstream, github: services?.github, onMain, mainVersionOf, previous };
  const overlays = await Promise.all(claims.map((claim) => renderOverlay(claim, input)));
  const lastPin = previous.snapshot?.pin ?? pin;
  const { pinnedLanes } = pipeline.upstream;
  const all = unique([
    ...master.keys,
    ...overlays.flatMap(({ lanes }) => [...lanes.keys()]),
    ...previous.records.map(({ key }) => key),
    ...Object.keys(pinnedLanes),
  ]);

  async function versionsOf(key: string): Promise<LaneVersions> {
    const hasVanished = master.keys.length === 0 && previous.shown.get(key)?.use === "shown";
    const [main, pinned] = [hasVanished ? NO_KEYS : await renderMain(key), lookUp(pinnedLanes, key)];
    const isOnMain = master.keys.includes(key);
    const mayBeHeld = !main?.ok || !scope.has(key) || overlays.some(({ lanes }) => lanes.get(key)?.ok === false);
    return {
      key,
      inScope: scope.has(key),
      config: isOnMain ? await attempt(() => master.lane(key)) : undefined,
      main,
      deletion:
        !isOnMain && !hasVanished && previous.shown.has(key) ? await deletionOf(upstream, key, lastPin) : undefined,
      ...(mayBeHeld && (await versionsBefore(upstream, key, previous))),
      pinned: pinned && { use: pinned.use, version: await renderPinned(upstream, key, pinned) },
    };
  }

  const lanes = await Promise.all(withProgress(all.map(versionsOf), "Rendering lanes", progress));
  const wentBack = lastPin !== pin && (await repository.isAncestor(pin, lastPin));
  return { ...attribution, pin, gitOnly: !services, wentBack, scope, lanes, overlays, dropped, previous };
}

/** The dashboard is not asked about a key that could not be mirrored anyway. */
async function sortByReadability(
  master: MasterConfig,
  keys: string[],
): Promise<{ keys: string[]; unreadable: Map<string, Failure> }> {
  const unreadable = new Map<string, Failure>();
  for (const key of keys) {
    const engine = await attempt(() => engineFor(master.lane(key).framework));
    if (!engine.ok) unreadable.set(key, engine);
  }
  return { keys: keys.filter((key) => !unreadable.has(key)), unreadable };
}

async function versionsBefore(
  upstream: Upstream,
  key: string,
  { records, shown }: Previous,
): Promise<Pick<LaneVersions, "shownBefore" | "mainBefore">> {
  const ofMain = records.find((record) => record.key === key && isOfMain(record));
  const [shownBefore, mainBefore] = await Promise.all(
    [shown.get(key), ofMain].map(
      async (record) => record && { record, version: valueIfOk(await renderVersion(upstream, key, record.points)) },
    ),
  );
  return { shownBefore, mainBefore };
}

function renderPinned(upstream: Upstream, key: string, pinned: PinnedLane): Promise<Result<LaneVersion>> {
  const { commit, run, attempt = null, pr = null, date = null } = pinned;
  return renderWholeLane(upstream, key, "verified", { commit, run, attempt, pr, date });
}

/** Asks the registries about the images that will be shown. Without them, the last verdicts stand. */
export async function gatherImages(
  decided: RecordedLane[],
  { services, pipeline }: SyncContext,
  { images, progress }: SyncChoices,
  { snapshot }: Previous,
): Promise<ImageVerdict[]> {
  const lanes = decided.filter(({ record }) => isOnPage(record)).map(submittedLane);
  const previous = snapshot?.images ?? [];
  if (services && images !== false) {
    const donors = decided.map(submittedLane);
    return imageVerdicts({ lanes, donors, previous, http: services.http, pipeline, progress });
  }
  const used = new Set(lanes.flatMap(({ points }) => points.map(({ image }) => image)));
  return previous.filter(({ image }) => used.has(image));
}
