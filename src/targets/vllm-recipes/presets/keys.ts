import { printable } from "../../../model/plain-text.ts";
import type { Preset } from "../builder/preset.ts";
import type { HeldPreset } from "../file/write-presets.ts";
import { distinguished } from "../wording.ts";
import { claim, type LanePresets } from "./presets.ts";

interface KeyedPreset {
  preset: Preset;
  differences: string[];
  /** It takes the place of someone else's. */
  isAdopted: boolean;
}

function concurrenciesOf({ points }: HeldPreset["data"] | Preset): unknown[] {
  return Object.values(points ?? {}).map(({ concurrency }) => concurrency);
}

/** The ways in which a preset of the same lane can be this one's earlier version, the surest first. */
const LIKENESSES: ((old: HeldPreset["data"], preset: Preset) => boolean)[] = [
  (old, preset) => old.strategy === preset.strategy && sharesConcurrency(old, preset),
  (old, preset) => (old.strategy ?? preset.strategy) === preset.strategy,
  sharesConcurrency,
];

function sharesConcurrency(old: HeldPreset["data"], preset: Preset): boolean {
  return concurrenciesOf(old).some((concurrency) => concurrenciesOf(preset).includes(concurrency));
}

/** Pairs each preset with at most one of the candidates, which are in order of preference. */
function predecessorsOf(presets: Preset[], candidates: HeldPreset[][]): Map<Preset, HeldPreset> {
  const pairs = new Map<Preset, HeldPreset>();
  for (const held of candidates) {
    for (const isLike of LIKENESSES) {
      for (const preset of presets.filter((each) => !pairs.has(each))) {
        const free = held.filter((old) => old.lane === preset.source.key && ![...pairs.values()].includes(old));
        const match = free.find(({ data }) => isLike(data, preset));
        if (match) pairs.set(preset, match);
      }
    }
  }
  return pairs;
}

/** Keeps what links and readers rely on: the ids of points, and which preset and point are the default. */
function succeeding(old: HeldPreset["data"], preset: Preset): Preset {
  const oldPoints = Object.entries(old.points ?? {});
  const taken = new Set<string>();
  const points = Object.entries(preset.points).map(([id, point]) => {
    const alike = oldPoints.filter(([, { concurrency }]) => concurrency === point.concurrency);
    const isAlone = concurrenciesOf(preset).filter((each) => each === point.concurrency).length === 1;
    const [oldId = id, oldPoint] = alike.find(([key]) => key === id) ?? (isAlone ? alike[0] : undefined) ?? [];
    return [claim(oldId, taken), { ...point, ...(oldPoint?.default === true && { default: true }) }];
  });
  const { label, ...rest } = preset;
  const isDefault = old.default === true && old.strategy === preset.strategy;
  return { label, ...(isDefault && { default: true }), ...rest, points: Object.fromEntries(points) };
}

/**
 * The presets to write, by key. One that the file holds already keeps its key. Where that is someone else's, ours
 * replaces it with `adopt`, and is otherwise left out, unless theirs has our own key and so is a conflict.
 */
export function keyedPresets(lanes: LanePresets[], held: HeldPreset[], adopt: boolean): Map<string, KeyedPreset> {
  const all = lanes.flatMap(({ lane, presets }) => presets.map((each) => ({ lane, ...each })));
  const [ours, theirs] = [held.filter((old) => old.fingerprint), held.filter((old) => !old.fingerprint)];
  const predecessors = predecessorsOf(
    all.map(({ preset }) => preset),
    adopt ? [theirs, ours] : [ours, theirs],
  );
  const taken = new Set([...predecessors.values()].map(({ key }) => key));
  return new Map(
    all.flatMap(({ lane, name, preset, differences }): [string, KeyedPreset][] => {
      const predecessor = predecessors.get(preset);
      const isTheirs = predecessor !== undefined && !predecessor.fingerprint;
      if (isTheirs && !adopt && predecessor.key !== name) return [];
      const namesakes = all
        .filter((each) => each.preset.hardware === preset.hardware && each.preset.label === preset.label)
        .map((each) => each.lane);
      const labelled = { ...preset, label: printable(distinguished(preset.label, lane, namesakes)) };
      const next = predecessor ? succeeding(predecessor.data, labelled) : labelled;
      return [[predecessor?.key ?? claim(name, taken), { preset: next, differences, isAdopted: isTheirs && adopt }]];
    }),
  );
}
