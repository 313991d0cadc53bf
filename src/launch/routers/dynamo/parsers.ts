import { flagValue } from "../../../model/args.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import type { ParserFamily } from "../../../model/pipeline/tiers.ts";
import { parserFamilyOf } from "../../parser-family.ts";
import type { Translation } from "../../variants/support.ts";

const PARSERS = [
  { kind: "tool", native: "--tool-call-parser", dynamo: "--dyn-tool-call-parser", output: "tool calls" },
  { kind: "reasoning", native: "--reasoning-parser", dynamo: "--dyn-reasoning-parser", output: "reasoning" },
] as const;
type Parser = (typeof PARSERS)[number];

/** Dynamo takes `kimi-k3` for `kimi_k3`. */
function isSameName(a: string | undefined, b: string): boolean {
  return a?.replace(/[-_]/g, "") === b.replace(/[-_]/g, "");
}

function familyOf(name: string, { kind }: Parser, side: string, translation: Translation): ParserFamily | undefined {
  const { parsers, lane } = translation;
  if (name === "auto") return parserFamilyOf(lane, parsers);
  return parsers.find(({ names }) => isSameName(names[side]?.[kind], name));
}

function translate(name: string, parser: Parser, target: "native" | "dynamo", translation: Translation): Arg[] {
  const [from, to] = target === "dynamo" ? [translation.engine.id, "dynamo"] : ["dynamo", translation.engine.id];
  const translated = familyOf(name, parser, from, translation)?.names[to]?.[parser.kind];
  if (translated) return [[parser[target], translated]];
  translation.notes.push({
    code: "parser",
    process: "worker",
    text:
      `The submission's parser for ${parser.output} is "${name}", and its name under this router is not known. ` +
      `Add ${parser[target]} yourself, or replies will hold the ${parser.output} as plain text.`,
  });
  return [];
}

/** Dynamo's flags for the parsers that a native worker names. */
export function dynamoParserArgs({ args }: Process, translation: Translation): Arg[] {
  return PARSERS.flatMap((parser) => {
    const name = flagValue(args, parser.native);
    return name ? translate(name, parser, "dynamo", translation) : [];
  });
}

/** The native flags that a Dynamo worker lacks for its parsers. */
export function nativeParserArgs({ args, env }: Process, translation: Translation): Arg[] {
  return PARSERS.flatMap((parser): Arg[] => {
    if (flagValue(args, parser.native)) return [];
    const variable = parser.dynamo.slice(2).replaceAll("-", "_").toUpperCase();
    const name = flagValue(args, parser.dynamo) ?? env[variable];
    if (name) return translate(name, parser, "native", translation);
    // With --dyn-chat-processor, the frontend runs the engine's own parser.
    const frontend = translation.point.launch.processes.find(({ kind }) => kind === "frontend");
    const atFrontend = flagValue(frontend?.args ?? [], parser.native);
    return atFrontend ? [[parser.native, atFrontend]] : [];
  });
}
