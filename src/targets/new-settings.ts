import { rulebookFor } from "../lanes/sanitize/rulebook.ts";
import { namesOf } from "../launch/variants/settings.ts";
import { groupBy, unique } from "../model/collections.ts";
import { allLanes } from "../model/lanes.ts";
import type { NewSetting } from "../model/outcome.ts";
import type { Lane, Output, Point } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { ScopeFacts } from "../model/pipeline/scope.ts";
import type { Rule } from "../model/pipeline/settings.ts";
import { counted, few } from "../model/plain-text.ts";
import { sourceKindOf } from "../model/upstream.ts";
import { code, escapeText, foldedIfLong, section, table } from "../report/markdown-text.ts";
import type { ExportPlan } from "./target.ts";

interface SettingsInput {
  output: Output;
  plan: ExportPlan;
  pipeline: Pipeline;
  published: string;
}

const UNKNOWN = "No rule knows these. They are kept as they ran.";

/** The output does not hold a lane's runner, so a rule that is limited to one explains nothing here. */
function factsOf({ key, modelPrefix, engine, framework, hardware }: Lane, { provenance, launch }: Point): ScopeFacts {
  const source = sourceKindOf(provenance.recipe);
  const isMultiNode = launch.processes.some(({ role, nodes = 1 }) => nodes > 1 || role === "decode");
  const nodes = isMultiNode ? "multi" : "single";
  return { lane: key, model: modelPrefix, engine, framework, hardware, runner: "", source, nodes };
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\w.-]+/g));
}

function explanationOf(rules: Rule[]): string {
  const rule = rules.find(({ action }) => action === "keep" || action === "replace");
  return rule ? (rule.explanation ?? rule.note ?? `The rule \`${rule.id}\` gives no explanation.`) : UNKNOWN;
}

/** The flags and variables that the target's files gain, and those that no rule knows, by what explains them. */
export function newSettingsSection(
  { output, plan, pipeline, published }: SettingsInput,
  unknown: NewSetting[],
): string {
  const [before, after] = [wordsOf(published), wordsOf([...plan.files.values()].join("\n"))];
  const explained = allLanes(output).flatMap((lane) =>
    lane.points.flatMap((point) => {
      const rulebook = rulebookFor(pipeline.settings, factsOf(lane, point));
      return point.launch.processes
        .flatMap(namesOf)
        .filter((name) => after.has(name) && !before.has(name) && !unknown.some((each) => each.name === name))
        .map((name) => ({ name, lane: lane.key, text: explanationOf(rulebook.rulesFor(name)) }));
    }),
  );
  const uses = [
    ...unknown.flatMap(({ name, lanes }) => lanes.map((lane) => ({ name, lane, text: UNKNOWN }))),
    ...explained,
  ];
  const rows = [...groupBy(uses, ({ text }) => text)].map(([text, group]) => [
    unique(group.map(({ name }) => code(name))).join(", "),
    escapeText(text),
    few(unique(group.map(({ lane }) => code(lane))), 1),
  ]);
  const count = unique(uses.map(({ name }) => name)).length;
  const body = table(["Settings", "Explanation", "Lanes"], rows);
  return section("New settings", foldedIfLong(count, counted(count, "setting"), body));
}
