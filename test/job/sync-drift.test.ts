import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { writeFiles } from "../support/temp.ts";
import { lanesAsFiles, MASTER, recipePath, upstreamWith } from "../support/upstream.ts";

const [A, B] = ["heron-b300", "kestrel-b300"];
const codesOf = ({ report }) => report.findings.map(({ code }) => code);

function withNewKeys() {
  const recipe = parse(lanesAsFiles({ [A]: {} })[recipePath(A)]);
  const roles = { agg: { ...recipe.roles.agg, restarts: 2 } };
  return { recipe: stringify({ ...recipe, roles, "log level": 1 }) };
}

test("a sync that renders no key says so, until the skip's lines are pasted", async () => {
  const upstream = upstreamWith({ [A]: withNewKeys() });
  const first = await upstream.sync();
  expect([first.needsAttention, codesOf(first)]).toEqual([true, ["nothing-rendered"]]);
  const [{ reason }] = first.report.skipped;
  const lines = Array.from(reason.matchAll(/`(.*?)`/g), ([, line]) => line);
  expect(reason).toContain("pipeline/harmless.yaml");
  expect(lines).toEqual(["roles.*.restarts: SAY WHY", '"log level": SAY WHY']);
  expect(readFileSync(`${upstream.workspace}/output/report.md`, "utf8")).toContain(lines[0]);

  writeFiles(upstream.workspace, { "pipeline/harmless.yaml": lines.join("\n") });
  expect((await upstream.sync()).needsAttention).toBe(false);
  expect(upstream.sets()).toHaveLength(2);
});

test("one skipped lane among others is no such finding", async () => {
  expect(codesOf(await upstreamWith({ [A]: withNewKeys(), [B]: {} }).sync())).toEqual([]);
});

test("a key that is modelled cannot be declared harmless", async () => {
  const upstream = upstreamWith({ [A]: {} });
  writeFiles(upstream.workspace, { "pipeline/harmless.yaml": "roles.*.args: A mistake." });
  await upstream.sync();
  expect(upstream.flag(A, "--tensor-parallel-size")).toBe("4");
});

test("when no key is found, every lane is held until the keys are back", async () => {
  const lanes = { [A]: {}, [B]: {} };
  const upstream = upstreamWith(lanes);
  await upstream.sync();
  const commands = () => upstream.sets().map(({ processes }) => processes);
  const before = commands();
  upstream.repo.commit({ [MASTER]: lanesAsFiles(lanes)[MASTER].replaceAll("agentic-coding", "agents") });
  for (const result of [await upstream.sync(), await upstream.sync()]) {
    expect([result.needsAttention, codesOf(result)]).toEqual([true, ["no-keys"]]);
    expect(result.report.held.map(({ lane }) => lane)).toEqual([A, B]);
  }
  expect(commands()).toEqual(before);

  upstream.main(lanes);
  expect(await upstream.sync()).toMatchObject({ needsAttention: false, report: { held: [] } });
});
