import { remember, unique } from "../model/collections.ts";
import type { FlagSource } from "../model/pipeline/images.ts";
import { failure, type Result, success } from "../model/result.ts";
import { factCache } from "./disk-cache.ts";
import { declaredFlags, importedModules } from "./engine-source-flags.ts";
import { type Http, ServiceError } from "./http.ts";

/** Gives the flags that an engine declares at a revision. */
export type FlagReader = (engine: FlagSource, revision: string) => Promise<Result<string[]>>;

const MAX_MODULES = 40;

export function flagReader(http: Http): FlagReader {
  const answers = new Map<string, Promise<Result<string[]>>>();
  const cache = factCache<string[]>("engine-flags");

  async function read(engine: FlagSource, revision: string): Promise<Result<string[]>> {
    const find = (): Promise<string[] | undefined> => flagsAt(engine, revision, http);
    try {
      const flags = await (revision === engine.branch ? find() : cache.lookUp([engine, revision], find));
      return flags
        ? success(flags)
        : failure(
            `the files that declare the ${engine.syntax ? "program" : "engine"}'s flags were not found at ${revision}`,
          );
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      const cause = error.status ? `answered ${error.status}` : "could not be reached";
      return failure(`${new URL(engine.source).host} ${cause}`, "unavailable");
    }
  }

  return (engine, revision) =>
    remember(answers, `${engine.source} ${engine.files} ${revision}`, () => read(engine, revision));
}

/** Undefined unless the list is whole, because a part of it would make good flags look wrong. */
async function flagsAt(engine: FlagSource, revision: string, http: Http): Promise<string[] | undefined> {
  const read = (path: string): Promise<string | undefined> =>
    http.text(`${engine.source}/${revision}/${path}`).catch((error) => {
      if (error instanceof ServiceError && error.status === 404) return undefined;
      throw error;
    });
  const sources = (await Promise.all(engine.files.map(read))).filter((text) => text !== undefined);
  const paths = Object.entries(engine.imports).flatMap(([name, folder]) =>
    unique(sources.flatMap((source) => importedModules(source, name))).map((module) => `${folder}/${module}.py`),
  );
  if (paths.length > MAX_MODULES) return undefined;
  const modules = await Promise.all(paths.map(read));
  if (modules.includes(undefined)) return undefined;
  const flags = unique([...sources, ...modules].flatMap((source) => declaredFlags(source ?? "", engine)));
  return engine.expects.every((flag) => flags.includes(flag)) ? flags : undefined;
}
