import { draftOf } from "../../lanes/labels.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { type FileLine, fileLine } from "../lines.ts";
import { evidence, fault, type LaneRule, observeEach, type ReviewedLane, type ReviewedPoint } from "../rule.ts";

/** The second applies a model's own encoder in place of a template. */
const CLIENT_FLAGS = /--use-chat-template|--dsv4/;

export const chatTemplate: LaneRule = {
  code: "chat-template",
  observe: (lane) =>
    observeEach(
      lane.points.filter(({ launch, engine }) => draftOf(launch, engine)),
      async (point) => {
        const { row, source } = point;
        if (!row.sequence) return [evidence("The AgentX client always sends chat completions.")];
        const at = await (source.kind === "script" ? rawScriptLine : rawRecipeLine)(lane, point);
        if (!at) return [evidence(`The client of ${source.path} applies the chat template.`)];
        const fix =
          source.kind === "script" ? "Pass --use-chat-template to the client." : "Set use_chat_template to true.";
        const text = "The launch drafts, and the client sends raw prompts (right: through the chat template).";
        return [fault(at, text, fix, point)];
      },
    ),
};

async function rawScriptLine({ tree, ownFiles }: ReviewedLane, point: ReviewedPoint): Promise<FileLine | undefined> {
  const { path } = point.source;
  const uses = await Promise.all([path, ...ownFiles].map((file) => fileLine(tree, file, CLIENT_FLAGS)));
  if (uses.some(Boolean)) return undefined;
  return (await fileLine(tree, path, "run_benchmark")) ?? { file: path };
}

/** The template is on unless a recipe turns it off. */
async function rawRecipeLine({ tree, recipes }: ReviewedLane, point: ReviewedPoint): Promise<FileLine | undefined> {
  const { path, override } = point.source;
  const client = mapAt(recipes.find(({ row, name }) => row === point.row && name === override)?.recipe, "benchmark");
  const stated = pythonStr(client.use_chat_template ?? mapAt(client, "env").USE_CHAT_TEMPLATE ?? true);
  if (stated.toLowerCase() !== "false") return undefined;
  return (await fileLine(tree, path, /use_chat_template/i, override)) ?? { file: path };
}
