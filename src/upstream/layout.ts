import { LaneError } from "../model/errors.ts";
import type { Tree } from "../model/upstream.ts";

interface TreeLayout {
  /** The prefix of `benchmarks/` and `runners/`: empty, or ending in a slash. */
  root: string;
  /** The folder of the master configs, from the repository's root. */
  configDir: string;
}

export const VENDORS = ["nvidia", "amd"];

const LAYOUTS: TreeLayout[] = [
  { root: "inferencex-e2e/", configDir: "inferencex-e2e/configs" },
  { root: "", configDir: "configs" },
  { root: "", configDir: ".github/configs" },
];

export function masterConfigPath({ configDir }: TreeLayout, vendor: string): string {
  return `${configDir}/${vendor}-master.yaml`;
}

export function layoutOf(tree: Tree): TreeLayout {
  const layout = LAYOUTS.find((each) => VENDORS.some((vendor) => tree.blobId(masterConfigPath(each, vendor))));
  if (layout) return layout;
  const folders = LAYOUTS.map(({ configDir }) => configDir).join(", ");
  throw new LaneError(`there is no nvidia-master.yaml or amd-master.yaml in ${folders}`);
}
