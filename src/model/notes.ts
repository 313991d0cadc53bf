import { processTitle } from "./args.ts";
import type { Launch, Note, Process } from "./launch.ts";

export function concernsProcess(note: Note, process: Process): boolean {
  return note.process === process.kind || note.process === processTitle(process);
}

/** Whether the launch has the router, tier, process and file that the note concerns. */
export function holdsFor(note: Note, { router, kv, processes, files }: Launch): boolean {
  return (
    (note.router ?? router) === router &&
    (note.kv ?? kv) === kv &&
    (note.process === undefined || processes.some((process) => concernsProcess(note, process))) &&
    (note.file === undefined || files.some(({ name }) => name === note.file))
  );
}
