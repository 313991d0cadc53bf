import { lookUp } from "../model/collections.ts";
import type { Note } from "../model/launch.ts";
import type { NoteChoices } from "../model/pipeline/targets.ts";

/** The notes that a target shows to its readers, in its own words. */
export function notesFor<T extends Note>(notes: T[], choices: NoteChoices = {}): T[] {
  return notes.flatMap((note) => {
    const choice = lookUp(choices, note.code) ?? note.audience !== "maintainer";
    if (typeof choice !== "string") return choice ? [note] : [];
    return [{ ...note, text: choice.split("{text}").join(note.text) }];
  });
}
