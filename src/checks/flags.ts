import { workersOf } from "../model/args.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import { type CommandSet, commandSets } from "../model/command-set.ts";
import { allLanes } from "../model/lanes.ts";
import type { Finding } from "../model/outcome.ts";
import type { ImageSettings } from "../model/pipeline/images.ts";
import { type FlagReader, flagReader } from "../sources/engine-source.ts";
import { type CheckOutcome, type OnlineCheck, type OnlineInput, tally, type Verdict } from "./check.ts";
import { accepts, engineFlags, flagsOfImage } from "./engine-flags.ts";
import { commitsOf } from "./images/commits.ts";

export const flagsCheck: OnlineCheck = {
  name: "flags",
  description: "Every worker flag exists in the engine's source at the image's commit. Counts command sets.",
  command: "agentx-mirror check",
  run: checkFlags,
};

const FIXES = {
  submitted:
    "If the lane ran, its image is patched or a wrapper takes the flag: see `wrappers` in pipeline/images.yaml. " +
    "If not, correct the recipe.",
  derived: "Correct the tier in pipeline/tiers.yaml, and sync again without --no-images.",
};

async function checkFlags(input: OnlineInput): Promise<CheckOutcome> {
  input.progress?.("Reading the engines' sources");
  const readFlags = flagReader(input.http);
  const sets = commandSets(input.output.pages);
  const verdicts = await Promise.all(sets.map((set) => judge(set, readFlags, input)));
  const remarks = await Promise.all(
    [...groupBy(sets, ({ engine }) => engine)].map(([engine, ofEngine]) =>
      notOnBranch(engine, ofEngine, readFlags, input.pipeline.images),
    ),
  );
  return { ...tally(verdicts), remarks: remarks.flat() };
}

function flagsOf(set: CommandSet, settings: ImageSettings): string[] {
  return unique(workersOf(set).flatMap((worker) => engineFlags(worker, settings)));
}

async function judge(set: CommandSet, readFlags: FlagReader, { output, pipeline }: OnlineInput): Promise<Verdict> {
  const source = pipeline.images.engines[set.engine];
  if (!source) return { subject: set.lane, reason: `pipeline/images.yaml lists no source for ${set.engine}` };
  const commits = output.images.find(({ image }) => image === set.image)?.commits;
  const known = await flagsOfImage(commits ?? commitsOf(set.image, undefined, source), source, readFlags);
  if (!known.ok) return { subject: set.image, reason: known.reason };
  const submitted = allLanes(output)
    .filter(({ key }) => key === set.lane)
    .flatMap(({ points }) => points.flatMap(({ launch }) => workersOf(launch)))
    .flatMap((worker) => engineFlags(worker, pipeline.images));
  const findings = flagsOf(set, pipeline.images).flatMap((flag): Finding[] => {
    const lacking = known.value.find(({ flags }) => !accepts(flags, flag, source));
    if (!lacking) return [];
    const origin = submitted.includes(flag) ? "submitted" : "derived";
    const message = `The ${origin} flag ${flag} is not in ${set.engine} at ${lacking.revision}, the source of ${set.image}.`;
    return [{ code: "flag-unknown", lane: set.lane, message, fix: FIXES[origin] }];
  });
  return findings.length > 0 ? { findings } : "passed";
}

/** An engine's own docs can show only the flags that its main branch has. */
async function notOnBranch(
  engine: string,
  sets: CommandSet[],
  readFlags: FlagReader,
  settings: ImageSettings,
): Promise<string[]> {
  const source = settings.engines[engine];
  if (!source?.branch) return [];
  const known = await readFlags(source, source.branch);
  if (!known.ok) return [`Flags were not compared with ${engine}'s ${source.branch}: ${known.reason}.`];
  const uses = sets.flatMap((set) => flagsOf(set, settings).map((flag) => ({ flag, lane: set.lane })));
  return [...groupBy(uses, ({ flag }) => flag)]
    .filter(([flag]) => !accepts(known.value, flag, source))
    .map(([flag, users]) => {
      const lanes = unique(users.map(({ lane }) => lane)).join(", ");
      return `${flag} is not on ${engine}'s ${source.branch}. Used by ${lanes}.`;
    })
    .sort(compareText);
}
