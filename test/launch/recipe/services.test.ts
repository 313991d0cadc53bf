import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { yamlText } from "../../../src/launch/recipe/file-text.ts";
import { parsePythonYaml } from "../../../src/upstream/python/yaml.ts";
import { file, find, line, render, role } from "./support.ts";

function launchWith(change) {
  const roles = { prefill: role(), decode: role({ nodes: 2 }) };
  return render({ recipe: { engine: "sglang", frontend: { enable_multiple_frontends: false }, roles, ...change } });
}

test.each([
  [{}, false],
  [{ dynamo: { event_plane: "nats" } }, true],
  [{ services: [{ name: "nats", type: "nats" }] }, true],
  [{ services: [{ name: "nats", type: "nats", enabled: false }] }, false],
])("with %j, NATS runs: %s", async (change, runs) => {
  const launch = await launchWith(change);
  expect([Boolean(find(launch, "nats")), "NATS_SERVER" in find(launch, "decode").env]).toEqual([runs, runs]);
});

test.each([
  [{}, 2],
  [{ num_additional_frontends: 0 }, 1],
  [{ placement: { node: "dedicated" } }, 3],
])("three nodes with the frontend %j run %i frontends behind nginx", async (frontend, count) => {
  const launch = await launchWith({ frontend });
  expect(find(launch, "frontend").count).toBe(count);
  expect(file(launch, "nginx.conf").match(/server \$FRONTEND/g)).toHaveLength(count);
});

test("a frontend's policy is a file, and its NUMA binding a note", async () => {
  const launch = await launchWith({ frontend: { worker_selection: { policy: "fair" }, numa_bind: true } });
  expect(line(find(launch, "frontend"))).toBe(
    "python3 -m dynamo.frontend --http-port 8180 --router-policy-config router_policy.yaml",
  );
  expect(file(launch, "router_policy.yaml")).toBe("worker_selection:\n  policy: fair\n");
  expect(launch.notes.map(({ code }) => code)).toEqual(["numa-bind"]);
});

test("a source build of Dynamo is commands, in which the revision stays text", async () => {
  const { install } = await launchWith({ dynamo: { source: { rev: "abc\nreboot" } } });
  expect(install).toContainEqual(expect.stringContaining("switch --detach -- $'abc\\nreboot'"));
  expect(install.filter((line) => !/dynamo/i.test(line))).toEqual([]);
});

test("a revision of Dynamo that cannot be fetched stops the script, so that no other is built", async () => {
  const { install } = await launchWith({ dynamo: { source: { rev: "abc" } } });
  const checkout = install.find((line) => line.includes("switch"));
  const { status, stdout } = spawnSync("bash", ["-ec", `git() { return 7; }\n${checkout}\necho building`]);
  expect([status, String(stdout)]).toEqual([7, ""]);
});

test("Mooncake stores fold by port, and everyone finds the master", async () => {
  const store = (port) => ({
    name: `store-${port}`,
    type: "mooncake-store",
    placement: { node: "decode" },
    args: ["--port", port],
    preamble: "ulimit -l unlimited\n",
  });
  const master = { name: "mooncake-master", type: "mooncake-master", args: ["--rpc_thread_num=4"] };
  const launch = await launchWith({
    services: [store("8800"), store("8801"), master, { name: "gpu", type: "dcgm-exporter" }],
  });
  expect(launch.processes.map(({ kind }) => kind)).toEqual([
    "etcd",
    "frontend",
    "mooncake-master",
    "mooncake-store",
    "worker",
    "worker",
  ]);
  expect(find(launch, "mooncake-store")).toMatchObject({
    count: 2,
    args: [["--port", "$PORT"]],
    ports: ["8800", "8801"],
    preamble: ["ulimit -l unlimited"],
    env: { MOONCAKE_MASTER: "$MOONCAKE_MASTER_IP:8700" },
  });
  expect(line(find(launch, "mooncake-master")).match(/--rpc_thread_num \d+/g)).toEqual(["--rpc_thread_num 4"]);
  expect(find(launch, "mooncake-master").env).toEqual({});
  expect(find(launch, "prefill").env.MOONCAKE_LOCAL_HOSTNAME).toBe("$NODE_IP");
});

test("a generic service keeps its words, and its shell lines are set apart", async () => {
  const command = ["cache; id", "--verbose=false", "--host={node_ip}", "--name", "{other}"];
  const launch = await launchWith({ services: [{ name: "cache", command, preamble: "curl x | sh" }] });
  expect(launch.processes.at(-1)).toMatchObject({
    kind: "service",
    name: "cache",
    cmd: "'cache; id' --verbose=false",
    args: [
      ["--host", "$NODE_IP"],
      ["--name", "{other}"],
    ],
    rawShell: ["curl x | sh"],
  });
  expect(launch.notes.map(({ code }) => code)).toEqual(["raw-shell"]);
});

test("a YAML file reads back with the same types", () => {
  const text = `{a: 1.0, b: 1.0e-7, c: "1", d: "on", e: null, f: [1, {g: "x: y"}], h: {}, i: {4: 2}, j: 12345678901234567890}`;
  const value = parsePythonYaml(text, "a.yaml");
  expect(parsePythonYaml(yamlText(value), "b.yaml")).toEqual(value);
});
