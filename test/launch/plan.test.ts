import { expect, it } from "vitest";
import { asLocalRanks, onNodesOf, PLACES } from "../../src/launch/placement/places.ts";
import { keepingOwnNode, nodePlan } from "../../src/launch/placement/plan.ts";
import { aLaunch, aProcess, aWorker } from "../support/builders.ts";

const service = (kind, placement, rest = {}) => aProcess({ kind, placement, ...rest });
const prefill = (rest) => aWorker({ role: "prefill", ...rest });
const decode = (rest) => aWorker({ role: "decode", ...rest });
const share = (...devices) => devices.map(([localRank, ids]) => ({ localRank, devices: ids }));
const stores = service("mooncake-store", PLACES.head, { ports: ["1", "2"] });

function planOf(processes) {
  return nodePlan(aLaunch({ processes })).map(
    ({ head, gpus, processes: planned }) => `${head ? "head " : ""}${gpus}: ${planned.map(({ id }) => id).join(" ")}`,
  );
}

it.each([
  ["one node", [aWorker(), aProcess()], ["head 4: worker router"]],
  [
    "a frontend with a node of its own",
    [service("etcd", PLACES.head), service("frontend", PLACES.dedicated), stores, prefill(), decode()],
    ["head 0: etcd frontend mooncake-store-0 mooncake-store-1", "4: prefill-worker", "4: decode-worker"],
  ],
  [
    "etcd with a node of its own, and frontends behind nginx",
    [
      service("etcd", PLACES.dedicated),
      service("mooncake-master", PLACES.head),
      service("nginx", PLACES.head),
      service("frontend", PLACES.behindNginx, { count: 2 }),
      prefill({ nodes: 2, gpus: 8 }),
      decode(),
    ],
    [
      "0: etcd mooncake-master",
      "head 4: nginx prefill-worker-rank-0",
      "4: frontend-0 prefill-worker-rank-1",
      "4: frontend-1 decode-worker",
    ],
  ],
  [
    "workers that share nodes",
    [
      prefill({ count: 3, instances: share([0, "0,1"], [1, "2,3"], [0, "0,1"]) }),
      decode({ instances: share([1, "2"]) }),
    ],
    ["head 4: prefill-worker-0 prefill-worker-1", "3: prefill-worker-2 decode-worker"],
  ],
  [
    "services beside one role",
    [
      service("frontend", PLACES.first_decode),
      service("lmcache", onNodesOf("decode", 2), { count: 2 }),
      prefill(),
      decode({ count: 2 }),
      service("sidecar", "beside", { name: "prefill" }),
    ],
    ["head 4: prefill-worker sidecar-prefill", "4: frontend lmcache-0 decode-worker-0", "4: lmcache-1 decode-worker-1"],
  ],
  ["a process per data-parallel rank", [aWorker({ placement: asLocalRanks(2) })], ["head 4: worker-dp-0 worker-dp-1"]],
])("plans %s", (_, processes, expected) => {
  expect(planOf(processes)).toEqual(expected);
});

it("gives the other nodes of a worker their own step, rank and GPUs", () => {
  const worker = aWorker({ nodes: 2, gpus: 4, otherRanks: { add: [["--headless"]], drop: [] } });
  expect(nodePlan(aLaunch({ processes: [worker] }))[1].processes).toMatchObject([
    { step: "worker-other-nodes", worker: 0, rank: 1, gpus: [0, 1], variables: { NODE_RANK: "1" } },
  ]);
});

it("keeps the stores off the workers' nodes under another router", () => {
  const submitted = [service("frontend", PLACES.dedicated), stores, aWorker()];
  expect(planOf(keepingOwnNode(submitted, [stores, aWorker(), aProcess()]))).toEqual([
    "head 0: mooncake-store-0 mooncake-store-1 router",
    "4: worker",
  ]);
});
