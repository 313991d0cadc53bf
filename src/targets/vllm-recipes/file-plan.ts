import { isMeasured } from "../../model/command-set.ts";
import { allLanes } from "../../model/lanes.ts";
import type { ExportRequest } from "../target.ts";
import { outlineOf } from "./file/outline.ts";
import type { Written } from "./file/ownership.ts";
import type { RecipeFile } from "./file/recipe-file.ts";
import { writeDate } from "./file/write-date.ts";
import { writeGuide } from "./file/write-guide.ts";
import { type HeldPreset, heldPresets, writePresets } from "./file/write-presets.ts";
import { subsectionsOf } from "./guide/subsections.ts";
import { keyedPresets } from "./presets/keys.ts";
import { type LanePresets, NOT_MEASURED } from "./presets/presets.ts";

export interface FilePlan {
  file: RecipeFile;
  conflicts: string[];
  /** By preset: how the builder's page differs from the lane. */
  differences: Map<string, string[]>;
  remarks: string[];
}

/** A lane is retired when the workspace follows its model and no longer has it. */
function isRetired(key: string, { unfiltered }: ExportRequest): boolean {
  const lanes = allLanes(unfiltered);
  return lanes.every((lane) => lane.key !== key) && lanes.some(({ modelPrefix }) => key.startsWith(`${modelPrefix}-`));
}

/** An overlay that has not run yet must not take away the presets that were measured before it. */
function awaitsRun({ lane, presets }: LanePresets, held: HeldPreset[]): boolean {
  const labels = held
    .filter((old) => old.lane === lane.key)
    .flatMap(({ data }) => Object.values(data.points ?? {}).map(({ label }) => String(label)));
  return presets.length === 0 && !lane.points.some(isMeasured) && !labels.some((each) => each.includes(NOT_MEASURED));
}

function presetRemarks(file: RecipeFile, exported: string[], written: string[], twins: string[]): string[] {
  return heldPresets(file).flatMap(({ key, lane, fingerprint }) => {
    if (written.includes(key)) return [];
    if (fingerprint) return [`${key} is kept as it was, unchecked: this export has no preset for ${lane}.`];
    const advice = twins.includes(key) ? " Pass --adopt to replace it with the generated one." : "";
    return exported.includes(lane) ? [`${key} is someone else's preset for ${lane}. It is left alone.${advice}`] : [];
  });
}

/** Without --guide, the guide is rendered only to tell whether subsections written earlier are out of date. */
function isGuideStale(file: RecipeFile, write: () => RecipeFile): boolean {
  return (outlineOf(file)?.marked.length ?? 0) > 0 && write() !== file;
}

/** `own` are the lanes that this recipe serves, and `exported` those of every recipe. */
export function planFile(before: RecipeFile, own: LanePresets[], exported: string[], request: ExportRequest): FilePlan {
  const [held, adopt] = [heldPresets(before), request.options.adopt === true];
  const waiting = own.filter((each) => awaitsRun(each, held)).map(({ lane }) => lane.key);
  const ownership = {
    governs: (lane: string) => (exported.includes(lane) && !waiting.includes(lane)) || isRetired(lane, request),
    force: request.options.force === true,
  };
  const keyed = [...keyedPresets(own, held, adopt)];
  const adopted = keyed.flatMap(([key, { isAdopted }]) => (isAdopted ? key : []));
  const presets = writePresets(before, new Map(keyed.map(([key, { preset }]) => [key, preset])), ownership, adopted);
  const lanes = own.map(({ lane, omitted }) => ({
    ...lane,
    points: lane.points.filter((point) => omitted.every((each) => each.point !== point)),
  }));
  const withGuide = (): Written => writeGuide(presets.file, subsectionsOf(lanes, request.output), ownership);
  const guide = request.options.guide ? withGuide() : undefined;
  const isStale = !guide && isGuideStale(presets.file, () => withGuide().file);
  const days = lanes
    .filter(({ key }) => guide || keyed.some(([, { preset }]) => preset.source.key === key))
    .flatMap(({ points }) => points.filter(isMeasured).flatMap(({ provenance }) => provenance.date ?? []));
  const twins = [...keyedPresets(own, held, true).keys()];
  return {
    file: writeDate(guide?.file ?? presets.file, days),
    conflicts: [...presets.conflicts, ...(guide?.conflicts ?? [])],
    differences: new Map(keyed.map(([key, { differences }]) => [key, differences])),
    remarks: [
      ...presetRemarks(
        presets.file,
        exported,
        keyed.map(([key]) => key),
        twins,
      ),
      ...(isStale ? ["The AgentX subsections of its guide are out of date. Pass --guide to update them."] : []),
    ],
  };
}
