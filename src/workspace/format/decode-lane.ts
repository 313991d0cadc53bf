import type { StoredLane } from "../../model/data-file.ts";
import { withLazyField } from "../../model/lazy-field.ts";
import type { Lane, Point } from "../../model/page.ts";
import { isRecord } from "../../model/same-data.ts";
import { pointOfDocs } from "./decode-point.ts";
import { applyPatch, DERIVE, type Doc, docOfJson, docOr, EMPTY } from "./patch.ts";

const storedForms = new WeakMap<Lane, StoredLane>();

/** The points are decoded on first use: a sync that changes nothing never looks at them. */
export function decodeLane(stored: StoredLane): Lane {
  const { shared, deployments, ...fields } = stored;
  const lane = withLazyField(fields, "points", () => decodePoints(shared, deployments));
  storedForms.set(lane, stored);
  return lane;
}

export function storedFormOf(lane: Lane): StoredLane | undefined {
  return storedForms.get(lane);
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
      return pointOfDocs(deployment.id, point, () => variantsOf(point, derives));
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
