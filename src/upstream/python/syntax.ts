import {
  CHOMPING_MODE,
  EVENT_ID,
  type Event,
  eventsToAst,
  FAILSAFE_SCHEMA,
  type Node,
  parseEvents,
  YAMLException,
} from "js-yaml";

type Mark = NonNullable<YAMLException["mark"]>;

const MAX_NESTING = 128;
/** Bounds the work of parsing again after each space that had to be added. */
const MAX_CHARACTERS_READ = 20_000_000;
const TOO_SHALLOW = "deficient indentation";
const AMPLE_INDENT = " ".repeat(200);

/** A document's nodes, with scalars as text. js-yaml gives them several times faster than `yaml`. */
export function parseNodes(text: string): Node | undefined {
  const { source, events } = eventsOf(text);
  keepMissingLineEnd(source, events);
  const [document, another] = eventsToAst(events, { source, schema: FAILSAFE_SCHEMA });
  if (another) throw new Error("it holds more than one document");
  return document?.contents ?? undefined;
}

function eventsOf(text: string): { source: string; events: Event[] } {
  for (let source = text, read = 0; ; read += source.length) {
    try {
      return { source, events: parseEvents(source, { maxDepth: MAX_NESTING }) };
    } catch (error) {
      if (!(error instanceof YAMLException) || !error.mark) throw error;
      const { reason, mark } = error;
      const isUnclosed = reason === TOO_SHALLOW && mark.position >= source.length;
      const spaced = isUnclosed || read > MAX_CHARACTERS_READ ? undefined : withSpace(source, reason, mark);
      if (!spaced)
        throw new Error(`${isUnclosed ? "a bracket or quote is still open" : reason} at line ${mark.line + 1}`);
      source = spaced;
    }
  }
}

/**
 * PyYAML lets a line within brackets or quotes start anywhere, and a comment touch a bracket, comma or quote. The space
 * that the standard asks for there changes no value.
 */
function withSpace(source: string, reason: string, { position, column }: Mark): string | undefined {
  const insert = (at: number, space: string): string => source.slice(0, at) + space + source.slice(at);
  if (reason === TOO_SHALLOW && column < AMPLE_INDENT.length) return insert(position - column, AMPLE_INDENT);
  return /^[[\]{},"']#/.test(source.slice(position - 1, position + 1)) ? insert(position, " ") : undefined;
}

/** A block scalar that ends the file without a line break has none in PyYAML, where the standard adds one. */
function keepMissingLineEnd(source: string, events: Event[]): void {
  const last = events.findLast((event) => event.type === EVENT_ID.SCALAR);
  if (last && last.valueEnd >= source.length && !/\n *$/.test(source.slice(-200))) last.chomping = CHOMPING_MODE.STRIP;
}
