// What a launch asks of its clients, or fails to give them.
import { unique } from "../model/collections.ts";
import type { Launch, Note } from "../model/launch.ts";
import type { Lane } from "../model/page.ts";
import type { ParserFamily } from "../model/pipeline/tiers.ts";
import type { Engine } from "./engine.ts";
import { engineById } from "./engines/index.ts";
import { parserFamilyOf } from "./parser-family.ts";
import { routerById } from "./routers/index.ts";
import { namesOf } from "./variants/settings.ts";

const AFFINITY = "session-affinity";
const NO_PARSER = "no-tool-parser";
const PARSER_SETTING = /tool[-_](call[-_])?parser/i;

/** The lane with these notes on each of its launches, derived ones too. */
export function withClientNotes(lane: Lane, parsers: ParserFamily[]): Lane {
  const family = parserFamilyOf(lane, parsers);
  const engine = engineById(lane.engine);
  function noted(launch: Launch): Launch {
    const kept = launch.notes.filter(({ code }) => code !== AFFINITY && code !== NO_PARSER);
    return { ...launch, notes: [...kept, ...affinityNotes(launch), ...parserNotes(launch, engine, family)] };
  }
  const points = lane.points.map((point) => ({
    ...point,
    launch: noted(point.launch),
    variants: point.variants.map(noted),
  }));
  return { ...lane, points };
}

function affinityNotes({ router, processes, files }: Launch): Note[] {
  const sessionHeader = routerById(router)?.sessionHeader;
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
  return [{ code: AFFINITY, text, router, process: fronts[0]?.kind }];
}

function parserNotes({ router, processes, files }: Launch, engine: Engine, family: ParserFamily | undefined): Note[] {
  const settings = processes.flatMap(namesOf);
  if ([...settings, ...files.map(({ content }) => content)].some((text) => PARSER_SETTING.test(text))) return [];
  const routerFlags = routerById(router)?.toolParserFlags;
  const flags = routerFlags ?? engine.toolParserFlags;
  const name = family?.names[routerFlags ? router : engine.id]?.tool;
  const remedy = flags && name ? ` To serve agents, add \`${flags} ${name}\` to the workers.` : "";
  const text = `The launch has no tool-call parser, so replies hold tool calls as plain text.${remedy}`;
  return [{ code: NO_PARSER, text, router, process: "worker" }];
}
