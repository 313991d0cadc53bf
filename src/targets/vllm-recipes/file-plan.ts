import { allLanes } from "../../model/lanes.ts";
import type { ExportRequest } from "../target.ts";
import { outlineOf } from "./file/outline.ts";
import type { RecipeFile, Written } from "./file/recipe-file.ts";
import { writeGuide } from "./file/write-guide.ts";
import { heldPresets, writePresets } from "./file/write-presets.ts";
import { subsectionsOf } from "./guide/subsections.ts";
import { keyedPresets, type LanePresets } from "./presets/presets.ts";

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

function presetRemarks(file: RecipeFile, exported: string[], written: string[]): string[] {
  return heldPresets(file).flatMap(({ key, lane, fingerprint }) => {
    if (!fingerprint)
      return exported.includes(lane) ? [`${key} is someone else's preset for ${lane}. It is left alone.`] : [];
    return written.includes(key) ? [] : [`${key} is kept as it was, unchecked: ${lane} is not part of this export.`];
  });
}

/** Without --guide, the guide is rendered only to tell whether subsections written earlier are out of date. */
function isGuideStale(file: RecipeFile, write: () => RecipeFile): boolean {
  return (outlineOf(file)?.marked.length ?? 0) > 0 && write() !== file;
}

/** `own` are the lanes that this recipe serves, and `exported` those of every recipe. */
export function planFile(before: RecipeFile, own: LanePresets[], exported: string[], request: ExportRequest): FilePlan {
  const ownership = {
    governs: (lane: string) => exported.includes(lane) || isRetired(lane, request),
    force: request.options.force === true,
  };
  const keyed = [...keyedPresets(own)];
  const presets = writePresets(before, new Map(keyed.map(([key, { preset }]) => [key, preset])), ownership);
  const lanes = own.map(({ lane }) => lane);
  const withGuide = (): Written => writeGuide(presets.file, subsectionsOf(lanes, request.output), ownership);
  const guide = request.options.guide ? withGuide() : undefined;
  const isStale = !guide && isGuideStale(presets.file, () => withGuide().file);
  return {
    file: guide?.file ?? presets.file,
    conflicts: [...presets.conflicts, ...(guide?.conflicts ?? [])],
    differences: new Map(keyed.map(([key, { differences }]) => [key, differences])),
    remarks: [
      ...presetRemarks(
        presets.file,
        exported,
        keyed.map(([key]) => key),
      ),
      ...(isStale ? ["The AgentX subsections of its guide are out of date. Pass --guide to update them."] : []),
    ],
  };
}
