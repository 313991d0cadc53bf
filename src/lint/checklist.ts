import { EVERY_LANE, isInForce, type LintFinding, type LintRemark, type LintResults } from "./change.ts";
import type { ReviewTerms } from "./rule.ts";

export interface ChecklistItem {
  item: string;
  status: "passed" | "failed" | "person";
  evidence: string[];
}

type ChecklistTerms = Pick<ReviewTerms, "day" | "facts"> & { hasDocs: boolean };

/** `codes` are the rules that decide an item. `needs` says why none can. */
type ItemRules = { item: string } & ({ codes: string[]; readsLaunches?: true } | { needs: string });

const GITHUB = "It needs GitHub and the sweep's results.";
const JUDGEMENT = "It needs a reviewer's judgement.";
const DOCS = "docs-missing";

/** In the order of InferenceX's PR_REVIEW_CHECKLIST.md at 41349f6e. */
const ITEMS: ItemRules[] = [
  { item: "The sign-off uses the latest template", needs: "It needs the sign-off comment." },
  { item: "The code's quality is kept", needs: JUDGEMENT },
  { item: "Validation passed", needs: GITHUB },
  { item: "Evals passed", needs: GITHUB },
  { item: "Speculation is measured through a chat template", codes: ["chat-template"], readsLaunches: true },
  { item: "The draft keeps the precision that it ships with", codes: ["draft-precision"], readsLaunches: true },
  {
    item: "AgentX speculation forces the golden acceptance length",
    codes: ["acceptance-missing", "acceptance-wrong", "acceptance-pinned", "acceptance-forced"],
    readsLaunches: true,
  },
  { item: "No model or scenario is deprecated", needs: "The dates are prose, in MODELS.md." },
  { item: "The model's architecture is unchanged", needs: JUDGEMENT },
  { item: "vLLM and SGLang run their upstream images", codes: ["image-not-upstream"] },
  { item: "vLLM or SGLang came before other engines", codes: ["engine-order"] },
  { item: "The engine's docs show the commands", codes: [DOCS], readsLaunches: true },
  { item: "The serving stack is not patched without a waiver", codes: ["patch-waiver"], readsLaunches: true },
  { item: "An append-only change only adds points", codes: ["append-only"] },
  { item: "Each unmet item has its reason", needs: JUDGEMENT },
  { item: "Each curve has five Pareto points", needs: GITHUB },
];

export function isOnChecklist({ code }: { code?: string }): boolean {
  return ITEMS.some((item) => "codes" in item && item.codes.some((each) => each === code));
}

export function checklistOf(results: LintResults, terms: ChecklistTerms): ChecklistItem[] {
  return ITEMS.map((rules) => ({ item: rules.item, ...verdictOf(rules, results, terms) }));
}

function verdictOf(rules: ItemRules, results: LintResults, terms: ChecklistTerms): Omit<ChecklistItem, "item"> {
  if ("needs" in rules) return { status: "person", evidence: [rules.needs] };
  const { codes, readsLaunches } = rules;
  if (codes.includes(DOCS) && !terms.hasDocs) {
    return { status: "person", evidence: ["Give --docs a checkout of SGLang or of the vLLM recipes to check it."] };
  }
  const isOwn = ({ code }: { code?: string }): boolean => codes.some((each) => each === code);
  const said = ({ lane, message }: LintFinding): string => (lane ? `${lane}: ${message}` : message);
  const remarked = ({ subject, reason }: LintRemark): string => `${subject}: ${reason}`;
  const onMain = results.existing.filter(isOwn).map((finding) => `Already on main. ${said(finding)}`);
  const failed = results.findings.filter(isOwn).map((finding) => `${said(finding)} ${finding.fix}`);
  if (failed.length > 0) return { status: "failed", evidence: [...failed, ...onMain] };
  const isUnread = ({ code, subject }: LintRemark): boolean => !code && (readsLaunches || subject === EVERY_LANE);
  const open = [
    ...onMain,
    ...results.unchecked.filter((remark) => isOwn(remark) || isUnread(remark)).map(remarked),
    ...codes
      .slice(0, 1)
      .filter((code) => !isInForce(code, terms))
      .map((code) => `The rule starts on ${terms.facts.since[code]}, after this change.`),
  ];
  if (open.length > 0) return { status: "person", evidence: open };
  const passed = results.passed.filter(isOwn).map(remarked);
  return { status: "passed", evidence: passed.length > 0 ? passed : ["It applies to nothing in this change."] };
}
