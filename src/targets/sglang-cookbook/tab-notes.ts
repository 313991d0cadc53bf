// A cell's remarks show beside every router and tier. A note on one process is a comment in its tab, and leaves with it.
import { comment } from "../../launch/shell/comments.ts";
import type { Launch, Note, Process } from "../../model/launch.ts";
import { concernsProcess } from "../../model/notes.ts";
import type { NoteChoices } from "../../model/pipeline/targets.ts";
import { notesFor } from "../notes.ts";
import type { CookbookBlock } from "./format.ts";
import { TRANSLATED_KIND } from "./router-translation.ts";

/** The kinds that the component has directions for. It also puts a Mooncake store on the decode nodes. */
const PLACED_KINDS = ["worker", "router", "frontend", "nginx", "etcd", "nats", "mooncake-master"];
/** Tells a note from the commented shell lines of a recipe, which have one `#`. */
const MARK = "## ";

/** A worker's tab stays when a reader picks another tier, so a note on one tier does not go there. */
export function isTabNote({ process, kv }: Note): boolean {
  return process !== undefined && kv === undefined;
}

function factsOf({ kind, placement, image }: Process): Note[] {
  const isPlaced = PLACED_KINDS.includes(kind) || placement?.endsWith("decode node");
  return [
    ...(placement && !isPlaced ? [{ code: "placement", text: `Run it ${placement}.` }] : []),
    ...(image ? [{ code: "image", text: `It runs in the image ${image}.` }] : []),
  ];
}

/** `blocks` are the launch's processes, in their order. What we know of the Python router is not true of sgl-router. */
export function withTabNotes(blocks: CookbookBlock[], launch: Launch, choices?: NoteChoices): CookbookBlock[] {
  return blocks.map((block, index) => {
    const process = launch.processes[index];
    if (!process || block.kind === TRANSLATED_KIND) return block;
    const own = launch.notes.filter((note) => isTabNote(note) && concernsProcess(note, process));
    const lines = notesFor([...factsOf(process), ...own], choices).flatMap(({ text }) => comment(text));
    if (lines.length === 0) return block;
    return { ...block, preamble: [...lines.map((line) => `#${line}`), ...(block.preamble ?? [])] };
  });
}

export function withoutTabNotes(block: CookbookBlock): CookbookBlock {
  const { preamble, ...rest } = block;
  const lines = preamble?.filter((line) => !line.startsWith(MARK)) ?? [];
  return lines.length > 0 ? { ...rest, preamble: lines } : rest;
}
