import { remember } from "../../../model/collections.ts";
import { Edits, nodesOf } from "./edits.ts";
import { parseShell, wordsOf } from "./outline.ts";
import { signalText } from "./signals.ts";
import { readsStatus } from "./status.ts";

/** A file in which each branch of a top-level `if` signals that it is taken. */
interface Branched {
  text: string;
  /** The words outside those branches. */
  words: Set<string>;
  /** The words of each branch, by the detail of its signal. */
  branches: Map<string, Set<string>>;
}

const known = new Map<string, Branched>();

/** Half of a launcher is for multi-node lanes. What that half names must not cost the others a run for each point. */
export function withBranchSignals(source: string, path: string): Branched {
  return remember(known, `${path}\n${source}`, () => {
    const script = parseShell(source, path);
    const usesStatus = readsStatus(nodesOf(script), source);
    const [marked, outside] = [new Edits(source), new Edits(source)];
    const branches: Branched["branches"] = new Map();
    const bodies = script.commands.flatMap(({ command }) =>
      command.type === "If" ? [command.then, ...command.elif.map(({ then }) => then), command.else] : [],
    );
    for (const statements of bodies.map((body) => body?.commands ?? [])) {
      const [first, last] = [statements[0], statements.at(-1)];
      if (!first || !last || usesStatus(first)) continue;
      // Only the start of a line is sure to lie outside a here-document.
      if (!/\n[ \t]*$/.test(source.slice(Math.max(first.pos - 80, 0), first.pos))) continue;
      const [span, name] = [{ pos: first.pos, end: last.end }, `${path}:${first.pos}`];
      branches.set(name, wordsOf(outside.textOf(span)));
      outside.replace(span, "");
      marked.insert(first.pos, `${signalText("branch", name)}; `);
    }
    return { text: marked.apply(), words: wordsOf(outside.apply()), branches };
  });
}
