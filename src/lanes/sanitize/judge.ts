import { remember } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Removal } from "../../model/launch.ts";
import type { Rule } from "../../model/pipeline/settings.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { type Leak, leaksIn } from "./leaks.ts";
import { editJson, editYaml } from "./nested.ts";
import type { Rulebook } from "./rulebook.ts";

export type Kind = "flag" | "variable" | "file" | "command";

/** What the rules make of one setting. */
export interface SettingVerdict {
  /** Undefined where the setting is removed. */
  value: string | undefined;
  /** No rule names it. */
  isNew: boolean;
  rules: Rule[];
  removals: Removal[];
  leaks: Leak[];
}

/** Throws a LaneError for a name or value that cannot be shown safely as shell text. */
export type Judge = (kind: Kind, name: string, value: string) => SettingVerdict;

// Names are printed without quotes, so none may hold anything that a shell would act on.
const VALID_NAMES: Record<Kind, RegExp> = {
  flag: /^--?[A-Za-z0-9][\w.+-]*$/,
  variable: /^(?!__proto__$)[A-Za-z_]\w*$/,
  file: /^\w[\w.+-]*$/,
  command: /^/,
};
/** A terminal acts on these, and they can hide text from a reviewer. */
const INVISIBLE = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/u;

function validate(kind: Kind, name: string, value: string): void {
  const shown = (): string => JSON.stringify(name.slice(0, 80));
  if (!VALID_NAMES[kind].test(name)) throw new LaneError(`it has an invalid ${kind} name: ${shown()}`);
  if (INVISIBLE.test(value)) throw new LaneError(`its ${kind} ${shown()} holds a control character`);
}

function spares(rule: Rule, value: string): boolean {
  // An empty value asks the program to choose for itself, and a placeholder is portable already.
  if (rule.action === "replace" && (value === "" || splitAtPlaceholders(value).length > 1)) return true;
  return rule.except?.some((pattern) => matchesWildcard(pattern, value)) ?? false;
}

function decide(kind: Kind, name: string, value: string, rulebook: Rulebook): SettingVerdict {
  validate(kind, name, value);
  const rules: Rule[] = [];
  const removals: Removal[] = [];
  function edit(key: string, text: string): string | undefined {
    const rule = rulebook.rulesFor(key).find((each) => !spares(each, text));
    if (!rule) return text;
    rules.push(rule);
    if (rule.action === "keep") return text;
    if (rule.action === "replace") return rule.placeholder;
    removals.push({ name: key, reason: rule.reason ?? rule.id });
    return undefined;
  }
  const isSetting = kind === "flag" || kind === "variable";
  const isYaml = kind === "file" && /\.ya?ml$/.test(name) && !value.trimStart().startsWith("{");
  const kept = isSetting ? edit(name, value) : value;
  const edited = kept && rulebook.mayReachInside(kept) ? (isYaml ? editYaml : editJson)(kept, name, edit) : kept;
  const isNew = isSetting && rulebook.rulesFor(name).length === 0;
  return { value: edited, isNew, rules, removals, leaks: leaksIn(edited ?? "", rulebook.portablePaths) };
}

const judges = new WeakMap<Rulebook, Judge>();

/** Remembers its verdicts, since a few thousand of them cover all the points of a sync. */
export function judgeFor(rulebook: Rulebook): Judge {
  return remember(judges, rulebook, (): Judge => {
    const verdicts = new Map<Kind, Map<string, Map<string, SettingVerdict>>>();
    return (kind, name, value) => {
      const byName = remember(verdicts, kind, () => new Map());
      const byValue = remember(byName, name, () => new Map());
      return remember(byValue, value, () => decide(kind, name, value, rulebook));
    };
  });
}
