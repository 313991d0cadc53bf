// Compares what the component would show from a written file with our own command sets.
import { ascending, groupBy, unique } from "../../model/collections.ts";
import { StoppedError } from "../../model/errors.ts";
import type { Launch } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import { settingChanges } from "./block-diff.ts";
import { blocksOf, tabOf } from "./blocks.ts";
import type { Cookbook } from "./cookbook.ts";
import type { Deployment } from "./deployments.ts";
import type { CookbookDialect } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";
import { type Selection, selectionsOf, shownBlocks } from "./kv-transform.ts";

/** How the component's version of some derived command sets differs from ours. */
interface Deviation {
  lane: string;
  /** Each as `router/kv`. */
  variants: string[];
  concs: number[];
  difference: string;
}

export interface Verification {
  commandSets: number;
  identical: number;
  deviations: Deviation[];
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
  const shown = byTitle(shownBlocks(selection, cookbook, dialect));
  const processes = unique([...ours.keys(), ...shown.keys()]).flatMap((title) => {
    const [own, theirs] = [ours.get(title), shown.get(title)];
    if (!own || !theirs) return [`the ${title} is ${own ? "missing" : "extra"}`];
    const found = blockDifferences(own, theirs);
    return found.length > 0 ? [`the ${title} ${found.join(", ")}`] : [];
  });
  const hasOurFiles = sameData(selection.point.launches[selection.router]?.files, launch.files);
  return hasOurFiles ? processes : [...processes, "its config files differ"];
}

interface VariantComparison extends Pick<Deviation, "lane" | "concs"> {
  variant: string;
  differences: string[];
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
    const variantOf = ({ router, kv }: Launch | Selection): string => `${router}/${kv}`;
    return unique([...launches, ...selections].map(variantOf)).map((variant) => {
      const launch = launches.find((each) => variantOf(each) === variant);
      const selection = selections.find((each) => variantOf(each) === variant);
      const absent = launch ? "it is not offered, as not all points of its cell have it" : "we do not derive it";
      const differences = launch && selection ? differencesOf(launch, selection, cookbook, dialect) : [absent];
      if (launch === point.launch && differences.length > 0) {
        throw new StoppedError(
          `${id} would not decode to its submitted launch: ${differences.join("; ")}. Please report this.`,
        );
      }
      return { lane: lane.key, concs: point.concs, variant, differences };
    });
  });
}

/** `cookbook` is decoded from the very text to be written. A submitted launch that differs stops the export. */
export function verify(deployments: Deployment[], cookbook: Cookbook, dialect: CookbookDialect): Verification {
  const comparisons = deployments.flatMap((deployment) => compareDeployment(deployment, cookbook, dialect));
  const found = comparisons.flatMap((each) => each.differences.map((difference) => ({ ...each, difference })));
  const deviations = [...groupBy(found, ({ lane, difference }) => `${lane}\n${difference}`).values()].map((group) => ({
    lane: group[0].lane,
    variants: unique(group.map(({ variant }) => variant)),
    concs: ascending(unique(group.flatMap(({ concs }) => concs))),
    difference: group[0].difference,
  }));
  const identical = comparisons.filter(({ differences }) => differences.length === 0).length;
  return { commandSets: comparisons.length, identical, deviations };
}
