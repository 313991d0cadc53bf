// The flags of routers and frontends. An image does not say which version of them it holds.
import { unique } from "../model/collections.ts";
import type { CommandSet } from "../model/command-set.ts";
import { isCommitId } from "../model/commit-id.ts";
import type { Process } from "../model/launch.ts";
import type { EngineSourceSettings, FlagSource, ProgramSettings } from "../model/pipeline/images.ts";
import { type Result, success } from "../model/result.ts";
import type { FlagReader } from "../sources/engine-source.ts";
import { accepts } from "./engine-flags.ts";

interface ProgramVerdict {
  program: string;
  revision: string;
  /** The launch installs this very revision, and the program refuses a flag that it does not know. */
  isCertain: boolean;
  unknown: Result<string[]>;
}

/** Another repository is read from the engine's host, so that one mirror serves both. */
function sourceOf({ repository, ...program }: ProgramSettings, engine: EngineSourceSettings): FlagSource {
  const source = repository ? new URL(`../../${repository}`, `${engine.source}/`).href : engine.source;
  return { ...program, source, flagClasses: [], flexible: false };
}

/** The release of its package that the install lines name, or the commit of its repository that they build. */
function installedRevision({ package: name, repository }: ProgramSettings, install: string[]): string | undefined {
  const words = install.flatMap((line) => line.split(/[\s'"]+/));
  const release = words.map((word) => word.split("==")).find(([each]) => name && each === name)?.[1];
  if (release) return /^\d+\.\d+\.\d+$/.test(release) ? `v${release}` : undefined;
  const isBuilt = repository && words.some((word) => word.replace(/\.git$/, "").endsWith(`/${repository}`));
  return isBuilt ? words.find(isCommitId) : undefined;
}

/** One verdict for each of these processes that runs a program whose source is listed. */
export function judgePrograms(
  processes: Process[],
  { install }: CommandSet,
  engine: EngineSourceSettings,
  readFlags: FlagReader,
): Promise<ProgramVerdict[]> {
  const uses = Object.entries(engine.programs ?? {}).flatMap(([program, settings]) =>
    processes.filter(({ cmd }) => cmd.split(" ").includes(program)).map(({ args }) => ({ program, settings, args })),
  );
  return Promise.all(
    uses.map(async ({ program, settings, args }) => {
      const pinned = installedRevision(settings, install);
      const [source, revision] = [sourceOf(settings, engine), pinned ?? settings.branch];
      const known = await readFlags(source, revision);
      const flags = unique(args.map(([flag]) => flag));
      const unknown = known.ok ? success(flags.filter((flag) => !accepts(known.value, flag, source))) : known;
      const forwards = flags.some((flag) => flag === settings.forwardsWith);
      return { program, revision, isCertain: pinned !== undefined && !forwards, unknown };
    }),
  );
}
