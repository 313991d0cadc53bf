import { ascending } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import { dockerImage } from "../model/image-name.ts";
import type { Lane, Origin, Status } from "../model/page.ts";
import type { PointPin } from "../model/snapshot.ts";
import type { LaneConfig } from "../model/upstream.ts";
import { intoDeployments, type UnlabelledPoint } from "./deployments.ts";
import type { RenderedLane, RenderedPoint } from "./reader.ts";
import type { Upstream } from "./upstream.ts";

interface RenderedPins {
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

const renderedPins = new WeakMap<PointPin[], Promise<RenderedPins>>();

/** Renders each point at its own commit. A lane comes whole or not at all. */
export function renderPins(upstream: Upstream, key: string, pins: PointPin[]): Promise<RenderedPins> {
  // Planning tries the same pins that the pages are then made from.
  const rendered = renderedPins.get(pins) ?? render(upstream, key, pins);
  renderedPins.set(pins, rendered);
  return rendered;
}

async function render({ repository, reader }: Upstream, key: string, pins: PointPin[]): Promise<RenderedPins> {
  const parts = await Promise.all(
    pins.map(async (pin) => {
      const { commit } = pin.origin;
      if (!(await repository.hasCommit(commit))) throw new LaneError(`commit ${commit} cannot be had from upstream`);
      const rendered = await reader.renderLane(commit, key);
      const sources = rendered.points.filter(
        ({ row, concs }) => row === pin.row && concs.some((conc) => pin.concs.includes(conc)),
      );
      if (sources.length === 0) throw new LaneError(`row ${pin.row} does not exist at ${commit}`);
      return { rendered, sources, points: sources.map((source) => pointOf(source, pin, rendered)) };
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
    lane: { key, modelPrefix, engine: engine.id, framework, precision, hardware, vendor, points },
    sources: parts.flatMap((part) => part.sources),
  };
}

/** Every point of a lane as it stands at one commit. */
export async function renderWholeLane(upstream: Upstream, commit: string, key: string): Promise<Lane> {
  const config = (await upstream.reader.masterAt(commit)).lane(key);
  return (await renderPins(upstream, key, pinWholeLane(config, "unattributed", originAt(commit)))).lane;
}

function pointOf(
  { row, source, launch, ...point }: RenderedPoint,
  pin: PointPin,
  { config }: RenderedLane,
): UnlabelledPoint {
  const concs = ascending(point.concs.filter((conc) => pin.concs.includes(conc)));
  const override = source.override === undefined ? {} : { override: source.override };
  return {
    concs,
    checkpoint: config.checkpoint,
    image: dockerImage(config.image),
    status: pin.status,
    provenance: { ...pin.origin, recipe: source.path, ...override, masterConfig: config.masterConfig, row },
    declared: config.rows.find(({ index }) => index === row)?.declared ?? {},
    measurements: pin.measurements.filter(({ conc }) => concs.includes(conc)),
    launch,
    variants: [],
    unavailable: [],
  };
}
