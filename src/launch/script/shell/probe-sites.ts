import type { SyntaxNode } from "unbash";
import { unique } from "../../../model/collections.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { commandName, type Edits, nodesOf, someNode } from "./edits.ts";
import { signalText } from "./signals.ts";

/** Commands whose result cannot depend on the host. */
const PURE = new Set(": [ test true false echo printf dirname basename seq pwd read kill wait trap mkdir".split(" "));
const FILE_TEST = /^-[edfrswxLh]$/;
/** Whether a checkpoint is on disk yet only decides whether it is downloaded. */
const MODEL_FOLDER = /^"\$\w*MODEL_PATH"$/;
const MAX_LITERALS = 8;

function mayAskHost(node: SyntaxNode): boolean {
  return someNode(node, (each) => {
    if (each.type === "TestUnary") return FILE_TEST.test(each.operator) && !MODEL_FOLDER.test(each.operand.text);
    if (each.type === "Redirect") return each.operator === "<";
    if (each.type !== "Command" || !each.name) return false;
    const name = commandName(each) ?? "";
    if (name === "[" || name === "test") return each.args.some((arg) => FILE_TEST.test(arg.text));
    if (name === "ls") return !MODEL_FOLDER.test(each.args.at(-1)?.text ?? "");
    return !PURE.has(name);
  });
}

/**
 * Marks the places where a script uses a command's status or output. If such a place turns out to ask the host, the
 * run's answers decide what it gives.
 */
export class ProbeSites {
  private readonly edits: Edits;
  private readonly path: string;
  private readonly comparisons: SyntaxNode[];

  constructor(script: SyntaxNode, edits: Edits, path: string) {
    this.edits = edits;
    this.path = path;
    this.comparisons = nodesOf(script).filter(
      (node) => ["TestBinary", "Case"].includes(node.type) || ["[", "test", "grep"].includes(commandName(node) ?? ""),
    );
  }

  /** Opens a tested command, and gives the text that closes it. The `if` also suspends `set -e`, as bash does. */
  condition(node: SyntaxNode, kind: "if" | "while" | "until" | "ignored"): string {
    if (!mayAskHost(node)) return "";
    if (kind === "ignored") {
      this.edits.insert(node.pos, "if ");
      return "; then :; fi";
    }
    const site = this.siteOf(node);
    this.edits.insert(node.pos, `{ ${signalText("enter", site)}; if `);
    return `; then __status=0; else __status=$?; fi; /bin/__tested ${quoteLiteral(site)} ${kind} $__status && :; }`;
  }

  /** Opens the inside of a substitution that starts at `start`, and gives the text that closes it. */
  capture(node: SyntaxNode, start: number, use: { variable?: string; printed: boolean }): string {
    if (/^\s*</.test(this.edits.source.slice(start, node.end))) return this.wrap(node, start, "cat ", use);
    if (mayAskHost(node)) return this.wrap(node, start, "", use);
    // Bash does not pass `set -e` into a substitution.
    if (nodesOf(node).filter(({ type }) => type === "Statement").length > 1) this.edits.insert(start, "set +e; ");
    return "";
  }

  private wrap(node: SyntaxNode, start: number, prefix: string, use: { variable?: string; printed: boolean }): string {
    const site = this.siteOf(node);
    // A substitution would export and unset names for the shell around it, which a subshell does not.
    const leaks = someNode(node, (each) => ["export", "unset"].includes(commandName(each) ?? ""));
    const close = leaks ? "\n) )" : ")";
    const open = `__output=$( ${leaks ? "( " : prefix}`;
    this.edits.insert(start, `set +e; __background=; ${signalText("enter", site)}; ${open}`);
    const result = `${quoteLiteral(site)} $? "$__output"`;
    if (use.printed) return `${close}; /bin/__printed ${result}`;
    const literals = this.literalsComparedWith(node, use.variable).map(quoteLiteral);
    return `${close}; /bin/__captured ${result} ${literals.join(" ")}`;
  }

  private siteOf(node: SyntaxNode): string {
    return `${this.path}:${node.pos}-${node.end}`;
  }

  /** The words that the script compares a value with: each is an answer that may take another branch. */
  private literalsComparedWith(node: SyntaxNode, variable: string | undefined): string[] {
    const reference = new RegExp(`\\$\\{?${variable}\\b`);
    const mentions = (each: SyntaxNode): boolean =>
      (each.pos <= node.pos && node.end <= each.end) || (!!variable && reference.test(this.edits.textOf(each)));
    const words = this.comparisons.flatMap((each) => {
      if (each.type === "Case") return mentions(each.word) ? each.items.flatMap((item) => item.pattern) : [];
      if (!mentions(each)) return [];
      if (each.type === "TestBinary") return [each.left, each.right];
      return each.type === "Command" ? each.args.filter((arg) => !/^(-\w{1,2}|--|[!=\]]+)$/.test(arg.text)) : [];
    });
    const literals = words
      .filter(({ text }) => !/\$\w|\$[{(]|`/.test(text))
      .map(({ text }) => text.replace(/["'*^$]/g, ""));
    return unique(literals.filter(Boolean)).slice(0, MAX_LITERALS);
  }
}
