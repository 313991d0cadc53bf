import { posix } from "node:path";
import { remember } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { ScriptRules } from "../../model/pipeline/scripts.ts";
import type { Tree } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { libraryPath } from "./inputs.ts";
import type { StartedPoint } from "./job.ts";
import { outlineOf, reachable, type ShellOutline, wordsOf } from "./shell/outline.ts";

/** The part of the shared library that a lane's scripts can reach, and whether any of all that code holds a word. */
interface ReachableCode {
  library: string;
  mentions(word: string): boolean;
  /** Whether the launcher may source the library, into a shell of its own. */
  isLauncherCaller: boolean;
}

/** A lane's shell files besides the library, by the shell that runs them. */
interface ShellFiles {
  ofScript: string[];
  ofLauncher: string[];
}

const MAX_LIBRARY_CHARACTERS = 1_000_000;

/** Gives a function that finds it without running anything, and throws a LaneError if a file cannot be read. */
export function reachableCodeFinder(rules: ScriptRules): (tree: Tree, files: ShellFiles) => Promise<ReachableCode> {
  const outlines = new Map<string | undefined, Promise<ShellOutline>>();
  const wordsByBlob = new Map<string | undefined, Promise<Set<string>>>();
  const partsByName = new Map<string, string[]>();
  const harnessWords = wordsOf(Object.values(rules.harness).join("\n"));
  // A script may compute a function's name from a part of it, as in `start_$ENGINE`.
  const mayName = (words: Set<string>, name: string): boolean =>
    remember(partsByName, name, () => partsOf(name)).some((part) => words.has(part));

  return async (tree, { ofScript, ofLauncher }) => {
    const path = libraryPath(tree);
    const outline = await remember(outlines, tree.blobId(path), () => readOutline(tree, path));
    const wordsIn = (files: string[]): Promise<Set<string>[]> =>
      Promise.all(files.map((file) => remember(wordsByBlob, tree.blobId(file), () => tree.read(file).then(wordsOf))));
    const callers = await wordsIn(ofScript);
    const functions = outline.functions.filter(({ name }) => !Object.hasOwn(rules.harness, name));
    const kept = reachable(functions, [outline.words, harnessWords, ...callers], mayName);
    const code = [outline.words, harnessWords, ...callers, ...kept.map((each) => each.words)];
    return {
      library: [outline.rest, ...functions.filter((each) => kept.includes(each)).map(({ text }) => text)].join("\n"),
      mentions: (word) => code.some((each) => each.has(word)),
      isLauncherCaller: (await wordsIn(ofLauncher)).some((words) => words.has(posix.basename(path))),
    };
  };
}

async function readOutline(tree: Tree, path: string): Promise<ShellOutline> {
  const source = await tree.read(path);
  if (source.length > MAX_LIBRARY_CHARACTERS) throw new LaneError(`${path} is too long to outline`);
  try {
    const outline = outlineOf(source, path);
    return { ...outline, rest: outline.rest.replace(/^[ \t]*(#.*)?\n/gm, "") };
  } catch (error) {
    throw error instanceof RangeError ? new LaneError(`${path} nests too deep to outline`) : error;
  }
}

function partsOf(name: string): string[] {
  const cuts = [...name.matchAll(/(?<=.)_/g)].map(({ index }) => index);
  return [name, ...cuts.flatMap((index) => [name.slice(0, index + 1), name.slice(index)])];
}

/** What the launcher hands to each point's script, without the variables that can have no effect on its launch. */
export function effectiveStarts(launched: StartedPoint[], { mentions }: ReachableCode, rules: ScriptRules): unknown {
  const verdicts = new Map<string, boolean>();
  const isSetting = (name: string): boolean => rules.launcherSettings.some((each) => matchesWildcard(each, name));
  const matters = (name: string): boolean => remember(verdicts, name, () => mentions(name) || isSetting(name));
  return launched.map(({ start, inputs }) => ({
    ...start,
    env: Object.fromEntries(Object.entries(start.env).filter(([name]) => matters(name))),
    inputs: Object.keys(inputs).filter(matters).sort(),
  }));
}
