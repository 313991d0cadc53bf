import fc from "fast-check";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { atPoint, shownCommand } from "../../../src/targets/vllm-recipes/builder/build.ts";
import { parseRecipeFile } from "../../../src/targets/vllm-recipes/file/recipe-file.ts";
import { writePresets } from "../../../src/targets/vllm-recipes/file/write-presets.ts";
import { mapLines } from "../../../src/targets/vllm-recipes/file/yaml-text.ts";
import { presetsOfLane } from "../../../src/targets/vllm-recipes/presets/presets.ts";
import { aRecipe, B300, laneOf, pointOf, worker } from "./fixtures.ts";

const SEEDED = { seed: 20261225, numRuns: 100 };
const some = (keys, value) => fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 4 });

const leaf = fc.constantFrom(1, 2, true, null, "a'b", "no", [1, 2]);
const json = some(["x", "y", "on"], fc.oneof(leaf, some(["x", "z"], leaf))).map((value) => [
  JSON.stringify({ ...value, padding: "enough to make an edit worth it" }),
]);
const flags = fc
  .tuple(
    some(["--a", "--b-c", "--d"], fc.constantFrom([], ["1"], ["2"], ["two words"], ["# x: 'y'"])),
    some(["--speculative-config", "--kernel-config"], json),
    some(["--tensor-parallel-size", "--data-parallel-size"], fc.constantFrom(["1"], ["2"])),
    some(["--enable-expert-parallel"], fc.constant([])),
  )
  .map((maps) => maps.flatMap(Object.entries).map(([flag, values]) => [flag, ...values]));
const env = some(["A", "B", "NO"], fc.constantFrom("1", "on", "0x10"));
const tokens = flags.map((args) => args.flat());
const extras = fc.record({ extra_args: tokens, extra_env: env });

const recipes = fc.record({
  model: fc.record({ model_id: fc.constant("acme/Heron-FP4"), base_args: tokens }),
  variants: fc.record({ default: extras }),
  hardware_overrides: some(["blackwell", "nvidia"], extras),
  strategy_overrides: some(
    ["single_node_tp", "single_node_dep"],
    fc.record({ hardware_overrides: some(["blackwell", "b300"], extras) }),
  ),
  features: some(
    ["one", "two"],
    fc.record({
      args: fc.oneof(
        tokens,
        json.map((value) => ["--speculative-config", ...value]),
      ),
    }),
  ),
});

const opened = (value) => (value.startsWith("{") ? JSON.parse(value) : value);
const meaningOf = (args) => Object.fromEntries(args.map(([flag, ...values]) => [flag, values.map(opened)]));
const grouped = (list) =>
  list.flatMap((token, at) =>
    token.startsWith("--") ? [list.slice(at, list[at + 1]?.startsWith("--") ? at + 1 : at + 2)] : [],
  );

it("gives every command back from the presets that a file holds", () => {
  const commands = fc.array(fc.record({ args: flags, env }), { minLength: 1, maxLength: 4 });
  const property = fc.property(recipes, commands, (given, wanted) => {
    const before = parseRecipeFile("recipe.yaml", stringify(aRecipe(given)));
    const points = wanted.map(({ args, env }, at) => pointOf([worker(args, { env })], { concs: [at + 1] }));
    const { presets, omitted } = presetsOfLane(laneOf(points), before.recipe, B300, {
      repoUrl: "https://example.test",
    });
    const keyed = new Map(presets.map(({ name, preset }) => [name, preset]));
    const { text } = writePresets(before, keyed, { governs: () => true, force: false }).file;

    const written = Object.values(parse(text).presets).flatMap((preset) =>
      Object.values(preset.points).map((point) => ({ preset, point })),
    );
    expect([omitted, written.length]).toEqual([[], wanted.length]);
    for (const { preset, point } of written) {
      const scope = { recipe: before.recipe, gpu: B300, variant: "default", strategy: preset.strategy };
      const shown = shownCommand(scope, atPoint(preset, point), "agg");
      const { args, env } = wanted[point.concurrency - 1];
      expect(meaningOf(grouped(shown.args))).toEqual(meaningOf(args));
      expect(shown.env).toMatchObject({ ...env });
      for (const name of Object.keys(shown.env).filter((each) => !(each in env)))
        expect(preset.runbook).toContain(`\`${name}=`);
    }
  });
  fc.assert(property, SEEDED);
});

it("writes any text as text", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a \n\t\r\"'#:-|&*!{[\\%`é\u0085\u2028\u007f\0") });
  const property = fc.property(
    fc.dictionary(text, fc.oneof(text, fc.array(text), fc.dictionary(text, text))),
    (value) => {
      expect(parse(`${mapLines({ key: 1, ...value }, "  ").join("\n")}\n`)).toEqual({ key: 1, ...value });
    },
  );
  fc.assert(property, SEEDED);
});
