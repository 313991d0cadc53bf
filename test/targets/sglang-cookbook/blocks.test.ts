import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { blocksOf } from "../../../src/targets/sglang-cookbook/blocks.ts";
import { dialectOf, NEWEST_DIALECT } from "../../../src/targets/sglang-cookbook/dialect.ts";
import { processesOf } from "../../../src/targets/sglang-cookbook/to-output.ts";
import { aLaunch, aPoint, aProcess, aWorker } from "../../support/builders.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";
import { exported, laneOf, outputWith } from "./fixtures.ts";

function blockOf(process, files = []) {
  return blocksOf(aLaunch({ processes: [process], files }), NEWEST_DIALECT)[0];
}

function bash(lines, cwd) {
  const env = { PATH: process.env.PATH, NODE_IP: "10.0.0.1", FRONTEND_0_IP: "10.0.0.2" };
  return execFileSync("bash", ["--norc", "-c", lines.join("\n")], { cwd, env, encoding: "utf8" });
}

test("a worker's flags are stored in the order that the component shows", () => {
  const args = [["--tp", "4"], ["--port", "1"], ["--Z"], ["--model-path", "m"], ["--a"]];
  expect(blockOf(aWorker({ args })).args.map(([flag]) => flag)).toEqual([
    "--model-path",
    "--port",
    "--Z",
    "--a",
    "--tp",
  ]);
});

test.each([
  [aProcess({ kind: "frontend", count: 3 }), { kind: "dynamo-frontend", count: 3 }],
  [aProcess({ cmd: "sgl-router", args: [["--model-id", "m"]] }), { kind: "router", cmd: "sgl-router" }],
  [
    aProcess({ kind: "nats", cmd: "nats-server", args: [["-c", "nats.conf"]] }),
    { cmd: "nats-server -c nats.conf", args: [] },
  ],
  [
    aProcess({ kind: "mooncake-store", count: 2, ports: ["8800", "8801"], args: [["--port", "$PORT"]] }),
    { count_nodes: 2, ports: ["8800", "8801"], args: [["--port", "8800"]] },
  ],
  [
    aWorker({
      count: 2,
      instances: [
        { localRank: 0, devices: "0,1" },
        { localRank: 1, devices: "2,3" },
      ],
    }),
    { workers: 2, local_ranks: [0, 1], gpu_pinning: [["0,1"], ["2,3"]] },
  ],
])("a process takes the component's terms (%#)", (process, expected) => {
  expect(blockOf(process)).toMatchObject(expected);
});

test.each(["plain", "http://$NODE_IP:1", '{"a":"$HOME"}', "$(id)", ""])("the component quotes %j rightly", (value) => {
  expect(blockOf(aProcess({ env: { A: value } }))).toMatchObject({ env: { A: value } });
});

test.each([
  ['{"host":"$NODE_IP"}', '{"host":"10.0.0.1"}'],
  ["$HOME", "$HOME"],
  [`\${PATH@P}$NODE_IP`, `\${PATH@P}10.0.0.1`],
])("%s, which it would not, goes through the preamble", (value, expected) => {
  const { preamble, args } = blockOf(aProcess({ args: [["--config", value]] }));
  expect(bash([...preamble, `printf %s "${args[0][1]}"`])).toBe(expected);
});

test("the preamble fills in the placeholders of a config file, and leaves its own variables", () => {
  const file = { name: "nginx.conf", content: "server $FRONTEND_0_IP:8180; hash $request_id;\n" };
  const folder = writeFiles(tempFolder(), { [file.name]: file.content });
  bash(blockOf(aProcess({ kind: "nginx", cmd: "nginx", args: [["-c", "nginx.conf"]] }), [file]).preamble, folder);
  expect(readFiles(folder)).toEqual({ "nginx.conf": "server 10.0.0.2:8180; hash $request_id;\n" });
});

test("Mooncake stores get a tab each: by placement where the component reads it, else by a numbered kind", () => {
  const store = (placement) => aProcess({ kind: "mooncake-store", placement });
  const launch = aLaunch({ processes: [store("once on each decode node"), store("on a node without workers")] });
  const [newest, older] = [NEWEST_DIALECT, dialectOf("")].map((dialect) => blocksOf(launch, dialect));
  expect(newest[1]).toMatchObject({ kind: "mooncake-store", placement: "infra" });
  expect(older[1].kind).toBe("mooncake-store (2)");
  expect(processesOf(older)).toEqual(processesOf(newest));
});

test("upstream's own shell lines are shown, but do not run", () => {
  const { preamble } = blockOf(aWorker({ rawShell: ["echo one\necho two"] }));
  expect(preamble.join("\n")).toContain("echo two");
  expect(bash(preamble)).toBe("");
});

test.each([
  [{ kv: "lmcache" }, "the KV tier lmcache"],
  [{ router: "envoy" }, "the router envoy"],
  [{ processes: [aWorker(), aWorker({ name: "second" })] }, "one tab for each role"],
  [{ processes: [aWorker({ otherRanks: { add: [["--headless"]], drop: [] } })] }, "one command for all nodes"],
  [{ processes: [aWorker({ args: [["--a;id"]] })] }, '"--a;id"'],
  [{ processes: [aWorker({ env: JSON.parse('{"__proto__": "1"}') })] }, '"__proto__"'],
  [{ processes: [aProcess({ kind: "nginx", cmd: "openresty" })] }, "nginx command"],
])("a lane that the component would show wrongly is refused, and the others stay (%#)", (launch, reason) => {
  const odd = laneOf("heron-odd", [aPoint({ launch: aLaunch(launch) })]);
  const { refused, stored } = exported(outputWith(odd, laneOf("heron-fine", [aPoint()])));
  expect(refused).toEqual([{ page: "heron", lane: "heron-odd", reason: expect.stringContaining(reason) }]);
  expect(stored.cells.map(({ configKey }) => configKey)).toEqual(["heron-fine"]);
});
