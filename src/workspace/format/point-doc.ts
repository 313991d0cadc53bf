import { processTitle } from "../../model/args.ts";
import { compareText } from "../../model/collections.ts";
import type { Arg, Launch, Process } from "../../model/launch.ts";
import type { Point } from "../../model/page.ts";
import { isRecord } from "../../model/same-data.ts";
import { fieldsOf } from "./field-order.ts";
import { keyedDoc, nameOfKey } from "./keys.ts";
import { type Doc, EMPTY, isDoc } from "./patch.ts";

/** A point as documents: what was submitted, and each variant's whole launch by `router/kv`. */
export interface PointDocs {
  point: Doc;
  variants: Map<string, Doc>;
}

/** In a patch null means "remove", so these are left out when they are null. */
const NULL_PROVENANCE = { run: null, attempt: null, pr: null, date: null };

/** Variants share most of their parts with the submitted launch. Converted once, those compare by identity. */
const converted = new WeakMap<object, unknown>();

function once<Source extends object, Result>(source: Source, convert: (source: Source) => Result): Result {
  if (!converted.has(source)) converted.set(source, convert(source));
  return converted.get(source) as Result;
}

export function docsOfPoint({ deploymentId: _, ...point }: Point): PointDocs {
  const variants = keyedDoc(point.variants, ({ router, kv }) => `${router}/${kv}`, launchDoc) as PointDocs["variants"];
  return { point: plainDoc({ ...point, launch: launchDoc(point.launch), variants: [...variants.keys()] }), variants };
}

function plainDoc(object: object): Doc {
  const doc = new Map<string, unknown>();
  for (const [field, value] of fieldsOf(object)) {
    if (value !== null) doc.set(field, isRecord(value) && !isDoc(value) ? plainDoc(value) : value);
  }
  return doc;
}

function launchDoc(launch: Launch): Doc {
  return plainDoc({
    ...launch,
    processes: keyedDoc(launch.processes, processTitle, (process) => once(process, processDoc)),
    files: keyedDoc(launch.files, nameOf, (file) => once(file, ({ content }) => content.split("\n"))),
  });
}

function processDoc(process: Process): Doc {
  return plainDoc({
    ...process,
    args: once(process.args, (args) => keyedDoc(args, ([flag]) => flag, storedValues)),
    env: once(process.env, envDoc),
    removed: once(process.removed, (removed) => keyedDoc(removed, nameOf, ({ reason }) => reason)),
  });
}

function nameOf({ name }: { name: string }): string {
  return name;
}

function envDoc(env: Process["env"]): Doc {
  return keyedDoc(Object.keys(env).sort(compareText), String, (name) => env[name]);
}

function storedValues(arg: Arg): unknown {
  return arg.length > 2 ? arg.slice(1) : (arg[1] ?? true);
}

/** The reverse of `docsOfPoint`. It trusts the documents: the reader validates what comes from an edited file. */
export function pointOfDocs(deploymentId: string, { point, variants }: PointDocs): Point {
  const { launch, ...rest } = Object.fromEntries(point);
  const fields = plainObject(new Map(Object.entries(rest)));
  return {
    deploymentId,
    ...fields,
    provenance: { ...NULL_PROVENANCE, ...(fields.provenance as object) },
    launch: launchOf(docOr(launch)),
    variants: Array.from(variants.values(), launchOf),
  } as Point;
}

export function docOr(value: unknown): Doc {
  return isDoc(value) ? value : EMPTY;
}

type Readers = Record<string, (doc: Doc) => unknown>;

function plainObject(doc: Doc, readers: Readers = {}): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  for (const [field, value] of doc) {
    const read = Object.hasOwn(readers, field) ? readers[field] : undefined;
    if (field !== "__proto__") object[field] = isDoc(value) ? (read ?? plainObject)(value) : value;
  }
  return object;
}

function launchOf(doc: Doc): Launch {
  return plainObject(doc, {
    processes: (processes) => Array.from(processes.values(), (process) => once(docOr(process), processOf)),
    files: (files) =>
      Array.from(files, ([key, lines]) => ({
        name: nameOfKey(key),
        content: Array.isArray(lines) && lines.join("\n"),
      })),
  }) as Launch;
}

function processOf(doc: Doc): Record<string, unknown> {
  return plainObject(doc, {
    args: (args) =>
      Array.from(args, ([key, value]) => (value === true ? [nameOfKey(key)] : [nameOfKey(key), value].flat())),
    env: (env) =>
      Object.fromEntries(
        Array.from(env, ([key, value]) => [nameOfKey(key), value] as const).sort(([a], [b]) => compareText(a, b)),
      ),
    removed: (removed) => Array.from(removed, ([key, reason]) => ({ name: nameOfKey(key), reason })),
  });
}
