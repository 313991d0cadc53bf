import { type Event, eventsToAst, FAILSAFE_SCHEMA, type Node, parseEvents, YAMLException } from "js-yaml";

const MAX_NESTING = 128;
/** Bounds the work of parsing again after each line that had to be indented. */
const MAX_CHARACTERS_READ = 20_000_000;
const AMPLE_INDENT = " ".repeat(200);

/** A document's nodes, with scalars as text. js-yaml gives them several times faster than `yaml`. */
export function parseNodes(text: string): Node | undefined {
  const { source, events } = eventsOf(text);
  const [document, another] = eventsToAst(events, { source, schema: FAILSAFE_SCHEMA });
  if (another) throw new Error("it holds more than one document");
  return document?.contents ?? undefined;
}

/** PyYAML lets a line within brackets or quotes start anywhere. Indenting such a line changes no value. */
function eventsOf(text: string): { source: string; events: Event[] } {
  for (let source = text, read = 0; ; read += source.length) {
    try {
      return { source, events: parseEvents(source, { maxDepth: MAX_NESTING }) };
    } catch (error) {
      if (!(error instanceof YAMLException) || !error.mark) throw error;
      const { line, column, position } = error.mark;
      const isShallow = error.reason === "deficient indentation";
      const isUnclosed = isShallow && position >= source.length;
      if (!isShallow || isUnclosed || column >= AMPLE_INDENT.length || read > MAX_CHARACTERS_READ) {
        throw new Error(`${isUnclosed ? "a bracket or quote is still open" : error.reason} at line ${line + 1}`);
      }
      source = source.slice(0, position - column) + AMPLE_INDENT + source.slice(position - column);
    }
  }
}
