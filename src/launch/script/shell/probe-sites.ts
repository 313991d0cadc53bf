import type { SyntaxNode } from "unbash";
import { unique } from "../../../model/collections.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { commandName, type Edits, nodesOf, someNode } from "./edits.ts";
import { assignedIn, contains, Flow, HOST_VARIABLE, namesIn, readsInput } from "./flow.ts";
import { isHostVariable, mayExport } from "./gaps.ts";
import { changesVariables } from "./hoist.ts";
import { UNKNOWN, UNKNOWN_TEXT } from "./probes.ts";
import { signalText } from "./signals.ts";

/** Commands whose result cannot depend on the host. */
const PURE = new Set(": [ test true false echo printf dirname basename seq pwd read kill wait trap mkdir".split(" "));
const FILE_TEST = /^-[edfrswxLh]$/;
/** Whether a checkpoint is on disk yet only decides whether it is downloaded. */
const MODEL_FOLDER = /^"\$\w*MODEL_PATH"$/;
const COMPARISON = /^(==?|!=|-(eq|ne|[lg][te]))$/;
const MAX_LITERALS = 8;

function mayAskHost(node: SyntaxNode): boolean {
  return someNode(node, (each) => {
    if (each.type === "TestUnary") return FILE_TEST.test(each.operator) && !MODEL_FOLDER.test(each.operand.text);
    if (each.type === "Redirect") return each.operator === "<";
    if (each.type === "CommandExpansion" && /^.\(\s*</.test(each.text)) return true;
    if (each.type !== "Command" || !each.name) return false;
    const name = commandName(each) ?? "";
    if (name === "[" || name === "test") return each.args.some((arg) => FILE_TEST.test(arg.text));
    if (name === "ls") return !MODEL_FOLDER.test(each.args.at(-1)?.text ?? "");
    return !PURE.has(name);
  });
}

/** How a substitution's output is used. */
interface CaptureUse {
  /** Within the arguments of `echo`. */
  printed: boolean;
  /** Within a command whose status is used. */
  tested: boolean;
}

/** `status` is a command whose status is read from `$?`. */
export type StatusUse = "if" | "while" | "until" | "ignored" | "status";

/**
 * Marks the places where a script uses a command's status or output. If such a place turns out to ask the host, the
 * run's answers decide what it gives.
 */
export class ProbeSites {
  private readonly edits: Edits;
  private readonly path: string;
  private readonly flow: Flow;
  private readonly comparisons: SyntaxNode[];
  private readonly splitters: SyntaxNode[];
  private readonly indexes: SyntaxNode[];
  /** The `echo` before the command that it is piped into. */
  private readonly echoedInto = new Map<SyntaxNode, SyntaxNode>();
  /** The variables that may hold an answer, or something computed from one. */
  private readonly doubtful: Set<string>;

  constructor(nodes: SyntaxNode[], edits: Edits, path: string) {
    this.edits = edits;
    this.path = path;
    this.flow = new Flow(nodes, edits);
    this.comparisons = nodes.filter(
      (node) => ["TestBinary", "Case"].includes(node.type) || ["[", "test", "grep"].includes(commandName(node) ?? ""),
    );
    this.splitters = nodes.filter(splitsText);
    this.indexes = nodes.flatMap((node) => (node.type === "ParameterExpansion" ? (node.index ?? []) : []));
    for (const node of nodes) {
      const [first, second] = node.type === "Pipeline" ? node.commands : [];
      if (first && second && commandName(first) === "echo") this.echoedInto.set(second, first);
    }
    this.doubtful = this.flow.reachedFrom(
      nodes.filter((node) => (isCapture(node) && mayAskHost(node)) || isHostVariable(node)),
    );
  }

  /** Opens a tested command, and gives the text that closes it. The `if` also suspends `set -e`, as bash does. */
  condition(node: SyntaxNode, kind: StatusUse): string {
    const compared = nodesOf(node).filter(comparesValues);
    const values = this.doubtfulValues(compared.map((each) => this.edits.textOf(each)).join(" "));
    if (!values && !mayAskHost(node)) return "";
    if (kind === "ignored") {
      this.edits.insert(node.pos, "if ");
      return "; then :; fi";
    }
    const site = this.siteOf(node);
    const opening = `${signalText("enter", site)}; `;
    const readsStatus = this.edits.textOf(node).includes("$?");
    const start = readsStatus ? `__before=$?; ${opening}(exit $__before) && :; ` : opening;
    // After the command, which may itself fetch the values that it compares.
    const ask = values && `case ${values} in *${UNKNOWN}*) ${signalText("ask")};; esac; `;
    const verdict = `${ask}/bin/__tested ${quoteLiteral(site)}`;
    this.edits.insert(node.pos, `{ ${start}${kind === "status" ? "" : "if "}`);
    if (kind === "status") return `; __status=$?; ${verdict} if $__status && :; }`;
    return `; then __status=0; else __status=$?; fi; ${verdict} ${kind} $__status && :; }`;
  }

  /** Opens arithmetic, and gives the text that closes it. What is computed from the marker is the marker again. */
  arithmetic(node: SyntaxNode): string {
    const isExpansion = node.type === "ArithmeticExpansion";
    if (!isExpansion && node.type !== "ArithmeticCommand" && commandName(node) !== "let") return "";
    const text = this.edits.textOf(node);
    const values = this.doubtfulValues(text);
    const assignments = assignedIn(text).map((name) => `${name}=${UNKNOWN}`);
    if (!values || (isExpansion ? changesVariables(text) : assignments.length === 0)) return "";
    const choice = `case ${values} in (*${UNKNOWN}*)`;
    this.edits.insert(
      node.pos,
      isExpansion ? `$( ${choice} echo ${UNKNOWN};; (*) echo ` : `${choice} ${assignments.join(" ")};; (*) `,
    );
    return isExpansion ? ";; esac )" : ";; esac";
  }

  /** Opens the inside of a substitution that starts at `start`, and gives the text that closes it. */
  capture(node: SyntaxNode, start: number, use: CaptureUse): string {
    if (/^\s*</.test(this.edits.source.slice(start, node.end))) return this.wrap(node, start, "cat ", use);
    if (mayAskHost(node)) return this.wrap(node, start, "", use);
    // Bash does not pass `set -e` into a substitution.
    if (nodesOf(node).filter(({ type }) => type === "Statement").length > 1) this.edits.insert(start, "set +e; ");
    return "";
  }

  private wrap(node: SyntaxNode, start: number, prefix: string, use: CaptureUse): string {
    const site = this.siteOf(node);
    const isStream = node.type === "ProcessSubstitution";
    const inSubshell = isStream || mayExport(node);
    const close = inSubshell ? `\n)${isStream ? "; echo ." : ""} )` : ")";
    const open = `__output=$( ${inSubshell ? "( " : ""}${prefix}`;
    this.edits.insert(start, `set +e; __background=; ${signalText("enter", site)}; ${open}`);
    const result = `${quoteLiteral(site)} $? "$__output"`;
    if (use.printed && !isStream) return `${close}; /bin/__printed ${result}`;
    const handler = isStream ? "__streamed" : use.tested ? "__capturedAndTested" : "__captured";
    return `${close}; /bin/${handler} ${result} ${this.answersFor(node).map(quoteLiteral).join(" ")}`;
  }

  private siteOf(node: SyntaxNode): string {
    return `${this.path}:${node.pos}-${node.end}`;
  }

  /** One word that holds the values of the doubtful variables which the text names, or "" if it names none. */
  private doubtfulValues(text: string): string {
    const names = unique(namesIn(text)).filter((name) => this.doubtful.has(name));
    const values = names.map((name) => (name === "@" ? "$*" : `\${${name}-}\${${name}[*]-}`)).join("");
    const own = namesIn(text).some((name) => name !== "_" && HOST_VARIABLE.test(name)) ? UNKNOWN : "";
    return values + own && `"${values}${own}"`;
  }

  /** The answers that may take another branch: the words that a value is compared with, and text to take apart. */
  private answersFor(node: SyntaxNode): string[] {
    const reached = this.flow.reachedFrom([node]);
    const mentions = (each: SyntaxNode): boolean =>
      contains(each, node) || namesIn(this.edits.textOf(each)).some((name) => reached.has(name));
    const words = this.comparisons.flatMap((each) => {
      if (each.type === "Case") return mentions(each.word) ? each.items.flatMap((item) => item.pattern) : [];
      if (!mentions(this.echoedInto.get(each) ?? each)) return [];
      if (each.type === "TestBinary") return [each.left, each.right];
      return each.type === "Command" ? each.args.filter((arg) => !/^(-\w{1,2}|--|[!=\]]+)$/.test(arg.text)) : [];
    });
    const literals = words
      .filter(({ text }) => !/\$\w|\$[{(]|`/.test(text))
      .map(({ text }) =>
        text
          .replace(/\[(\w)[^\]]*\]/g, "$1")
          .replaceAll("?", "0")
          .replace(/["'*^$]/g, ""),
      );
    const isStream = node.type === "ProcessSubstitution";
    const answers = unique(literals.filter(Boolean)).slice(0, MAX_LITERALS);
    // A line that is read is often a key, and then its value.
    const lines = isStream ? answers.map((answer) => `${answer} ${UNKNOWN_TEXT}`) : [];
    const text = isStream || this.splitters.some(mentions) ? [UNKNOWN_TEXT] : [];
    // The marker and an empty answer can pick the same element.
    const position = this.indexes.some(mentions) ? ["1"] : [];
    return [...answers, ...lines, ...text, ...position];
  }
}

function isCapture({ type }: SyntaxNode): boolean {
  return type === "CommandExpansion" || type === "ProcessSubstitution";
}

export function comparesValues(node: SyntaxNode): boolean {
  if (node.type === "TestBinary" || node.type === "ArithmeticCommand") return true;
  return (
    node.type === "Command" &&
    ["[", "test"].includes(commandName(node) ?? "") &&
    node.args.some(({ text }) => COMPARISON.test(text))
  );
}

function splitsText(node: SyntaxNode): boolean {
  if (node.type === "ParameterExpansion" && node.parameter === "BASH_REMATCH") return true;
  if (node.type === "ParameterExpansion") return ["Remove", "Replace", "Slice"].includes(node.operation?.type ?? "");
  if (node.type === "ArrayValue") return node.elements.some(({ text }) => /^[$`]/.test(text));
  return readsInput(node) || commandName(node) === "set";
}
