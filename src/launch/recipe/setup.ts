import { unique } from "../../model/collections.ts";
import type { Note, SetupStep } from "../../model/launch.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { MOUNTED_FILE, mountedFile, setupScriptFile } from "../../upstream/recipe/files.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import { joinParts, type LaunchPart, type RecipeJob } from "./job.ts";

const PATCHES_ENGINE = /\bgit apply\b|\bpatch +-|\.(patch|diff)\b|\bsed +-i/;
const IMAGE_FOLDER = /^\/(app|bin|dev|etc|lib(64)?|opt|sgl-workspace|sys|usr)\//;
/** A package by its name, and perhaps a version: no option, path or URL. */
const RELEASE = /^[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?([=<>~!]=?[\w.*+,<>=!-]+)?$/;

/** What ran before the processes, and what else the recipe pins. */
export async function buildSetup(job: RecipeJob): Promise<LaunchPart> {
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
  return joinParts({ setup: [...hostSteps, ...(await Promise.all(scripts))], notes: notesOf(job) }, packages(recipe));
}

/** Upstream's setup scripts install what a role or the frontend lists in a variable. */
function packages({ setup_script, environment, roles, frontend }: Recipe): LaunchPart {
  const envs = [environment, ...Object.values(roles).map((role) => role?.env), frontend.env];
  const lists = unique(envs.flatMap((env) => (setup_script && env?.SETUP_PIP_PACKAGES?.trim()) || []));
  return joinParts(
    ...lists.map((list): LaunchPart => {
      const words = list.split(/\s+/);
      const command = `pip install ${words.map(quoteLiteral).join(" ")}`;
      if (words.every((word) => RELEASE.test(word))) return { install: [command] };
      return { setup: [{ command, reason: "The setup script installed these, which are not all plain releases." }] };
    }),
  );
}

/** Mounts over the image's own folders bring drivers and devices, or change the engine. */
function mountNotes({ container_mounts, extra_mount }: Recipe): Note[] {
  const targets = [...Object.values(container_mounts).map(String), ...extra_mount.map((mount) => mount.split(":")[1])];
  const listed = unique(targets.filter((target) => IMAGE_FOLDER.test(target ?? ""))).join(", ");
  if (listed === "") return [];
  return [{ code: "host-mounts", text: `The benchmark mounted these from the host into its containers: ${listed}.` }];
}

async function scriptStep(
  job: RecipeJob,
  name: string,
  path: string | undefined,
  owner = "worker",
): Promise<SetupStep> {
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

function notesOf({ recipe, lane }: RecipeJob): Note[] {
  const revision = recipe.identity.model?.revision;
  const loaded = recipe.model.path?.match(/^hf:(.+)/)?.[1] ?? lane.checkpoint;
  return [
    ...mountNotes(recipe),
    ...(revision
      ? [{ code: "model-revision", text: `The recipe records revision ${revision} of ${lane.checkpoint}.` }]
      : []),
    ...(loaded === lane.checkpoint
      ? []
      : [{ code: "model-mismatch", text: `The recipe loads ${loaded}, although the lane names ${lane.checkpoint}.` }]),
  ];
}
