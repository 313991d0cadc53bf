// The rehearsal stage: a folder whose stage.mjs serves git, the dashboard and GitHub over InferenceX's history.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Reads `STAGE CLONE` from the command line, or ends with the usage. Gives a function that opens the stage. */
export async function stageOpener([folder = "", clone = process.env.INFERENCEX_GIT ?? ""], usage) {
  const entry = resolve(folder, "stage.mjs");
  if (!existsSync(entry) || !existsSync(clone)) {
    console.error(`Usage: ${usage}
STAGE is the rehearsal stage's folder, which holds stage.mjs. CLONE is a mirror of InferenceX with its pull-request refs.`);
    process.exit(2);
  }
  const { openStage } = await import(pathToFileURL(entry));
  return (options) => openStage({ ...options, history: resolve(clone) });
}

/** The scheduled job's sync. The stage has no registry, so images are not checked. */
export function discoveringSync({ repo, dashboardUrl }) {
  return ["sync", "--discover", "--repo", repo, "--dashboard-url", dashboardUrl, "--no-images"];
}
