import { posix } from "node:path";
import { libraryPath } from "../../launch/script/inputs.ts";
import { unique, uniqueBy } from "../../model/collections.ts";
import type { Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { MOUNTED_FILE, mountedFile } from "../../upstream/recipe/files.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { withoutComments } from "../lines.ts";
import { doubt, evidence, fault, type LaneRule, type Observation, observeEach, type ReviewedLane } from "../rule.ts";

const APPLIES_DIFF = /\bgit +(-C +\S+ +)?(apply|am|cherry-pick)\b|(^|[\s;&|(])patch +(-|<)|\bsitecustomize\.py/;
const EDITS_FILE = /\b(sed +(-\w+ +)*-\w*i|perl +-\w*i)\b|\.write(_text|_bytes)?\(|\bshutil\.copy/;
const REPLACES_FILE = /\b(cp|ln +-\w*s)\b|\bcat +>/;
const ENGINE_FILES = /(site|dist)-packages|\/(sgl|vllm)-workspace|\/app\/\w|find_spec\(|\w\.__file__|getsitepackages/;
const INSTALLS_BUILD = /\bpip3?[ _]+install\b.*( -e | --editable |git\+|\.whl\b)|\bsetup\.py +(install|develop)/;
const IS_PATCH = /\.(patch|diff)$|(^|\/)sitecustomize\.py$/;
/** A relative path, without the variable that usually stands before it. */
const NAMED_SCRIPT = /[\w./+-]{1,300}\.(sh|py)\b/g;
const MAX_SCRIPTS = 50;

/** A file of the repository, or one command that it runs. */
interface Step {
  file: string;
  command?: string;
}

interface PatchSign {
  does: string;
  /** Matches the lines that do it. */
  line?: RegExp;
}

export const patchWaiver: LaneRule = {
  code: "patch-waiver",
  async observe(lane) {
    const { tree, points, recipes } = lane;
    const scripts = unique(points.flatMap(({ launch }) => launch.setup.flatMap(({ script }) => script ?? [])));
    const unknown = scripts.filter((script) => !tree.blobId(script));
    const files = await withCalledScripts(
      tree,
      scripts.filter((script) => tree.blobId(script)),
    );
    const commands = points.flatMap(({ launch: { setup, install, processes }, source }) =>
      [
        ...setup.flatMap(({ command }) => command ?? []),
        ...install,
        ...processes.flatMap(({ rawShell }) => rawShell?.join("\n") ?? []),
      ].map((command) => ({ file: source.path, command })),
    );
    const steps: Step[] = [...files.map((file) => ({ file })), ...uniqueBy(commands, JSON.stringify)];
    const seen = [
      ...unknown.map((script) => doubt(`It runs ${script}, which is not in InferenceX, and may patch.`)),
      ...(await observeEach(steps, async (step) => judge(lane, step.file, await signOf(step, lane)))),
      ...(await observeEach(recipes, ({ path, recipe }) => judge(lane, path, mountSign(recipe)))),
    ];
    return seen.length > 0 || points.length === 0 ? seen : [evidence("No setup step changes the serving stack.")];
  },
};

/** A setup script often leaves the patching to another, which it finds beside itself or in a mounted folder. */
async function withCalledScripts(tree: Tree, scripts: string[]): Promise<string[]> {
  const found = new Set(scripts);
  for (const script of found) {
    if (found.size > MAX_SCRIPTS) break;
    if (!script.endsWith(".sh")) continue;
    const text = withoutComments(await tree.read(script));
    const mounted = text.match(MOUNTED_FILE)?.flatMap((path) => mountedFile(tree, path) ?? []) ?? [];
    const beside = text.match(NAMED_SCRIPT)?.map((name) => posix.join(posix.dirname(script), name)) ?? [];
    // A script calls only a few functions of the harness's library, and others there patch the client.
    const called = [...mounted, ...beside].filter((path) => /\.(sh|py)$/.test(path) && path !== libraryPath(tree));
    for (const path of called) if (tree.blobId(path)) found.add(path);
  }
  return [...found];
}

/** How a step changes the engine, if it does. An edit of a model's files does not. */
async function signOf({ file, command }: Step, { tree, facts }: ReviewedLane): Promise<PatchSign | undefined> {
  if (command === undefined && IS_PATCH.test(file)) return { does: "is a patch" };
  const text = command ?? withoutComments(await tree.read(file));
  if (APPLIES_DIFF.test(text)) return { does: "applies a patch", line: APPLIES_DIFF };
  const edit = [EDITS_FILE, REPLACES_FILE].find((pattern) => pattern.test(text));
  if (edit && ENGINE_FILES.test(text)) return { does: "edits installed files", line: edit };
  const installs = text
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => INSTALLS_BUILD.test(line));
  const words = installs
    .join(" ")
    .toLowerCase()
    .replaceAll("_", "-")
    .split(/[^a-z-]+|-(?![a-z])/);
  const name = facts.servingPackages.find((each) => words.includes(each));
  return name
    ? { does: `installs another build of ${name}`, line: /pip3?[ _]+install|setup\.py|SETUP_PIP/ }
    : undefined;
}

function mountSign(recipe: Record<string, unknown>): PatchSign | undefined {
  const extra = [recipe.extra_mount].flat().map((mount) => String(mount).split(":")[1]);
  const targets = [...Object.values(mapAt(recipe, "container_mounts")), ...extra].map(String);
  const target = targets.find((each) => ENGINE_FILES.test(each));
  return target ? { does: `mounts files over ${target}`, line: ENGINE_FILES } : undefined;
}

async function judge(lane: ReviewedLane, file: string, sign: PatchSign | undefined): Promise<Observation[]> {
  if (!sign) return [];
  // A waiver may name the setup script, and not the scripts that this calls.
  const waiver = await waiverFor(lane, [
    file,
    ...(lane.ownFiles.includes(file) ? [] : lane.ownFiles.filter((each) => each.endsWith(".sh"))),
  ]);
  if (waiver) return [evidence(`${file} patches the serving stack under ${waiver}, which needs a core approver.`)];
  const text = `${posix.basename(file)} ${sign.does}, and no waiver covers it (right: the image as shipped).`;
  const path = `${waiverFolder(lane.tree)}/${lane.pr ?? "<PR number>"}.md`;
  const fix = `Remove the patch, or add ${path}: what is patched, why, the upstream link and the removal plan.`;
  // Each line is a fault of its own, so that a second patch does not pass for main's first.
  const faults = withoutComments(await lane.tree.read(file))
    .split("\n")
    .flatMap((line, index) =>
      sign.line?.test(line) ? { ...fault({ file, line: index + 1 }, text, fix), identity: line.trim() } : [],
    );
  return faults.length > 0 ? faults : [fault({ file, line: 1 }, text, fix)];
}

function waiverFolder(tree: Tree): string {
  return `${layoutOf(tree).root}docs/waiver`;
}

/** The change's own waiver, under any name until it has a number; or one of main's that names the patching file. */
async function waiverFor({ tree, base, pr }: ReviewedLane, files: string[]): Promise<string | undefined> {
  for (const path of tree.list(waiverFolder(tree)).filter((each) => each.endsWith(".md"))) {
    const text = await tree.read(path);
    const isOwn = pr === undefined ? !base.blobId(path) : path.endsWith(`/${pr}.md`);
    const namesFile = files.some((file) => text.includes(posix.basename(file)));
    if (isOwn ? text.trim() !== "" : base.blobId(path) && namesFile) return path;
  }
  return undefined;
}
