import { compareText, lookUp } from "../../model/collections.ts";
import type { StoredLane } from "../../model/data-file.ts";
import type { Launch } from "../../model/launch.ts";
import type { Lane, Point } from "../../model/page.ts";
import { isRecord } from "../../model/same-data.ts";
import { once } from "./once.ts";
import { applyPatch, DERIVE, type Doc, docOfJson, docOr, EMPTY, isDoc, nameOfKey } from "./patch.ts";

/** The reverse of `encodeLane`. It trusts its input: the reader validates a file that was edited. */
export function decodeLane({ shared, deployments, ...fields }: StoredLane): Lane {
  return { ...fields, points: decodePoints(shared, deployments) };
}

function decodePoints(shared: StoredLane["shared"], deployments: StoredLane["deployments"]): Point[] {
  const laneLayer = readLayer(shared);
  const common = applyPatch(EMPTY, laneLayer.patch);
  return deployments.flatMap((deployment) => {
    const deploymentLayer = readLayer(deployment.shared);
    const base = applyPatch(common, deploymentLayer.patch);
    return deployment.points.map(readLayer).map((pointLayer) => {
      const point = applyPatch(base, pointLayer.patch);
      const derives = [laneLayer, deploymentLayer, pointLayer].map(({ derive }) => derive);
      return pointOfDocs(deployment.id, point, variantsOf(point, derives));
    });
  });
}

function readLayer(json: unknown): { patch: Doc; derive: Doc } {
  const patch = new Map(docOfJson(isRecord(json) ? json : {}));
  const derive = docOr(patch.get(DERIVE));
  patch.delete(DERIVE);
  return { patch, derive };
}

function variantsOf(point: Doc, derives: Doc[]): Doc[] {
  const ids = point.get("variants");
  const launch = docOr(point.get("launch"));
  return (Array.isArray(ids) ? ids : []).map((id) =>
    derives.reduce((state, derive) => applyPatch(state, docOr(derive.get(id))), launch),
  );
}

type Readers = Record<string, (doc: Doc) => unknown>;

const POINT_READERS: Readers = {
  launch: launchOf,
  provenance: (doc) => ({ run: null, attempt: null, pr: null, date: null, ...plainObject(doc) }),
};

const LAUNCH_READERS: Readers = {
  processes: (doc) => listOf(doc, (_, process) => once(docOr(process), (each) => plainObject(each, PROCESS_READERS))),
  notes: (doc) => listOf(doc, (code, text) => ({ code, text })),
  noteScopes: (doc) => doc,
  files: (doc) => listOf(doc, (name, lines) => ({ name, content: Array.isArray(lines) && lines.join("\n") })),
};

const PROCESS_READERS: Readers = {
  args: (doc) => listOf(doc, argOf),
  env: (doc) =>
    Object.fromEntries(listOf(doc, (name, value) => [name, value] as const).sort((a, b) => compareText(a[0], b[0]))),
  removed: (doc) => listOf(doc, (name, reason) => ({ name, reason })),
};

function pointOfDocs(deploymentId: string, point: Doc, variants: Doc[]): Point {
  const { variants: _, ...fields } = plainObject(point, POINT_READERS);
  return { deploymentId, ...fields, variants: variants.map(launchOf) } as Point;
}

function launchOf(doc: Doc): Launch {
  const { noteScopes, ...launch } = plainObject(doc, LAUNCH_READERS);
  if (!isDoc(noteScopes) || !Array.isArray(launch.notes)) return launch as Launch;
  const scopes = [...docOr(doc.get("notes")).keys()].map((key) => plainObject(docOr(noteScopes.get(key))));
  return { ...launch, notes: launch.notes.map((note, index) => ({ ...note, ...scopes[index] })) } as Launch;
}

function plainObject(doc: Doc, readers: Readers = {}): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  doc.forEach((value, field) => {
    if (field === "__proto__") return;
    const read = lookUp(readers, field) ?? plainObject;
    // EMPTY is shared by empty lists and empty maps, so `once` would give one the other's result.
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
