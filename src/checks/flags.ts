import { workersOf } from "../model/args.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import { type CommandSet, commandSets } from "../model/command-set.ts";
import { allLanes } from "../model/lanes.ts";
import type { Finding } from "../model/outcome.ts";
import type { ImageSettings } from "../model/pipeline/images.ts";
import { valueIfOk } from "../model/result.ts";
import { type FlagReader, flagReader } from "../sources/engine-source.ts";
import { type CheckOutcome, type OnlineCheck, type OnlineInput, tally, type Verdict } from "./check.ts";
import { accepts, engineFlags, flagsOfImage } from "./engine-flags.ts";
import { commitsOf } from "./images/commits.ts";
import { judgePrograms } from "./program-flags.ts";

export const flagsCheck: OnlineCheck = {
  name: "flags",
  description:
    "Every flag of a worker, router or frontend exists in its source, also as the cookbook shows it. Counts command sets.",
  command: "agentx-mirror check",
  run: checkFlags,
};

const FIXES = {
  submitted:
    "If the lane ran, its image is patched or a wrapper takes the flag: see `wrappers` in pipeline/images.yaml. " +
    "If not, correct the recipe.",
  derived: "Correct the tier in pipeline/tiers.yaml, and sync again without --no-images.",
  program: "If the lane ran, it used another build of that program. If not, correct the recipe.",
  page: "The cookbook's component rewrites this command. Tell its maintainers, or exclude the lane in pipeline/targets.yaml.",
};

async function checkFlags(input: OnlineInput): Promise<CheckOutcome> {
  input.progress?.("Reading the engines' sources");
  const readFlags = flagReader(input.http);
  const sets = commandSets(input.output.pages);
  const judged = await Promise.all(
    sets.map(async (set) => {
      const ofWorkers = await judgeWorkers(set, readFlags, input);
      const { findings, remarks } = await judgeFronts(set, readFlags, input);
      return { verdict: withFindings(ofWorkers, findings), remarks: remarks.map((text) => ({ text, lane: set.lane })) };
    }),
  );
  const ofBranches = await Promise.all(
    [...groupBy(sets, ({ engine }) => engine)].map(([engine, ofEngine]) =>
      notOnBranch(engine, ofEngine, readFlags, input.pipeline.images),
    ),
  );
  const ofPrograms = withUsers(judged.flatMap((each) => each.remarks));
  return { ...tally(judged.map(({ verdict }) => verdict)), remarks: [...ofBranches.flat(), ...ofPrograms] };
}

/** Each remark once, with the lanes that it concerns. */
function withUsers(remarks: { text: string; lane: string }[]): string[] {
  return [...groupBy(remarks, ({ text }) => text)]
    .map(([text, same]) => `${text} Used by ${unique(same.map(({ lane }) => lane)).join(", ")}.`)
    .sort(compareText);
}

function withFindings(verdict: Verdict, findings: Finding[]): Verdict {
  if (findings.length === 0) return verdict;
  return { findings: [...(verdict !== "passed" && "findings" in verdict ? verdict.findings : []), ...findings] };
}

/**
 * A flag that a program's branch lacks may be in the version that ran, so it is only a remark. A program that only the
 * page starts never ran, and a reader builds it from that branch.
 */
async function judgeFronts(
  set: CommandSet,
  readFlags: FlagReader,
  { pipeline, shown }: OnlineInput,
): Promise<{ findings: Finding[]; remarks: string[] }> {
  const { lane } = set;
  const findings: Finding[] = [];
  const remarks: string[] = [];
  const source = pipeline.images.engines[set.engine];
  const ofPage = shown?.(set)?.filter(({ cmd }) => set.processes.every((own) => own.cmd !== cmd)) ?? [];
  for (const processes of [set.processes, ofPage]) {
    const verdicts = source ? await judgePrograms(processes, set, source, readFlags) : [];
    for (const { program, revision, isCertain, unknown } of verdicts) {
      if (!unknown.ok) remarks.push(`The flags of ${program} were not checked: ${unknown.reason}.`);
      for (const flag of valueIfOk(unknown) ?? []) {
        const place = `${program} at ${revision}`;
        const message = `${flag} is not in ${place}.`;
        if (processes === ofPage) findings.push(pageFinding(lane, flag, place));
        else if (isCertain) findings.push({ code: "flag-unknown", lane, message, fix: FIXES.program });
        else remarks.push(message);
      }
    }
  }
  return { findings, remarks };
}

function pageFinding(lane: string, flag: string, place: string): Finding {
  const message = `The cookbook's page shows ${flag}, which is not in ${place}.`;
  return { code: "page-flag-unknown", lane, message, fix: FIXES.page };
}

function flagsOf(set: Pick<CommandSet, "processes">, settings: ImageSettings): string[] {
  return unique(workersOf(set).flatMap((worker) => engineFlags(worker, settings)));
}

async function judgeWorkers(
  set: CommandSet,
  readFlags: FlagReader,
  { output, pipeline, shown }: OnlineInput,
): Promise<Verdict> {
  const source = pipeline.images.engines[set.engine];
  if (!source) return { subject: set.lane, reason: `pipeline/images.yaml lists no source for ${set.engine}` };
  const commits = output.images.find(({ image }) => image === set.image)?.commits;
  const known = await flagsOfImage(commits ?? commitsOf(set.image, undefined, source), source, readFlags);
  if (!known.ok) return { subject: set.image, reason: known.reason };
  const submitted = allLanes(output)
    .filter(({ key }) => key === set.lane)
    .flatMap(({ points }) => points.flatMap(({ launch }) => workersOf(launch)))
    .flatMap((worker) => engineFlags(worker, pipeline.images));
  const own = flagsOf(set, pipeline.images);
  const ofPage = flagsOf({ processes: shown?.(set) ?? [] }, pipeline.images);
  const findings = unique([...own, ...ofPage]).flatMap((flag): Finding[] => {
    const lacking = known.value.find(({ flags }) => !accepts(flags, flag, source));
    if (!lacking) return [];
    const place = `${set.engine} at ${lacking.revision}, the source of ${set.image}`;
    if (!own.includes(flag)) return [pageFinding(set.lane, flag, place)];
    const origin = submitted.includes(flag) ? "submitted" : "derived";
    const message = `The ${origin} flag ${flag} is not in ${place}.`;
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
  return withUsers(
    sets.flatMap((set) =>
      flagsOf(set, settings)
        .filter((flag) => !accepts(known.value, flag, source))
        .map((flag) => ({ text: `${flag} is not on ${engine}'s ${source.branch}.`, lane: set.lane })),
    ),
  );
}
