import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { placeRoles } from "../../src/launch/placement/nodes.ts";
import { bindLocalValues, LOCAL } from "../../src/launch/placement/ports.ts";
import { workerEndpoints } from "../../src/launch/placement.ts";
import { aWorker } from "../support/builders.ts";

function place(prefill, decode, rack) {
  const demands = [
    { role: "prefill", workers: prefill[0], gpus: prefill[1] },
    { role: "decode", workers: decode[0], gpus: decode[1] },
  ];
  return placeRoles(demands, { gpusPerNode: 4, spread: false, packRoles: false, ...rack });
}

test.each([
  ["decode skips a part-used node", [1, 2], [1, 2], { nodes: 2 }, [undefined, undefined]],
  ["decode shares the only node", [1, 2], [1, 2], { nodes: 1 }, [["0:0,1"], ["1:2,3"]]],
  ["workers fill nodes in turn", [3, 2], [1, 8], { nodes: 4 }, [["0:0,1", "1:2,3", "0:0,1"], undefined]],
  ["spread workers share nothing", [2, 2], [1, 4], { nodes: 3, spread: true }, [undefined, undefined]],
  ["ranks stay unambiguous", [1, 2], [4, 1], { nodes: 2, packRoles: true }, [["0:0,1"], ["2:2", "3:3", "0:0", "1:1"]]],
])("%s", (_, prefill, decode, rack, expected) => {
  const roles = place(prefill, decode, rack);
  expect(roles.map(({ instances }) => instances?.map((each) => `${each.localRank}:${each.devices}`))).toEqual(expected);
});

test.each([
  [[2, 2], [1, 4], { nodes: 3, spread: true }, ["each on a node without other workers", undefined]],
  [[1, 1], [1, 2], { nodes: 2 }, ["on a node without other workers", "on a node without other workers"]],
])(
  "says that prefill %j and decode %j must not share the nodes that they leave room on",
  (prefill, decode, rack, texts) => {
    expect(place(prefill, decode, rack).map(({ placement }) => placement)).toEqual(texts);
  },
);

test.each([
  [[2, 4], [1, 4], "need 3 nodes, but it reserves 2"],
  [[1, 6], [1, 4], "does not fill its nodes"],
  [[4000, 4000], [1, 4], "more than 16384 GPUs"],
])("refuses prefill %j with decode %j", (prefill, decode, message) => {
  expect(() => place(prefill, decode, { nodes: 2 })).toThrow(message);
});

const ARGS = [
  ["--port", LOCAL.port],
  ["--disaggregation-bootstrap-port", LOCAL.bootstrapPort],
  ["--kv-events-config", `{"endpoint":"tcp://*:${LOCAL.kvEventsPort}"}`],
];
const INSTANCES = [
  { localRank: 0, devices: "0,1" },
  { localRank: 1, devices: "2,3" },
];

test("a lone worker beside another gets literal ports and a mask", () => {
  const worker = bindLocalValues(aWorker({ args: ARGS, instances: INSTANCES.slice(1) }), { dataRanks: 2 });
  expect(worker.args.map(([, value]) => value)).toEqual(["30032", "8999", '{"endpoint":"tcp://*:5559"}']);
  expect(worker.preamble).toEqual(["export CUDA_VISIBLE_DEVICES=2,3"]);
});

test("the preamble gives each worker the ports at which the router looks for it", () => {
  const worker = bindLocalValues(aWorker({ role: "prefill", count: 2, args: ARGS, instances: INSTANCES }), {
    dataRanks: 2,
  });
  const script = `${worker.preamble.join("\n")}\necho "$PORT $BOOTSTRAP_PORT $CUDA_VISIBLE_DEVICES $KV_EVENTS_CONFIG"`;
  const printed = execFileSync("bash", ["-c", `LOCAL_WORKER_RANK=1\n${script}`], { encoding: "utf8" });
  expect(printed).toBe('30032 8999 2,3 {"endpoint":"tcp://*:5559"}\n');
  expect(workerEndpoints(worker, { processes: [worker] })[1]).toEqual({
    url: "http://$PREFILL_1_HEAD_IP:30032",
    bootstrapPort: "8999",
  });
  expect(bindLocalValues(worker, { dataRanks: 2 })).toEqual(worker);
});

test("a lone worker on one node is reached over loopback", () => {
  expect(workerEndpoints(aWorker(), { processes: [aWorker()] })).toEqual([{ url: "http://127.0.0.1:30000" }]);
});
