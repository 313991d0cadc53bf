// Invented lanes for the tests of the derive stage.
import { derive } from "../../../src/sync/derive.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { aLane, aLaunch, aPoint, aProcess, aWorker } from "../../support/builders.ts";

export const pipeline = loadPipeline();

/** `--a 1 --b` as arguments. No value may hold ` --`. */
export function flags(text) {
  return text ? text.split(/ (?=--)/).map((arg) => arg.split(" ")) : [];
}

export function textOf({ cmd, args }) {
  return [cmd, ...args.flat()].join(" ");
}

export function worker(text, overrides = {}) {
  return aWorker({ args: flags(text), ...overrides });
}

export function service(kind, overrides = {}) {
  return aProcess({ kind, cmd: kind, ...overrides });
}

export function pointOf(processes, { status = "verified", image = "acme/engine:v9.0.0", ...launch } = {}) {
  return aPoint({ status, image, launch: aLaunch({ processes, ...launch }) });
}

export function laneOf(key, points, overrides = {}) {
  return aLane({ key, points: [points].flat(), ...overrides });
}

/** The lane's first point, derived, with look-ups by router and tier. */
export function derived(lane, sources = {}) {
  const input = { lanes: [lane], donors: [], lastResort: [], missingDonors: [], images: [], pipeline, ...sources };
  const [point] = derive(input)[0].points;
  return {
    ...point,
    variant: (router, kv) => point.variants.find((each) => each.router === router && each.kv === kv),
    reason: (what) => point.unavailable.find((each) => each.kv === what || each.router === what)?.reason,
  };
}

export function kindsOf({ processes }) {
  return processes.map(({ kind, role }) => role ?? kind);
}

export function processOf({ processes }, what) {
  return processes.find(({ kind, role }) => role === what || kind === what);
}
