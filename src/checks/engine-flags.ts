import { unique } from "../model/collections.ts";
import type { Arg, Process } from "../model/launch.ts";
import type { EngineSourceSettings, FlagSource, ImageSettings } from "../model/pipeline/images.ts";
import { failure, type Result, success } from "../model/result.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import type { FlagReader } from "../sources/engine-source.ts";
import { UNKNOWN_COMMIT } from "./images/commits.ts";

/** The flags of each revision that an image's platforms were built from. */
export async function flagsOfImage(
  commits: Record<string, string>,
  engine: EngineSourceSettings,
  readFlags: FlagReader,
): Promise<Result<{ revision: string; flags: string[] }[]>> {
  const wanted = unique(Object.values(commits));
  if (wanted.length === 0) return failure("neither its labels nor its tag name the engine's commit");
  if (wanted.includes(UNKNOWN_COMMIT)) return failure("only some of its platforms name the engine's commit");
  const read = await Promise.all(
    wanted.map(async (revision) => ({ revision, ...(await readFlags(engine, revision)) })),
  );
  return (
    read.find((each) => !each.ok) ??
    success(read.filter((each) => each.ok).map(({ revision, value }) => ({ revision, flags: value })))
  );
}

/** Whether the parser takes the flag: as it is declared, or, in Python, cut short where only one flag begins so. */
export function accepts(declared: string[], flag: string, { flexible, syntax }: FlagSource): boolean {
  if (syntax === "clap") return declared.includes(flag);
  const spelled = flexible ? flag.replace(/\..*/, "").replaceAll("_", "-") : flag;
  return declared.includes(spelled) || declared.filter((each) => each.startsWith(spelled)).length === 1;
}

/** Leaves out the flags of a program that wraps the engine. */
export function engineArgs({ cmd }: Process, args: Arg[], { wrappers }: ImageSettings): Arg[] {
  const own = Object.entries(wrappers)
    .filter(([program]) => cmd.split(" ").some((word) => matchesWildcard(program, word)))
    .flatMap(([, flags]) => flags);
  return args.filter(([flag]) => !own.some((pattern) => matchesWildcard(pattern, flag)));
}

/** Those of every rank. */
export function engineFlags(worker: Process, settings: ImageSettings): string[] {
  return engineArgs(worker, [...worker.args, ...(worker.otherRanks?.add ?? [])], settings).map(([flag]) => flag);
}
