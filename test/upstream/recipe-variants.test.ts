import { expect, test } from "vitest";
import { parsePythonYaml } from "../../src/upstream/python/yaml.ts";
import { selectVariants } from "../../src/upstream/recipe/variants.ts";

const FILE = `
schema: 2
base: {args: {a: 1, b: 2, list: [1, 2]}, connector: null}
zip_override_z: {args: {a: [3, null], c: [9], list: [[5, 6]]}}
override_y: {args: {b: null, list: [7]}, added: {kept: null}}
override_x: {args: {a: 5}}
`;

function select(selector, resolver = "binder", text = FILE) {
  return selectVariants(parsePythonYaml(text, "a.yaml"), { selector, resolver });
}

test.each([
  [undefined, ["override_x", "override_y", "zip_override_z[0]", "zip_override_z[1]"]],
  ["base", ["base"]],
  ["override_*", ["override_x", "override_y"]],
  ["zip_override_z", ["zip_override_z[0]", "zip_override_z[1]"]],
  ["zip_override_z[1]", ["zip_override_z[1]"]],
])("the selector %s picks %j", (selector, names) => {
  expect(select(selector).map(({ name }) => name)).toEqual(names);
});

test("an override merges maps, replaces lists and deletes with null", () => {
  expect(select("override_y")[0].recipe).toEqual({
    schema: 2,
    args: { a: 1, list: [7] },
    connector: null,
    added: { kept: null },
  });
});

test("the binder drops every null of a zip", () => {
  expect(select("zip_override_z[1]")[0].recipe).toEqual({ schema: 2, args: { b: 2, c: 9, list: [5, 6] } });
});

test("the launcher gives a key that a zip nulled its base value back", () => {
  expect(select("zip_override_z[1]", "launcher")[0].recipe).toEqual({
    schema: 2,
    args: { a: 1, b: 2, c: 9, list: [5, 6] },
  });
});

test("a shared block lies under the recipe", () => {
  const shared = { benchmark: { type: "custom", env: { A: "1" } } };
  const [{ recipe }] = selectVariants({ benchmark: { env: { A: null } } }, { shared, resolver: "binder" });
  expect(recipe).toEqual({ benchmark: { type: "custom", env: { A: null } } });
});

test.each([
  ["override_q", FILE, "no variant override_q"],
  ["zip_override_z[2]", FILE, "no variant zip_override_z[2]"],
  [undefined, "base: {}", "no variant besides base"],
  ["override_x", "name: plain", "no base"],
  [undefined, "base: {}\noverride_x: 3", "override_x is not a map"],
  [undefined, "base: {}\nzip_override_z: {a: [1, 2], b: [1, 2, 3]}", "have 2, 3"],
  [undefined, "base: {}\nzip_override_z: {a: []}", "have 0"],
  [undefined, "base: {}\nzip_override_z: {a: 1}", "have none"],
  [undefined, `base: {}\nzip_override_z: {a: [${"1,".repeat(501)}]}`, "more than 500 variants"],
])("refuses selector %s, case %#", (selector, text, message) => {
  expect(() => select(selector, "binder", text)).toThrow(message);
});
