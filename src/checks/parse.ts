import { otherRanksOf } from "../launch/shell/command-text.ts";
import { processTitle, workersOf } from "../model/args.ts";
import { groupBy } from "../model/collections.ts";
import { type CommandSet, commandSets } from "../model/command-set.ts";
import { imageText } from "../model/image-name.ts";
import type { ImageSettings } from "../model/pipeline/images.ts";
import { splitAtPlaceholders } from "../model/placeholders.ts";
import { counted } from "../model/plain-text.ts";
import { attempt, failure, type Result, success } from "../model/result.ts";
import { factCache } from "../sources/disk-cache.ts";
import { DockerError, parseInImage, requireDocker } from "../sources/docker.ts";
import { locateImage } from "../sources/registry.ts";
import { type CheckOutcome, notRun, type OnlineCheck, type OnlineInput, tally, type Verdict } from "./check.ts";
import { engineArgs } from "./engine-flags.ts";

const COMMAND = "agentx-mirror check --parse-in-image";

export const parseCheck: OnlineCheck = {
  name: "parse",
  description: "The engine's own parser, run in the image, takes each worker's arguments. Counts command lines.",
  command: COMMAND,
  run: checkParsing,
};

interface WorkerLine {
  set: CommandSet;
  title: string;
  words: string[];
}

async function checkParsing(input: OnlineInput): Promise<CheckOutcome> {
  if (!input.parseInImage) return notRun(`It pulls every image. Run \`${COMMAND}\`.`);
  const docker = await attempt(requireDocker, DockerError, "unavailable");
  const lines = commandSets(input.output.pages).flatMap((set) => commandLines(set, input.pipeline.images));
  const images = [...groupBy(lines, ({ set }) => `${set.engine} ${set.image}`).values()];
  const verdicts: Verdict[] = [];
  let parsedNow = 0;
  // One at a time: each image takes tens of gigabytes to pull.
  for (const [index, ofImage] of images.entries()) {
    input.progress?.("Parsing arguments in images", index, images.length);
    const result = await judgeImage(ofImage, docker, input);
    verdicts.push(...result.verdicts);
    parsedNow += result.parsedNow;
  }
  return { ...tally(verdicts), remarks: [`${counted(parsedNow, "command line")} had not been parsed before.`] };
}

function commandLines(set: CommandSet, settings: ImageSettings): WorkerLine[] {
  return workersOf(set)
    .flatMap((worker) => [worker, otherRanksOf(worker) ?? []].flat())
    .map((worker) => ({
      set,
      title: processTitle(worker),
      words: engineArgs(worker, worker.args, settings).flat().map(withSampleValues),
    }));
}

/** A parser checks types, so each placeholder becomes a value of its kind. */
function withSampleValues(word: string): string {
  const sample = (name: string): string => {
    if (name.endsWith("_IP")) return "192.0.2.1";
    if (name.endsWith("_CONFIG")) return "{}";
    return name.endsWith("PORT") ? "30000" : "1";
  };
  return splitAtPlaceholders(word)
    .map((part, index) => (index % 2 === 1 ? sample(part) : part))
    .join("");
}

async function judgeImage(
  lines: [WorkerLine, ...WorkerLine[]],
  docker: Result<unknown>,
  { output, pipeline }: OnlineInput,
): Promise<{ verdicts: Verdict[]; parsedNow: number }> {
  const { image, engine } = lines[0].set;
  const parser = pipeline.images.engines[engine]?.parser;
  const commits = output.images.find((verdict) => verdict.image === image)?.commits;
  const cache = factCache<string | null>("parsed");
  const keyOf = (words: string[]): unknown => [image, commits, parser, words];
  const distinct = [...groupBy(lines, ({ words }) => JSON.stringify(words)).values()];
  const errors = new Map(distinct.map(([{ words }]) => [words, cache.get(keyOf(words))]));
  const fresh = [...errors.keys()].filter((words) => errors.get(words) === undefined);

  const answers = docker.ok ? await parseAll(image, parser, fresh, pipeline.images) : docker;
  if (answers.ok) {
    for (const [index, words] of fresh.entries()) {
      errors.set(words, answers.value[index] ?? null);
      cache.set(keyOf(words), answers.value[index] ?? null);
    }
  }
  const verdicts = distinct.map((same): Verdict => {
    const error = errors.get(same[0].words);
    if (error === undefined && !answers.ok) return { subject: image, reason: answers.reason };
    return typeof error === "string" ? rejected(same, error) : "passed";
  });
  return { verdicts, parsedNow: answers.ok ? fresh.length : 0 };
}

/** The parser's error for each line, or null where it takes the line. */
async function parseAll(
  image: string,
  parser: string | undefined,
  lines: string[][],
  settings: ImageSettings,
): Promise<Result<(string | null)[]>> {
  if (lines.length === 0) return success([]);
  const place = locateImage(image, settings);
  if (!place.ok) return place;
  if (!parser) return failure("pipeline/images.yaml gives no parser for its engine");
  return attempt(() => parseInImage(imageText(place.value.reference), parser, lines), DockerError, "unavailable");
}

function rejected(lines: WorkerLine[], error: string): Verdict {
  const isSubmitted = lines.some(({ set }) => !set.derived);
  return {
    findings: lines.map(({ set, title }) => ({
      code: "arguments-rejected",
      lane: set.lane,
      message: `${set.image} rejects the ${isSubmitted ? "submitted" : "derived"} ${title} of ${set.deployment}: ${error}`,
      fix: isSubmitted ? "Compare the command with its recipe." : "Correct the tier or router in pipeline/tiers.yaml.",
    })),
  };
}
