import { unique } from "../../model/collections.ts";
import type { Lane, Point } from "../../model/page.ts";
import { docsOfPoint, type PointDocs } from "./encode-point.ts";
import { spread } from "./json-text.ts";
import { mostCommon } from "./most-common.ts";
import { applyPatch, DERIVE, type Doc, docOr, EMPTY, patchBetween, sameDoc } from "./patch.ts";

/** These always stay with the point, so that it can be told by its own lines. */
const OWN_FIELDS = ["concs", "measurements"];

/** A variant on its way from the submitted launch to the wanted one. */
interface Derivation {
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

function derivationsOf({ point, variants }: PointDocs): Derivation[] {
  const state = docOr(point.get("launch"));
  return Array.from(variants, ([id, wanted]) => ({ id, state, wanted, patch: patchBetween(state, wanted) }));
}

/** Takes each variant's most common patch out of the derivations, giving each group one vote. */
function shareDerivations(groups: Derivation[][]): Doc {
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
