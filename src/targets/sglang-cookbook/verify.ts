// Compares what the component would show from a written file with our own command sets.
import { groupBy, unique } from "../../model/collections.ts";
import { variantId } from "../../model/command-set.ts";
import { StoppedError } from "../../model/errors.ts";
import { concsOf } from "../../model/lanes.ts";
import type { Launch } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import { settingChanges } from "./block-diff.ts";
import { blocksOf, tabOf } from "./blocks.ts";
import type { Cookbook } from "./cookbook.ts";
import type { Deployment } from "./deployments.ts";
import type { CookbookDialect } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";
import { type Selection, selectionsOf, tierBlocks } from "./kv-transform.ts";
import { withRouterTranslated } from "./router-translation.ts";

/** How the component's version of some derived command sets differs from ours. */
interface Deviation {
  lane: string;
  /** Each as `router/kv`. */
  variants: string[];
  concs: number[];
  difference: string;
}

/** One thing that the component's router translation does, and to how many command sets. */
interface RouterRewrite {
  change: string;
  submitted: number;
  derived: number;
}

export interface Verification {
  commandSets: number;
  /** Before the router is translated. */
  identical: number;
  deviations: Deviation[];
  translated: number;
  rewrites: RouterRewrite[];
}

function blockDifferences(ours: CookbookBlock, shown: CookbookBlock): string[] {
  const { args = {}, env = {} } = settingChanges(ours, shown);
  const settings = Object.entries({ ...args, ...env }).map(([name, value]) => {
    if (value === null) return `lacks ${name}`;
    const own = ours.args.find(([flag]) => flag === name)?.slice(1) ?? ours.env[name];
    return own === undefined
      ? `adds ${name}`
      : `has ${name} ${[value].flat().join(" ")} for our ${[own].flat().join(" ")}`;
  });
  return settings.length > 0 || sameData(ours, shown) ? settings : ["is started in another way"];
}

function differencesOf(launch: Launch, selection: Selection, cookbook: Cookbook, dialect: CookbookDialect): string[] {
  const byTitle = (blocks: CookbookBlock[]): Map<string, CookbookBlock> =>
    new Map(blocks.map((block) => [tabOf(block), block]));
  const ours = byTitle(blocksOf(launch, dialect));
  const shown = byTitle(tierBlocks(selection, cookbook, dialect));
  const processes = unique([...ours.keys(), ...shown.keys()]).flatMap((title) => {
    const [own, theirs] = [ours.get(title), shown.get(title)];
    if (!own || !theirs) return [`the ${title} is ${own ? "missing" : "extra"}`];
    const found = blockDifferences(own, theirs);
    return found.length > 0 ? [`the ${title} ${found.join(", ")}`] : [];
  });
  const hasOurFiles = sameData(selection.point.launches[selection.router]?.files, launch.files);
  return hasOurFiles ? processes : [...processes, "its config files differ"];
}

/** How what a reader sees differs from what the file stores. */
function rewritesOf(selection: Selection, cookbook: Cookbook, dialect: CookbookDialect): string[] {
  const stored = tierBlocks(selection, cookbook, dialect);
  return withRouterTranslated(stored).flatMap((shown, index) => {
    const block = stored[index] ?? shown;
    return block === shown ? [] : blockDifferences(block, shown).map((change) => `the ${tabOf(block)} ${change}`);
  });
}

interface VariantComparison extends Pick<Deviation, "lane" | "concs"> {
  variant: string;
  isSubmitted: boolean;
  differences: string[];
  rewrites: string[];
}

function compareDeployment(
  { id, lane, points }: Deployment,
  cookbook: Cookbook,
  dialect: CookbookDialect,
): VariantComparison[] {
  const cell = cookbook.cells.find((each) => each.id === id);
  return points.flatMap((point, index) => {
    const cellPoint = cell?.points[index];
    const selections = cell && cellPoint ? selectionsOf(cell, cellPoint) : [];
    const launches = [point.launch, ...point.variants];
    return unique([...launches, ...selections].map(variantId)).map((variant) => {
      const launch = launches.find((each) => variantId(each) === variant);
      const selection = selections.find((each) => variantId(each) === variant);
      const absent = launch ? "it is not offered, as not all points of its cell have it" : "we do not derive it";
      const differences = launch && selection ? differencesOf(launch, selection, cookbook, dialect) : [absent];
      if (launch === point.launch && differences.length > 0) {
        throw new StoppedError(
          `${id} would not decode to its submitted launch: ${differences.join("; ")}. Please report this.`,
        );
      }
      const rewrites = selection ? rewritesOf(selection, cookbook, dialect) : [];
      return {
        lane: lane.key,
        concs: point.concs,
        variant,
        isSubmitted: launch === point.launch,
        differences,
        rewrites,
      };
    });
  });
}

export function sumOfRewrites(rewrites: RouterRewrite[]): RouterRewrite[] {
  return Array.from(
    groupBy(rewrites, ({ change }) => change),
    ([change, same]) => ({
      change,
      submitted: same.reduce((sum, each) => sum + each.submitted, 0),
      derived: same.reduce((sum, each) => sum + each.derived, 0),
    }),
  );
}

/** `cookbook` is decoded from the very text to be written. A submitted launch that differs stops the export. */
export function verify(deployments: Deployment[], cookbook: Cookbook, dialect: CookbookDialect): Verification {
  const comparisons = deployments.flatMap((deployment) => compareDeployment(deployment, cookbook, dialect));
  const found = comparisons.flatMap((each) => each.differences.map((difference) => ({ ...each, difference })));
  const deviations = [...groupBy(found, ({ lane, difference }) => `${lane}\n${difference}`).values()].map((group) => ({
    lane: group[0].lane,
    variants: unique(group.map(({ variant }) => variant)),
    concs: concsOf(group),
    difference: group[0].difference,
  }));
  const identical = comparisons.filter(({ differences }) => differences.length === 0).length;
  const translated = comparisons.filter(({ rewrites }) => rewrites.length > 0).length;
  const rewrites = sumOfRewrites(
    comparisons.flatMap(({ rewrites, isSubmitted }) =>
      rewrites.map((change) => ({ change, submitted: Number(isSubmitted), derived: Number(!isSubmitted) })),
    ),
  );
  return { commandSets: comparisons.length, identical, deviations, translated, rewrites };
}
