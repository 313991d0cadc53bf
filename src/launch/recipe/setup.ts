import { unique } from "../../model/collections.ts";
import type { Note, SetupStep } from "../../model/launch.ts";
import { MOUNTED_FILE, mountedFile, setupScriptFile } from "../../upstream/recipe-files.ts";
import type { Job, Part } from "./job.ts";

const PATCHES_ENGINE = /\bgit apply\b|\bpatch +-|\.(patch|diff)\b|\bsed +-i/;

/** What ran before the processes, and what else the recipe pins. */
export async function buildSetup(job: Job): Promise<Part> {
  const { recipe, tree } = job;
  const preambles = recipe.services.flatMap(
    ({ enabled, preamble }) => (enabled && preamble?.match(MOUNTED_FILE)) || [],
  );
  const scripts = [
    ...(recipe.setup_script ? [scriptStep(job, recipe.setup_script, setupScriptFile(tree, recipe.setup_script))] : []),
    ...unique(preambles).map((path) =>
      scriptStep(job, path.replace(/^\/\w+\//, ""), mountedFile(tree, path), "service"),
    ),
  ];
  const hostSteps = recipe.host_setup.commands.map(
    (command): SetupStep => ({ command, reason: "Ran on each node's host, outside the container." }),
  );
  return { setup: [...hostSteps, ...(await Promise.all(scripts))], notes: notesOf(job) };
}

async function scriptStep(job: Job, name: string, path: string | undefined, owner = "worker"): Promise<SetupStep> {
  const ran = `Ran in each ${owner}'s container before its command`;
  if (!path)
    return { script: name, reason: `${ran}. It is one of srt-slurm's own scripts, and may install or patch packages.` };
  const text = await job.tree.read(path);
  const versions = Object.entries({
    ROUTER_VERSION: job.row.router?.version,
    KV_OFFLOAD_BACKEND_VERSION: job.row.kvBackend?.version,
  }).filter(([variable, version]) => version && text.includes(variable));
  const given = versions.map(([variable, version]) => `, with ${variable}=${version}`).join("");
  return {
    script: path,
    reason: `${ran}${given}.${PATCHES_ENGINE.test(text) ? " It patches files of the image." : ""}`,
  };
}

function notesOf({ recipe, lane }: Job): Note[] {
  const revision = recipe.identity.model?.revision;
  const loaded = recipe.model.path?.match(/^hf:(.+)/)?.[1] ?? lane.checkpoint;
  return [
    ...(revision
      ? [{ code: "model-revision", text: `The recipe records revision ${revision} of ${lane.checkpoint}.` }]
      : []),
    ...(loaded === lane.checkpoint
      ? []
      : [{ code: "model-mismatch", text: `The recipe loads ${loaded}, although the lane names ${lane.checkpoint}.` }]),
  ];
}
