import type { Upstream } from "../lanes/pin.ts";
import { laneInputs } from "../lanes/reader.ts";
import { type Rulebook, rulebookFor, scopeFactsOf } from "../lanes/sanitize/rulebook.ts";
import { ROUTING_KINDS } from "../launch/variants/routers.ts";
import { processTitle } from "../model/args.ts";
import type { CommandSet } from "../model/command-set.ts";
import type { Launch, Process, Removal } from "../model/launch.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { inScope } from "../model/pipeline/scope.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import { sourceKindOf } from "../model/upstream.ts";
import { recipeLocator } from "./recipe-origin.ts";
import { scriptLines } from "./script-origin.ts";

export interface SettingOrigin {
  kind: "recipe" | "script" | "launcher" | "cluster" | "donor" | "derived";
  file?: string;
  /** Several where more than one branch of a script could have set it. */
  lines?: number[];
  override?: string;
  /** The cluster fact, or the donor's lane. */
  name?: string;
}

export interface ExplainedSetting {
  name: string;
  value: string;
  origin: SettingOrigin;
  /** A rule that replaced its value, or has something to say about it. */
  rule?: string;
  explanation?: string;
}

export interface ExplainedRemoval extends Removal {
  origin?: SettingOrigin;
  rule?: string;
  explanation?: string;
}

export interface ExplainedProcess {
  title: string;
  settings: ExplainedSetting[];
  removed: ExplainedRemoval[];
}

export interface Subject {
  set: CommandSet;
  /** The launch that the command set is, or is derived from. */
  submitted: Launch;
}

export interface ExplainedSet {
  set: CommandSet;
  processes: ExplainedProcess[];
}

type Locate = (process: Process, name: string, value: string) => SettingOrigin | undefined;

/** Traces every setting of a command set to its source. */
export async function explainSet(
  upstream: Upstream,
  pipeline: Pipeline,
  { set, submitted }: Subject,
): Promise<ExplainedSet> {
  const { commit, recipe } = set.provenance;
  const config = (await upstream.reader.masterAt(commit)).lane(set.lane);
  const kind = sourceKindOf(recipe);
  const scope = scopeFactsOf(config, set.engine, kind);
  const rulebook = rulebookFor(pipeline.settings, scope);
  const facts = pipeline.clusters.facts.filter((fact) => inScope(fact.when, scope));
  const locate = await (kind === "recipe" ? inRecipe : inScripts)(upstream, set);

  function originOf(process: Process, name: string, value: string): SettingOrigin {
    const original = submitted.processes.find((each) => processTitle(each) === processTitle(process));
    const isFromDonor = original
      ? set.donor?.settings.includes(name)
      : !["etcd", ...ROUTING_KINDS].includes(process.kind);
    if (set.donor && isFromDonor) return { kind: "donor", name: set.donor.lane };
    if (!original || !settingsOf(original).some((each) => each[0] === name && each[1] === value))
      return { kind: "derived" };
    const fact = process.kind === "worker" ? facts.find(({ env }) => Object.hasOwn(env, name)) : undefined;
    return locate(process, name, value) ?? (fact ? { kind: "cluster", name: fact.id } : { kind: "launcher" });
  }

  const processes = set.processes.map((process) => ({
    title: processTitle(process),
    settings: settingsOf(process).map(([name, value]) => ({
      name,
      value,
      origin: originOf(process, name, value),
      ...keepingRule(rulebook, name, value),
    })),
    removed: process.removed.map((removal) => ({
      ...removal,
      origin: locate(process, removal.name.replace(/^(-[^.]*)\..*/, "$1"), ""),
      ...removingRule(rulebook, removal),
    })),
  }));
  return { set, processes };
}

/** Keeps one flag or variable, given with or without its dashes, and the command sets that have or had it. */
export function narrowedTo(explained: ExplainedSet[], wanted: string): ExplainedSet[] {
  const bare = (name: string): string => name.replace(/^-+/, "").replaceAll("_", "-").toLowerCase();
  const isWanted = ({ name }: { name: string }): boolean =>
    [name, name.split(".")[0] ?? ""].map(bare).includes(bare(wanted));
  return explained
    .map(({ set, processes }) => ({
      set,
      processes: processes
        .map(({ title, settings, removed }) => ({
          title,
          settings: settings.filter(isWanted),
          removed: removed.filter(isWanted),
        }))
        .filter(({ settings, removed }) => settings.length + removed.length > 0),
    }))
    .filter(({ processes }) => processes.length > 0);
}

function settingsOf({ args, env }: Process): [name: string, value: string][] {
  return [...args.map(([flag, ...values]): [string, string] => [flag, values.join(" ")]), ...Object.entries(env)];
}

type Ruling = Pick<ExplainedSetting, "rule" | "explanation">;

function keepingRule(rulebook: Rulebook, name: string, value: string): Ruling {
  const [rule] = rulebook.rulesFor(name);
  const explanation = rule?.action === "keep" ? (rule.explanation ?? rule.note) : undefined;
  if (rule?.action === "replace" && value === rule.placeholder) return { rule: rule.id, explanation: rule.explanation };
  return explanation ? { rule: rule?.id, explanation } : {};
}

/** Synthetic acceptance and what a variant drops are removed by code, so they have a reason but no rule. */
function removingRule(rulebook: Rulebook, { name, reason }: Removal): Ruling {
  const rule = rulebook.rulesFor(name).find((each) => each.reason === reason);
  return rule ? { rule: rule.id, explanation: rule.explanation ?? rule.note } : {};
}

/** The launcher owns these whatever a recipe says, and mirrored commands give them portable values. */
const PLACED_BY_LAUNCHER = /^--(?:model|model-path|host|port|disaggregation-bootstrap-port|dist-init-addr|node-rank)$/;

async function inRecipe({ repository }: Upstream, { provenance }: CommandSet): Promise<Locate> {
  const tree = await repository.tree(provenance.commit);
  const find = recipeLocator(await tree.read(provenance.recipe), provenance.override);
  return (process, name) => {
    const found = PLACED_BY_LAUNCHER.test(name) ? undefined : find(process, name);
    return found && { kind: "recipe", file: provenance.recipe, lines: [found.line], override: found.section };
  };
}

async function inScripts({ repository, reader }: Upstream, { provenance, lane }: CommandSet): Promise<Locate> {
  const tree = await repository.tree(provenance.commit);
  const { own, shared } = await laneInputs(tree, (await reader.masterAt(provenance.commit)).lane(lane));
  const paths = [provenance.recipe, ...own, ...shared].filter((path) => path.endsWith(".sh"));
  const readable = async (path: string): Promise<string> => valueIfOk(await attempt(() => tree.read(path))) ?? "";
  const texts = await Promise.all(paths.map(readable));
  return (_, name, value) =>
    paths
      .map(
        (file, index): SettingOrigin => ({ kind: "script", file, lines: scriptLines(texts[index] ?? "", name, value) }),
      )
      .find(({ lines }) => lines?.length);
}
