// What a launch asks of its clients, or fails to give them.
import { unique } from "../model/collections.ts";
import type { Launch, Note } from "../model/launch.ts";
import type { ParserFamily } from "../model/pipeline/tiers.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import type { Engine } from "./engine.ts";
import { ROUTERS } from "./routers/index.ts";

const AFFINITY = "session-affinity";
const NO_PARSER = "no-tool-parser";
const PARSER_SETTING = /tool[-_](call[-_])?parser/i;

/** The launch with these notes, in place of any that it had under another router. */
export function withClientNotes(launch: Launch, engine: Engine, modelPrefix: string, parsers: ParserFamily[]): Launch {
  const family = parsers.find(({ models }) => models.some((each) => matchesWildcard(each, modelPrefix)));
  const kept = launch.notes.filter(({ code }) => code !== AFFINITY && code !== NO_PARSER);
  return { ...launch, notes: [...kept, ...affinityNotes(launch), ...parserNotes(launch, engine, family)] };
}

function affinityNotes({ router, processes, files }: Launch): Note[] {
  const sessionHeader = ROUTERS.find(({ id }) => id === router)?.sessionHeader;
  const fronts = processes.filter(({ kind }) => kind === "frontend" || kind === "router");
  const ofNginx = files.flatMap(
    ({ content }) => /map \$http_(\w+) \$session/.exec(content)?.[1]?.replaceAll("_", "-") ?? [],
  );
  const named = [...ofNginx, ...fronts.flatMap((front) => sessionHeader?.(front) ?? [])];
  const headers = unique(named.map((header) => header.toLowerCase()));
  if (headers.length === 0) return [];
  const text =
    `Session affinity needs the client's help: send the ${headers.length > 1 ? "headers" : "header"} ${headers.join(" and ")}, with one value for ` +
    "all the turns of a conversation. Otherwise a turn can miss the worker that has its prefix cached.";
  return [{ code: AFFINITY, text }];
}

function parserNotes({ router, processes, files }: Launch, engine: Engine, family: ParserFamily | undefined): Note[] {
  const settings = processes.flatMap(({ args, env }) => [...args.map(([flag]) => flag), ...Object.keys(env)]);
  if ([...settings, ...files.map(({ content }) => content)].some((text) => PARSER_SETTING.test(text))) return [];
  const routerFlags = ROUTERS.find(({ id }) => id === router)?.toolParserFlags;
  const flags = routerFlags ?? engine.toolParserFlags;
  const name = family?.names[routerFlags ? router : engine.id]?.tool;
  const remedy = flags && name ? ` To serve agents, add \`${flags} ${name}\` to the workers.` : "";
  return [
    { code: NO_PARSER, text: `The launch has no tool-call parser, so replies hold tool calls as plain text.${remedy}` },
  ];
}
