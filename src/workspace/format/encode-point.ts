import { processTitle } from "../../model/args.ts";
import { compareText } from "../../model/collections.ts";
import type { Arg, Launch, Process } from "../../model/launch.ts";
import type { Point } from "../../model/page.ts";
import { isRecord } from "../../model/same-data.ts";
import { fieldsOf } from "./field-order.ts";
import { keyedDoc } from "./keys.ts";
import { once } from "./once.ts";
import { type Doc, isDoc } from "./patch.ts";

/** A point as documents: what was submitted, and each variant's whole launch by `router/kv`. */
export interface PointDocs {
  point: Doc;
  variants: Map<string, Doc>;
}

export function docsOfPoint({ deploymentId: _, ...point }: Point): PointDocs {
  const variants = keyedDoc(point.variants, ({ router, kv }) => `${router}/${kv}`, launchDoc) as PointDocs["variants"];
  return { point: plainDoc({ ...point, launch: launchDoc(point.launch), variants: [...variants.keys()] }), variants };
}

/** In a patch null means "remove", so a null field is left out. */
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
    notes: keyedDoc(
      launch.notes,
      ({ code }) => code,
      ({ text }) => text,
    ),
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
