import { processTitle } from "../../model/args.ts";
import { compareText, unique } from "../../model/collections.ts";
import { variantId } from "../../model/command-set.ts";
import type { Arg, Launch, Note, Process } from "../../model/launch.ts";
import type { Lane, Point } from "../../model/page.ts";
import { isRecord } from "../../model/same-data.ts";
import { fieldsOf, spread } from "./json-text.ts";
import { once } from "./once.ts";
import {
  applyPatch,
  DERIVE,
  type Doc,
  docOr,
  EMPTY,
  isDoc,
  keyedDoc,
  mostCommon,
  patchBetween,
  sameDoc,
} from "./patch.ts";

/** These are never moved to a shared layer, so that a reader of the file can tell the points apart. */
const OWN_FIELDS = ["concs", "measurements"];

/** A variant being encoded: `state` is the launch with the shared patches so far, and `patch` is what remains. */
interface VariantPatch {
  id: string;
  state: Doc;
  wanted: Doc;
  patch: Doc;
}

/** A lane as three layers of patches: what is most common in the lane, then in each deployment, then each point's own. */
export function encodeLane({ points, ...lane }: Lane): Doc {
  const deployments = consecutiveDeployments(points).map(({ id, members }) => {
    const docs = members.map(docsOfPoint);
    const common = new Map([...mostCommon(docs.map(({ point }) => point))].filter(isShareable));
    return { id, common, points: docs.map((each) => ({ doc: each.point, derivations: derivationsOf(each) })) };
  });
  const common = mostCommon(deployments.map((deployment) => deployment.common));
  const laneDerive = shareDerivations(deployments.map(({ points }) => points.flatMap((point) => point.derivations)));
  const stored = deployments.map(({ id, common: own, points }) => {
    const derive = shareDerivations([points.flatMap((point) => point.derivations)]);
    const shared = layer(patchBetween(common, own), derive);
    const layers = points.map(({ doc, derivations }) =>
      layer(patchBetween(own, doc), new Map(derivations.map(({ id, patch }) => [id, patch]))),
    );
    return spread({ id, shared: shared.size > 0 ? shared : undefined, points: layers });
  });
  return spread({ ...lane, shared: layer(common, laneDerive), deployments: stored });
}

function isShareable([field, value]: [string, unknown]): boolean {
  return !OWN_FIELDS.includes(field) || (Array.isArray(value) && value.length === 0);
}

function consecutiveDeployments(points: Point[]): { id: string; members: Point[] }[] {
  const deployments: { id: string; members: Point[] }[] = [];
  for (const point of points) {
    const last = deployments.at(-1);
    if (last?.id === point.deploymentId) last.members.push(point);
    else deployments.push({ id: point.deploymentId, members: [point] });
  }
  return deployments;
}

function derivationsOf({ point, variants }: PointDocs): VariantPatch[] {
  const state = docOr(point.get("launch"));
  return Array.from(variants, ([id, wanted]) => ({ id, state, wanted, patch: patchBetween(state, wanted) }));
}

/** Takes each variant's most common patch out of the derivations, giving each group one vote. */
function shareDerivations(groups: VariantPatch[][]): Doc {
  const shared = new Map<string, unknown>();
  for (const id of unique(groups.flat().map((derivation) => derivation.id))) {
    const holders = groups.map((group) => group.filter((each) => each.id === id)).filter((group) => group.length > 0);
    const patch = mostCommon(holders.map((group) => mostCommon(group.map((derivation) => derivation.patch))));
    shared.set(id, patch);
    if (patch.size === 0) continue;
    for (const derivation of holders.flat()) {
      const isDone = sameDoc(derivation.patch, patch);
      derivation.state = isDone ? derivation.wanted : applyPatch(derivation.state, patch);
      derivation.patch = isDone ? EMPTY : patchBetween(derivation.state, derivation.wanted);
    }
  }
  return shared;
}

function layer(patch: Doc, derive: Doc): Doc {
  const patches = new Map([...derive].filter(([, each]) => docOr(each).size > 0));
  return patches.size > 0 ? new Map(patch).set(DERIVE, patches) : patch;
}

/** A point as documents: what was submitted, and each variant's whole launch by `router/kv`. */
interface PointDocs {
  point: Doc;
  variants: Map<string, Doc>;
}

function docsOfPoint({ deploymentId: _, ...point }: Point): PointDocs {
  const variants = keyedDoc(point.variants, variantId, launchDoc) as PointDocs["variants"];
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
    noteScopes: noteScopesDoc(launch.notes),
    files: keyedDoc(launch.files, nameOf, (file) => once(file, ({ content }) => content.split("\n"))),
  });
}

/** Apart from the texts, so that `notes` stays a map of code to text. */
function noteScopesDoc(notes: Note[]): Doc | undefined {
  const all = keyedDoc(
    notes,
    ({ code }) => code,
    ({ code: _code, text: _text, ...scope }) => plainDoc(scope),
  );
  const scoped = [...all].filter(([, scope]) => docOr(scope).size > 0);
  return scoped.length > 0 ? new Map(scoped) : undefined;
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
