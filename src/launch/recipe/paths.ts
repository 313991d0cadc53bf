import { posix } from "node:path";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import { type Note, roleSchema } from "../../model/launch.ts";
import { MOUNTED_FILE, mountedFile, setupScriptFile } from "../../upstream/recipe/files.ts";
import type { Recipe } from "../../upstream/recipe/schema.ts";
import { mapStrings } from "../../upstream/recipe/values.ts";
import { engineOfRole } from "../engine.ts";
import { joinParts, type LaunchPart, type RecipeJob } from "./job.ts";

/** A longer file, or a program, is pointed to instead of being printed with the command. */
const MAX_SHIPPED_CHARACTERS = 32_768;
const DATA_FILE = /\.(json|ya?ml|toml|jinja2?|txt|csv|conf)$/;
/** A whole value that is one revision of a model in a Hugging Face cache. */
const CACHED_SNAPSHOT = /(?<=")\/[\w./-]{1,300}\/snapshots\/[0-9a-f]{7,40}\/?(?=")/g;
const LAUNCHER_FILES = "https://github.com/NVIDIA/srt-slurm/tree/main/configs";

/** Replaces the paths that only InferenceX's containers have: the checkpoint, draft models, logs and mounted files. */
export async function withPortablePaths(job: RecipeJob): Promise<{ recipe: Recipe; part: LaunchPart }> {
  const { roles, frontend, environment, services } = job.recipe;
  // A preamble is shown as upstream wrote it.
  const settings = {
    roles,
    frontend,
    environment,
    services: services.map((each) => ({ ...each, preamble: undefined })),
  };
  const written = JSON.stringify(settings, (_, value) => (typeof value === "bigint" ? 0 : value));
  const { models, script } = await localModels(job);
  const snapshots = unique(written.match(CACHED_SNAPSHOT) ?? []).filter(
    (path) => !models.has(path) && modelId(path, "") === job.lane.checkpoint,
  );
  const folders = new Map([...models, ...snapshots.map((path) => [path, "$MODEL_DIR"] as const)]);
  const mounted = unique(written.match(MOUNTED_FILE) ?? []);
  if (unique(mounted.map((path) => posix.basename(path))).length < mounted.length) {
    throw new LaneError(`two of the files that it names have one name: ${mounted.join(", ")}`);
  }
  const portable = mapStrings(settings, (text) => (text.includes("/") ? portableText(text, folders, job) : text));
  const restored = portable.services.map((each, index) => ({ ...each, preamble: services[index]?.preamble }));
  const files = await Promise.all(mounted.map((path) => provide(job, path)));
  return {
    recipe: { ...job.recipe, ...portable, services: restored },
    part: joinParts(
      ...files,
      { notes: [...models].map(([path, id]) => modelNote(path, id, script)) },
      { notes: snapshots.map((path) => modelNote(path, job.lane.checkpoint, "")) },
    ),
  };
}

function portableText(text: string, models: Map<string, string>, { lane }: RecipeJob): string {
  return [...models]
    .reduce((each, [path, id]) => (each === path ? id : each.replaceAll(`"${path}"`, () => `"${id}"`)), text)
    .replace(/(?<=^|")\/model\/?(?=$|")/g, () => lane.checkpoint)
    .replace(/(?<=^|["=])\/model\//g, () => "$MODEL_DIR/")
    .replace(/(?<=^|["=]|:\/\/)\/logs(?=\/|$)/g, () => "$RUN_DIR")
    .replace(MOUNTED_FILE, (path) => posix.basename(path));
}

/** Hugging Face ids by the local folder of a draft model or tokenizer, and the setup script that was consulted. */
async function localModels(job: RecipeJob): Promise<{ models: Map<string, string>; script: string }> {
  const { recipe, engine, tree } = job;
  const roles = roleSchema.options.map((role) => ({ role, args: recipe.roles[role]?.args ?? {} }));
  const drafts = roles
    .map(({ role, args }) => engineOfRole(engine, role).recipe.drafting(args)?.draftModel)
    .filter(isLocalFolder);
  const tokenizers = roles.map(({ args }) => args.tokenizer ?? args["tokenizer-path"]).filter(isLocalFolder);
  if (drafts.length + tokenizers.length === 0) return { models: new Map(), script: "" };

  const file = recipe.setup_script && setupScriptFile(tree, recipe.setup_script);
  const script = (file && (await tree.read(file))) || "";
  const known = `${job.lane.checkpoint} ${script}`;
  const models = new Map([
    ...tokenizers.map((path) => [path, modelId(path, known) ?? "$MODEL_DIR"] as const),
    ...drafts.map((path) => [path, modelId(path, known) ?? "$DRAFT_MODEL_DIR"] as const),
  ]);
  return { models, script };
}

function isLocalFolder(value: unknown): value is string {
  return typeof value === "string" && /^\/.{1,300}$/.test(value) && !/^\/model(\/|$)/.test(value);
}

/** A cache path spells its id; otherwise the text that downloads the model has one with the folder's name. */
function modelId(path: string, known: string): string | undefined {
  const [, owner, name] = /models--([\w.-]+?)--([\w.-]+)(?:\/snapshots\/[^/]+)?\/?$/.exec(path) ?? [];
  if (name) return `${owner}/${name}`;
  const ids = known.split(/[^\w./${}-]+/).filter((word) => /^\w[\w.-]*\/[\w.-]+$/.test(word));
  return ids.find((id) => posix.basename(id) === posix.basename(path));
}

function modelNote(path: string, id: string, script: string): Note {
  if (!id.startsWith("$") && script.includes(path)) {
    const text = `The benchmark loaded ${id} from ${path}, which its setup script prepares and may change. The unchanged model may not load: to use the script's copy, run it, and put that path in place of the id.`;
    return { code: "local-model", text };
  }
  const [, snapshot = "", revision, folder] = /^(.*\/snapshots\/([0-9a-f]{7,40}))(?:\/(.*))?$/.exec(path) ?? [];
  const atRevision = revision ? ` at revision ${revision}` : "";
  const model = modelId(snapshot, "");
  const source =
    folder && model
      ? `the folder ${folder} of ${model}${atRevision}`
      : `a local folder named ${posix.basename(path)}, whose source the recipe does not give`;
  const text = id.startsWith("$")
    ? `The benchmark loaded ${source}. Set ${id.slice(1)} to yours.`
    : `The benchmark loaded ${id}${atRevision} from a local copy. A setup script, if one is listed, may have changed that copy.`;
  return { code: "local-model", text };
}

async function provide({ tree }: RecipeJob, containerPath: string): Promise<LaunchPart> {
  const name = posix.basename(containerPath);
  const path = mountedFile(tree, containerPath);
  if (!path) {
    const origin = containerPath.startsWith("/configs/") ? `srt-slurm's own files (${LAUNCHER_FILES})` : "InferenceX";
    return { install: [`# Copy ${containerPath.replace(/^\/[^/]+\//, "")} from ${origin} into the working folder.`] };
  }
  const content = DATA_FILE.test(name) ? await tree.read(path) : undefined;
  if (content !== undefined && content.length <= MAX_SHIPPED_CHARACTERS) return { files: [{ name, content }] };
  return {
    setup: [{ script: path, reason: `The launch uses this file. Copy it into the working folder as ${name}.` }],
  };
}
