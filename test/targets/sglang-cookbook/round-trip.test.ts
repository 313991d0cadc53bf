import fc from "fast-check";
import { expect, test } from "vitest";
import { sortedArgs } from "../../../src/targets/sglang-cookbook/block-diff.ts";
import { dataFileText, ownerOf, parseDataFile } from "../../../src/targets/sglang-cookbook/data-file.ts";
import { NEWEST_DIALECT } from "../../../src/targets/sglang-cookbook/dialect.ts";
import { encode } from "../../../src/targets/sglang-cookbook/encode.ts";
import { aStored, aStoredCell } from "./fixtures.ts";

const plain = { noNullPrototype: true };
const value = fc.oneof(
  fc.constantFrom("1", "2", "", "$NODE_IP", '{"a":1}', "</script>", "`$x`", "\u2028", "*/", "};\n"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const env = fc.dictionary(fc.constantFrom("A", "B", "constructor"), fc.constantFrom("0", "1"), plain);
const arg = fc.tuple(fc.constantFrom("--port", "--tp", "--prefill", "--z"), fc.array(value, { maxLength: 2 }));
const args = fc.array(
  arg.map(([flag, values]) => [flag, ...values]),
  { maxLength: 5 },
);

/** Few kinds and names, so that blocks resemble each other and the compression has work. */
const block = fc
  .record(
    {
      kind: fc.constantFrom("worker", "worker", "etcd", "sgl-router"),
      role: fc.constantFrom("agg", "decode"),
      workers: fc.integer({ min: 1, max: 2 }),
      preamble: fc.array(value, { maxLength: 1 }),
      cmd: fc.constantFrom("serve", "launch"),
      env,
      args,
    },
    { requiredKeys: ["kind", "cmd", "env", "args"], ...plain },
  )
  .map((each) => (each.kind === "worker" ? { ...each, args: sortedArgs(each.args) } : each));

const file = fc.record({ name: fc.constantFrom("a.conf", "b.json"), content: value }, plain);

/** Launches that differ a little from the cell's blocks, or wholly. */
function launchesNear(blocks) {
  const near = (base) =>
    fc.oneof(
      fc.constant(base),
      fc
        .tuple(env, args)
        .map(([own, more]) => ({ ...base, env: own, args: sortedArgs([...base.args.slice(1), ...more]) })),
      block,
    );
  const varied = fc.oneof({ arbitrary: fc.tuple(...blocks.map(near)), weight: 5 }, fc.array(block, { maxLength: 3 }));
  const launch = fc.record({ blocks: varied, files: fc.array(file, { maxLength: 2 }) }, plain);
  return fc.record({ sglang: launch, dynamo: launch }, plain);
}

const prov = fc.record(
  {
    status: fc.constantFrom("verified", "in-progress"),
    sha: fc.constantFrom("a1", "b2"),
    recipe: fc.constantFrom("recipes/a.yaml", "recipes/b.yaml"),
    run: fc.constantFrom("7/attempts/1", "8"),
    job: fc.constant("7/job/9"),
    goldenAL: fc.constantFrom("2.5", "3"),
  },
  { requiredKeys: ["status", "sha"], ...plain },
);

const cell = fc.array(block, { minLength: 1, maxLength: 3 }).chain((blocks) => {
  const concs = fc.array(fc.nat(99), { minLength: 1, maxLength: 2 });
  const point = fc.record(
    { concs, kv: fc.constantFrom("none", "hicache"), prov, launches: launchesNear(blocks) },
    plain,
  );
  return fc.record({
    configKey: fc.constantFrom("heron-a", "heron-b"),
    detail: value,
    submitted: fc.constantFrom("sglang", "dynamo"),
    points: fc.array(point, { minLength: 1, maxLength: 3 }),
  });
});

function cookbookOf(cells) {
  const { checkpoints, envs, files, ...root } = aStored();
  const { prov: _, routers, ...fields } = aStoredCell();
  return {
    ...root,
    cells: cells.map((each) => ({ ...fields, install: { sglang: [], dynamo: ["pip install x"] }, ...each })),
  };
}

test("decoding a written file gives back what was encoded, and encoding that gives the same text", () => {
  const cells = fc.array(cell, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(cells, fc.boolean(), fc.array(env, { maxLength: 3 }), (generated, provenanceUrls, previousEnvs) => {
      const cookbook = cookbookOf(generated);
      const dialect = { ...NEWEST_DIALECT, provenanceUrls };
      const text = dataFileText(encode(cookbook, dialect, previousEnvs));
      const { stored, cookbook: decoded } = parseDataFile(text, "heron.jsx");
      expect(decoded).toEqual(cookbook);
      expect(ownerOf(text)).toBe("ours");
      expect(dataFileText(encode(cookbook, dialect, stored.envs))).toBe(text);
    }),
    { seed: 4673, numRuns: 200 },
  );
});
