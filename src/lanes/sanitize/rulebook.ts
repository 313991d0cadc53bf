import { remember, unique } from "../../model/collections.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { inScope, type ScopeFacts } from "../../model/pipeline/scope.ts";
import type { Rule } from "../../model/pipeline/settings.ts";
import type { LaneConfig, RawPoint } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";

/** The setting rules that apply to one lane. */
export interface Rulebook {
  /** Those that name a setting, the deciding one first. */
  rulesFor(name: string): Rule[];
  /** False where no rule can concern a key in this JSON or YAML text, which saves parsing it. */
  mayReachInside(text: string): boolean;
  portablePaths: string[];
}

interface Pattern {
  pattern: string;
  /** A part that every match contains, which is quick to look for. */
  literal: string;
}

interface RuleNames {
  rule: Rule;
  exact: Set<string>;
  patterns: Pattern[];
}

/** The engines' parsers take `--a_b` for `--a-b`. */
function canonicalName(name: string): string {
  return name.includes("_") ? name.replace(/^-[^.]*/, (flag) => flag.replaceAll("_", "-")) : name;
}

function namesOf(rule: Rule): RuleNames {
  const names = rule.match.map(canonicalName);
  const patterns = names
    .filter((name) => name.includes("*"))
    .map((pattern) => ({ pattern, literal: /[^*]+/.exec(pattern)?.[0] ?? "" }));
  return { rule, exact: new Set(names), patterns };
}

/** For each name of a nested key, the text after its last dot or star. */
function keyEndings(rules: Rule[]): string[] {
  const nested = rules.flatMap((rule) => rule.match).filter((name) => name.includes("."));
  return unique(nested.map((name) => name.replace(/.*[.*]/, "")));
}

function compile(rules: Rule[], portablePaths: string[]): Rulebook {
  const table = rules.map(namesOf);
  const endings = keyEndings(rules);
  const byName = new Map<string, Rule[]>();
  function search(name: string): Rule[] {
    // Only a pattern with a dot reaches inside a value.
    const isNested = name.includes(".");
    const matches = ({ pattern, literal }: Pattern): boolean =>
      name.includes(literal) && pattern.includes(".") === isNested && matchesWildcard(pattern, name);
    return table.filter(({ exact, patterns }) => exact.has(name) || patterns.some(matches)).map(({ rule }) => rule);
  }
  return {
    rulesFor: (name) => remember(byName, name, () => search(canonicalName(name))),
    mayReachInside: (text) => endings.some((ending) => text.includes(ending)),
    portablePaths,
  };
}

const compiled = new WeakMap<Pipeline["settings"], Map<string, Rulebook>>();

export function rulebookFor(settings: Pipeline["settings"], facts: ScopeFacts): Rulebook {
  const rulebooks = remember(compiled, settings, () => new Map<string, Rulebook>());
  return remember(rulebooks, JSON.stringify(facts), () => {
    const rules = settings.rules.filter((rule) => inScope(rule.when, facts));
    // Lanes with the same rules share one rulebook, and so its verdicts.
    return remember(rulebooks, rules.map(({ id }) => id).join(" "), () => compile(rules, settings.portablePaths));
  });
}

export function scopeFactsOf(lane: LaneConfig, engine: string, source: RawPoint["source"]["kind"]): ScopeFacts {
  const { key, modelPrefix, framework, hardware, runner } = lane;
  const nodes = lane.multinode ? "multi" : "single";
  return { lane: key, model: modelPrefix, engine, framework, hardware, runner, source, nodes };
}
