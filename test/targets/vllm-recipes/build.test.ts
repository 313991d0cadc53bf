import { describe, expect, it } from "vitest";
import { atPoint, shownCommand } from "../../../src/targets/vllm-recipes/builder/build.ts";
import { aRecipe, B300 } from "./fixtures.ts";

const layer = (name) => ({ extra_args: ["--from", name], extra_env: { FROM: name } });
const scopeOf = (recipe, strategy = "single_node_tp") => ({
  recipe: aRecipe(recipe),
  gpu: B300,
  variant: "default",
  strategy,
});
const build = (recipe, delta = {}) => shownCommand(scopeOf(recipe), delta, "agg");
const base = (...base_args) => ({ model: { model_id: "acme/Heron-FP4", base_args } });

describe("the baseline", () => {
  const byStrategy = (hardware_overrides) => ({ strategy_overrides: { single_node_tp: { hardware_overrides } } });
  it.each([
    ["variant", { variants: { default: layer("variant") } }],
    ["generation", { hardware_overrides: { blackwell: layer("generation"), nvidia: layer("brand") } }],
    ["brand", { hardware_overrides: { hopper: layer("generation"), nvidia: layer("brand") } }],
    [
      "generation",
      {
        variants: { default: { hardware_overrides: { b300: layer("gpu") } } },
        hardware_overrides: { blackwell: layer("generation") },
      },
    ],
    ["gpu", byStrategy({ b300: layer("gpu"), blackwell: layer("generation") })],
  ])("gives the last word to the %s", (winner, recipe) => {
    expect(build(recipe)).toMatchObject({ args: expect.arrayContaining(["--from", winner]), env: { FROM: winner } });
  });

  it("replaces the recipe's layer for a generation with the strategy's", () => {
    const recipe = { hardware_overrides: { blackwell: { extra_args: ["--gone"] } }, ...byStrategy({ nvidia: {} }) };
    expect(build(recipe).args).toEqual(["--tensor-parallel-size", "8"]);
  });

  it("lets a feature outrank a preset's args, but not its edits", () => {
    const recipe = { features: { a: { args: ["--a", "1", "--b", "--c", '{"x":1,"y":{"z":2}}'] } } };
    const delta = {
      select: { features: { a: true } },
      args: ["--a", "2"],
      remove_args: ["--b"],
      json_args: { "--c": { x: null, y: { w: 3 } } },
    };
    expect(build(recipe, delta).args.slice(2)).toEqual(["--a", "1", "--c", '{"y":{"z":2,"w":3}}']);
  });

  it("removes a flag in either spelling, but overrides only its own", () => {
    const delta = { args: ["--b-c", "2"], remove_args: ["--a-b"], tp: 2 };
    expect(build(base("--a_b", "1", "--b_c", "1"), delta).args.join(" ")).toBe(
      "--b_c 1 --tensor-parallel-size 2 --b-c 2",
    );
  });

  it("layers a point on its preset", () => {
    const delta = atPoint(
      { args: ["--a", "1"], env: { A: "1" }, tp: 2 },
      { args: ["--a", "2"], env: { B: "2" }, tp: 4 },
    );
    expect(build({}, delta)).toEqual({ args: ["--tensor-parallel-size", "4", "--a", "2"], env: { A: "1", B: "2" } });
  });
});
