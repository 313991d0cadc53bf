import { compareText } from "../../model/collections.ts";
import type { Launch } from "../../model/launch.ts";
import { withLazyField } from "../../model/lazy-field.ts";
import type { Point } from "../../model/page.ts";
import { nameOfKey } from "./keys.ts";
import { once } from "./once.ts";
import { type Doc, docOr, isDoc } from "./patch.ts";

type Readers = Record<string, (doc: Doc) => unknown>;

const POINT_READERS: Readers = {
  launch: launchOf,
  provenance: (doc) => ({ run: null, attempt: null, pr: null, date: null, ...plainObject(doc) }),
};

const LAUNCH_READERS: Readers = {
  processes: (doc) => listOf(doc, (_, process) => once(docOr(process), (each) => plainObject(each, PROCESS_READERS))),
  notes: (doc) => listOf(doc, (code, text) => ({ code, text })),
  files: (doc) => listOf(doc, (name, lines) => ({ name, content: Array.isArray(lines) && lines.join("\n") })),
};

const PROCESS_READERS: Readers = {
  args: (doc) => listOf(doc, argOf),
  env: (doc) =>
    Object.fromEntries(listOf(doc, (name, value) => [name, value] as const).sort((a, b) => compareText(a[0], b[0]))),
  removed: (doc) => listOf(doc, (name, reason) => ({ name, reason })),
};

/** The reverse of `docsOfPoint`. It trusts the documents: the reader validates what comes from an edited file. */
export function pointOfDocs(deploymentId: string, point: Doc, variantDocs: () => Doc[]): Point {
  const { variants: _, ...fields } = plainObject(point, POINT_READERS);
  return withLazyField({ deploymentId, ...fields }, "variants", () => variantDocs().map(launchOf)) as Point;
}

function launchOf(doc: Doc): Launch {
  return plainObject(doc, LAUNCH_READERS) as Launch;
}

function plainObject(doc: Doc, readers: Readers = {}): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  doc.forEach((value, field) => {
    if (field === "__proto__") return;
    const read = (Object.hasOwn(readers, field) && readers[field]) || plainObject;
    // The one empty document stands for lists and for maps alike, so its reading is not remembered.
    if (isDoc(value)) object[field] = value.size > 0 ? once(value, read) : read(value);
    else object[field] = value;
  });
  return object;
}

function listOf<T>(doc: Doc, itemOf: (name: string, value: unknown) => T): T[] {
  const items: T[] = [];
  doc.forEach((value, key) => {
    items.push(itemOf(nameOfKey(key), value));
  });
  return items;
}

function argOf(flag: string, value: unknown): unknown[] {
  if (value === true) return [flag];
  return Array.isArray(value) ? [flag, ...value] : [flag, value];
}
