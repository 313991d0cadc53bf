import { readReplay } from "../launch/replay.ts";
import { ascending } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import { dockerImage } from "../model/image-name.ts";
import type { Lane, Origin, Point, Provenance, Status } from "../model/page.ts";
import { attempt, type Result } from "../model/result.ts";
import type { PointPin } from "../model/snapshot.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { layoutOf } from "../upstream/layout.ts";
import { intoDeployments, type UnlabelledPoint } from "./deployments.ts";
import type { Upstream } from "./pin.ts";
import type { RenderedLane, RenderedPoint } from "./reader.ts";

/** A lane with each point rendered at its own commit. */
export interface LaneVersion {
  pins: PointPin[];
  /** Without derived variants. */
  lane: Lane;
  /** The sanitized points behind it, with what sanitizing found. */
  sources: RenderedPoint[];
}

export function originAt(commit: string): Origin {
  return { commit, run: null, attempt: null, pr: null, date: null };
}

/** Pins every point of a lane to one origin. */
export function pinWholeLane({ rows }: LaneConfig, status: Status, origin: Origin): PointPin[] {
  return rows.map(({ index, concs }) => ({ row: index, concs, status, origin, measurements: [] }));
}

/** Fails as a whole if any one point cannot be rendered. */
export function renderVersion(upstream: Upstream, key: string, pins: PointPin[]): Promise<Result<LaneVersion>> {
  return attempt(() => render(upstream, key, pins));
}

async function render(upstream: Upstream, key: string, pins: PointPin[]): Promise<LaneVersion> {
  const parts = await Promise.all(
    pins.map(async (pin) => {
      const { commit } = pin.origin;
      await requireCommit(upstream, commit);
      const rendered = await upstream.reader.renderLane(commit, key);
      const sources = rendered.points.filter(
        ({ row, concs }) => row === pin.row && concs.some((conc) => pin.concs.includes(conc)),
      );
      if (sources.length === 0) throw new LaneError(`row ${pin.row} does not exist at ${commit}`);
      const harness = await upstream.reader.cache.byKey(
        ["harness", commit, rendered.config, rendered.points.map(({ source, client }) => [source, client])],
        async () => harnessOf(await upstream.repository.tree(commit), rendered),
      );
      const points = sources.map((each) => pointOf(each, pin, rendered, harness[rendered.points.indexOf(each)] ?? {}));
      return { rendered, sources, points };
    }),
  );
  const [first] = parts;
  if (!first) throw new LaneError("it has no points");
  const { config, engine } = first.rendered;
  if (parts.some(({ rendered }) => rendered.engine !== engine || rendered.config.hardware !== config.hardware)) {
    throw new LaneError("its points were measured with different engines or on different hardware");
  }
  const { modelPrefix, framework, precision, hardware, vendor } = config;
  const points = intoDeployments(
    key,
    parts.flatMap((part) => part.points),
    engine,
  );
  return {
    pins,
    lane: { key, modelPrefix, engine: engine.id, framework, precision, hardware, vendor, points },
    sources: parts.flatMap((part) => part.sources),
  };
}

/** Every point of a lane as it stands at one commit. */
export function renderWholeLane(
  upstream: Upstream,
  key: string,
  status: Status,
  origin: Origin,
): Promise<Result<LaneVersion>> {
  return attempt(async () => {
    await requireCommit(upstream, origin.commit);
    const config = (await upstream.reader.masterAt(origin.commit)).lane(key);
    return render(upstream, key, pinWholeLane(config, status, origin));
  });
}

async function requireCommit({ repository }: Upstream, commit: string): Promise<void> {
  if (!(await repository.hasCommit(commit))) throw new LaneError(`upstream does not serve commit ${commit}`);
}

/** How a point was started and measured. It is no part of a render, so that editing it changes no lane. */
type Harness = Pick<Point, "replay"> & Pick<Provenance, "launcher">;

function harnessOf(tree: Tree, { config, points }: RenderedLane): Promise<Harness[]> {
  return Promise.all(
    points.map(async ({ row, source, client }) => ({
      replay: await readReplay(tree, config, { row, source, client }),
      launcher: source.kind === "recipe" ? tree.submodule?.(`${layoutOf(tree).root}utils/srt-slurm`) : undefined,
    })),
  );
}

function pointOf(
  { row, source, launch, ...point }: RenderedPoint,
  pin: PointPin,
  { config }: RenderedLane,
  { replay, launcher }: Harness,
): UnlabelledPoint {
  const concs = ascending(point.concs.filter((conc) => pin.concs.includes(conc)));
  const override = source.override === undefined ? {} : { override: source.override };
  return {
    concs,
    checkpoint: config.checkpoint,
    image: dockerImage(config.image),
    status: pin.status,
    provenance: {
      ...pin.origin,
      recipe: source.path,
      ...override,
      ...(launcher && { launcher }),
      masterConfig: config.masterConfig,
      row,
    },
    declared: config.rows.find(({ index }) => index === row)?.declared ?? {},
    measurements: pin.measurements.filter(({ conc }) => concs.includes(conc)),
    ...(replay && { replay }),
    launch,
    variants: [],
    unavailable: [],
  };
}
