import { remember } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import type { Tree } from "../model/upstream.ts";

interface TreeLayout {
  /** The prefix of `benchmarks/` and `runners/`: empty, or ending in a slash. */
  root: string;
  /** The folder of the master configs, from the repository's root. */
  configDir: string;
}

const MASTER_CONFIG = /^([\w.-]+)-master\.yaml$/;

const LAYOUTS: TreeLayout[] = [
  { root: "inferencex-e2e/", configDir: "inferencex-e2e/configs" },
  { root: "", configDir: "configs" },
  { root: "", configDir: ".github/configs" },
];

const layouts = new WeakMap<Tree, TreeLayout | undefined>();

/** One file per vendor. The folder's other YAML files are no master configs. */
export function masterConfigsIn(tree: Tree, { configDir }: TreeLayout): { path: string; vendor: string }[] {
  return tree.list(configDir).flatMap((path) => {
    const vendor = MASTER_CONFIG.exec(path.slice(configDir.length + 1))?.[1];
    return vendor ? [{ path, vendor }] : [];
  });
}

export function layoutOf(tree: Tree): TreeLayout {
  const layout = remember(layouts, tree, () => LAYOUTS.find((each) => masterConfigsIn(tree, each).length > 0));
  if (!layout) {
    throw new LaneError(`there is no *-master.yaml in ${LAYOUTS.map(({ configDir }) => configDir).join(", ")}`);
  }
  return layout;
}
