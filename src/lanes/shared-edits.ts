import pLimit from "p-limit";
import { engineFor } from "../launch/engines/index.ts";
import { filesBesideLauncher, libraryPath, scriptInputs } from "../launch/script/inputs.ts";
import type { StartedPoint } from "../launch/script/job.ts";
import { jobFor, runLauncher } from "../launch/script/render.ts";
import { effectiveStarts, reachableCodeFinder } from "../launch/script/surroundings.ts";
import { Budget } from "../model/budget.ts";
import { remember } from "../model/collections.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import { sameData } from "../model/same-data.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import type { Repository } from "../sources/repository.ts";
import { usesRecipe } from "../upstream/recipe/files.ts";
import type { ComputationCache } from "./cache.ts";

/** Whether edits to these files, between two commits, leave the lane alone. False where it would take a render to tell. */
export type IsUnaffected = (lane: LaneConfig, a: string, b: string, edited: string[]) => Promise<boolean>;

/** The files that decide what a launcher hands to a script. They decide nothing else, unless the script sources them. */
const OF_LAUNCHER = /(^|\/)(runners\/[^/]+\.sh|runners\.yaml|(benchmark-tmpl|run-sweep)\.yml)$/;
const LAUNCHERS_AT_ONCE = 4;

/**
 * Many pull requests edit a launcher or the library, which all script lanes read, for the sake of one lane. Running the
 * launchers alone, and comparing the functions that a script can reach, spares two renders of each of the others.
 */
export function sharedEditJudge(
  repository: Pick<Repository, "tree">,
  cache: ComputationCache,
  pipeline: Pipeline,
): IsUnaffected {
  const inTurn = pLimit(LAUNCHERS_AT_ONCE);
  const findReachable = reachableCodeFinder(pipeline.scripts);
  const budgets = new Map<string, Budget>();

  /** A commit's launchers share a pull request's budget. Past that, its lanes are left to the renders' own budget. */
  async function startsAt(tree: Tree, lane: LaneConfig): Promise<StartedPoint[]> {
    const total = remember(budgets, tree.commit, () => new Budget("pull"));
    total.spend({});
    const job = await jobFor(tree, lane, engineFor(lane.framework), pipeline);
    const budget = new Budget();
    const starts = cache.byReads(["starts", job], tree, (watched) => runLauncher(watched, job, budget), budget);
    return starts.finally(() => total.record(budget.spent));
  }

  async function compare(lane: LaneConfig, commits: string[], edited: string[]): Promise<boolean> {
    const sides = await Promise.all(
      commits.map(async (commit) => {
        const tree = await repository.tree(commit);
        const [inputs, beside] = await Promise.all([scriptInputs(tree, lane), filesBesideLauncher(tree, lane)]);
        const files = [...inputs.own, ...inputs.shared].filter(
          (path) => path.endsWith(".sh") && path !== libraryPath(tree),
        );
        const ofLauncher = files.filter((path) => OF_LAUNCHER.test(path) && !beside.includes(path));
        const ofScript = files.filter((path) => !ofLauncher.includes(path));
        return { tree, inputs, ofScript, ...(await findReachable(tree, { ofScript, ofLauncher })) };
      }),
    );
    const [a, b] = sides;
    if (!a?.inputs.own.length || a.library !== b?.library) return false;
    if (sides.some(({ ofScript }) => edited.some((path) => ofScript.includes(path)))) return false;
    if (!edited.some((path) => OF_LAUNCHER.test(path)) && !a.isLauncherCaller) return true;
    const starts = await Promise.all(sides.map(({ tree }) => inTurn(startsAt, tree, lane)));
    const isKnown = ({ start }: StartedPoint): boolean => a.inputs.own.some((path) => path.endsWith(start.script));
    const [atA, atB] = starts.map((points) => effectiveStarts(points, a, pipeline.scripts));
    return starts.flat().every(isKnown) && sameData(atA, atB);
  }

  return async (lane, a, b, edited) => {
    if (lane.multinode || lane.rows.some((row) => usesRecipe(lane, row))) return false;
    const library = libraryPath(await repository.tree(a));
    if (!edited.every((path) => path === library || OF_LAUNCHER.test(path))) return false;
    return valueIfOk(await attempt(() => compare(lane, [a, b], edited))) ?? false;
  };
}
