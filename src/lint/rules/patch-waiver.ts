import { posix } from "node:path";
import { uniqueBy } from "../../model/collections.ts";
import type { SetupStep } from "../../model/launch.ts";
import type { Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { fileLine, withoutComments } from "../lines.ts";
import { doubt, evidence, type LaneRule, type Observation, observeEach, type ReviewedLane } from "../rule.ts";

const APPLIES_DIFF = /\bgit +(-C +\S+ +)?(apply|am|cherry-pick)\b|(^|[\s;&|(])patch +(-|<)|\bsitecustomize\.py/;
const EDITS_FILE = /\b(sed +(-\w+ +)*-\w*i|perl +-\w*i|cp|ln +-\w*s)\b|\bcat +>|\.write(_text)?\(|\bshutil\.copy/;
const ENGINE_FILES = /(site|dist)-packages|\/(sgl|vllm)-workspace|\/app\/\w|find_spec\(|\w\.__file__|getsitepackages/;
const INSTALLS_BUILD = /\bpip3? +install\b.*( -e | --editable |git\+|\.whl\b)|\bsetup\.py +(install|develop)/;

export const patchWaiver: LaneRule = {
  code: "patch-waiver",
  async observe(lane) {
    const steps = lane.points.flatMap(({ launch, source }) =>
      [...launch.setup, ...launch.install.map((command) => ({ command, reason: "" }))].map((step) => ({
        step,
        source: source.path,
      })),
    );
    const seen = await observeEach(uniqueBy(steps, JSON.stringify), ({ step, source }) => judge(lane, step, source));
    return seen.length > 0 || lane.points.length === 0 ? seen : [evidence("No setup step changes the serving stack.")];
  },
};

async function judge(lane: ReviewedLane, { command = "", script }: SetupStep, source: string): Promise<Observation[]> {
  const { tree, pr } = lane;
  if (script && !tree.blobId(script)) return [doubt(`It runs ${script}, which is not in InferenceX, and may patch.`)];
  const file = script ?? source;
  const isDiff = /\.(patch|diff)$/.test(file);
  const sign = isDiff ? /^/ : patchSign(script ? withoutComments(await tree.read(script)) : command, lane);
  if (!sign) return [];
  const waiver = await waiverFor(lane, file);
  if (waiver) return [evidence(`${file} patches the serving stack under ${waiver}, which needs a core approver.`)];
  const path = `${waiverFolder(tree)}/${pr ?? "<PR number>"}.md`;
  return [
    {
      verdict: "failed",
      text: `${posix.basename(file)} patches the serving stack, and no waiver covers it (right: the image as shipped).`,
      fix: `Remove the patch, or add ${path}: what is patched, why, the upstream link and the removal plan.`,
      at: (await fileLine(tree, file, sign)) ?? { file },
    },
  ];
}

/** The pattern by which some shell or Python text changes the engine. An edit of a model's files does not. */
function patchSign(text: string, { facts }: ReviewedLane): RegExp | undefined {
  if (APPLIES_DIFF.test(text)) return APPLIES_DIFF;
  if (EDITS_FILE.test(text) && ENGINE_FILES.test(text)) return EDITS_FILE;
  const installs = text.split(/(?<!\\)\n/).filter((line) => INSTALLS_BUILD.test(line.replaceAll("\\\n", " ")));
  const names = installs.join(" ").toLowerCase().replaceAll("_", "-");
  const isServing = (name: string): boolean => names.split(/[^a-z-]+|-(?![a-z])/).includes(name);
  return facts.servingPackages.some(isServing) ? /pip3? +install|setup\.py/ : undefined;
}

function waiverFolder(tree: Tree): string {
  return `${layoutOf(tree).root}docs/waiver`;
}

/** The pull request's own waiver, or an earlier one that names the patching file. */
async function waiverFor({ tree, pr }: ReviewedLane, file: string): Promise<string | undefined> {
  for (const path of tree.list(waiverFolder(tree)).filter((each) => each.endsWith(".md"))) {
    const text = await tree.read(path);
    if ((path.endsWith(`/${pr}.md`) && text.trim() !== "") || text.includes(posix.basename(file))) return path;
  }
  return undefined;
}
