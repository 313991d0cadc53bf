// Pinned links for the files that a launch only names.
import type { CommandSet } from "../../model/command-set.ts";
import { fileUrl } from "../../model/links.ts";

const LAUNCHER = "https://github.com/NVIDIA/srt-slurm";

/** Before upstream made srt-slurm a submodule, its runners cloned many refs. This is the last release of that time. */
const LAST_CLONED_RELEASE = "v1.0.68";

const UPSTREAM_PATH = /(^|\/)(benchmarks|runners|utils)\//;

function launcherConfigs({ provenance }: CommandSet): string {
  return `${LAUNCHER}/tree/${encodeURIComponent(provenance.launcher ?? LAST_CLONED_RELEASE)}/configs`;
}

/** Where to read a setup script. One that a recipe names and upstream lacks is srt-slurm's own. */
export function scriptLocation(set: CommandSet, script: string, repoUrl: string): string {
  if (UPSTREAM_PATH.test(script)) return fileUrl(repoUrl, set.provenance.commit, script);
  return set.provenance.recipe.endsWith(".sh") ? script : `${script}, in ${launcherConfigs(set)} or its patches/`;
}

/** An install note, with a pinned link to the file that it asks the reader to copy. */
export function withPinnedLink(set: CommandSet, note: string): string {
  return note.replace(`${LAUNCHER}/tree/main/configs`, launcherConfigs(set));
}
