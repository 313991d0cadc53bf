import { workersOf } from "../../model/args.ts";
import { compareText, groupBy, unique } from "../../model/collections.ts";
import type { ImageVerdict, Lane } from "../../model/page.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { Tier } from "../../model/pipeline/tiers.ts";
import { type Progress, withProgress } from "../../model/progress.ts";
import { sameData } from "../../model/same-data.ts";
import { type FlagReader, flagReader } from "../../sources/engine-source.ts";
import type { Http } from "../../sources/http.ts";
import { type ImageFacts, imageInspector } from "../../sources/registry.ts";
import { accepts, engineFlags, flagsOfImage } from "../engine-flags.ts";
import { commitsOf } from "./commits.ts";

interface VerdictInput {
  lanes: Lane[];
  /** The lanes that may be donors, on a page or not. By default `lanes`. */
  donors?: Lane[];
  /** Kept wherever a registry or the engine's source gives no answer. */
  previous: ImageVerdict[];
  http: Http;
  pipeline: Pipeline;
  progress?: Progress;
}

/** For each image of the lanes: whether it can be pulled, what it was built from, and which KV tiers it knows. */
export async function imageVerdicts(input: VerdictInput): Promise<ImageVerdict[]> {
  const { lanes, http, pipeline, progress } = input;
  const inspect = imageInspector(http, pipeline.images);
  const readFlags = flagReader(http);
  const uses = lanes.flatMap(({ engine, points }) => points.map(({ image }) => ({ image, engine })));
  const images = [...groupBy(uses, ({ image }) => image)].sort(([a], [b]) => compareText(a, b));
  const verdicts = images.map(async ([image, [{ engine }]]) => {
    const before = input.previous.find((verdict) => verdict.image === image);
    const verdict = verdictOf(image, engine, await inspect(image), before, pipeline);
    const stillTrue = sameData(before?.commits, verdict.commits) ? before?.flags : undefined;
    const flags = (await tierFlags(verdict, engine, readFlags, input)) ?? stillTrue;
    return flags ? { ...verdict, flags } : verdict;
  });
  return Promise.all(withProgress(verdicts, "Checking images", progress));
}

function verdictOf(
  image: string,
  engine: string,
  facts: ImageFacts,
  before: ImageVerdict | undefined,
  pipeline: Pipeline,
): ImageVerdict {
  const { status, detail } = facts.status === "unknown" && before && before.status !== "unknown" ? before : facts;
  const commits =
    !facts.builds && before ? before.commits : commitsOf(image, facts.builds, pipeline.images.engines[engine]);
  return { image, status, ...(detail && { detail }), commits };
}

/** The flags that `tiers.yaml` names for the engine, and those of possible donors that the image lacks. */
async function tierFlags(
  { commits }: ImageVerdict,
  engine: string,
  readFlags: FlagReader,
  { lanes, donors = lanes, pipeline }: VerdictInput,
): Promise<ImageVerdict["flags"]> {
  const source = pipeline.images.engines[engine];
  const known = source && (await flagsOfImage(commits, source, readFlags));
  if (!source || !known?.ok) return undefined;
  const named = Object.values(pipeline.tiers.engines[engine]?.tiers ?? {}).flatMap(flagsOfTier);
  const ofDonors = donors
    .filter((lane) => lane.engine === engine)
    .flatMap(({ points }) => points.filter(({ launch }) => launch.kv !== "none"))
    .flatMap(({ launch }) => workersOf(launch).flatMap((worker) => engineFlags(worker, pipeline.images)));
  const answers = [
    ...unique(ofDonors)
      .filter((flag) => !known.value.every(({ flags }) => accepts(flags, flag, source)))
      .map((flag) => [flag, false] as const),
    ...named.map((flag) => [flag, known.value.every(({ flags }) => flags.includes(flag))] as const),
  ];
  return Object.fromEntries(answers.sort(([a], [b]) => compareText(a, b)));
}

function flagsOfTier({ flag = "", companions, conflicts, renamed }: Tier): string[] {
  return [flag, ...companions, ...conflicts, ...Object.entries(renamed).flat()].filter((name) =>
    /^--[\w-]+$/.test(name),
  );
}
