import { describe, expect, it } from "vitest";
import { pythonRepr } from "../../src/upstream/python/text.ts";
import { parsePythonYaml } from "../../src/upstream/python/yaml.ts";

const repr = (text) => pythonRepr(parsePythonYaml(text, "x.yaml"));

describe("reading YAML as PyYAML does", () => {
  it.each([
    ["[0.80, 1.0, 1., .5, -2.50]", "[0.8, 1.0, 1.0, 0.5, -2.5]"],
    ["[1.0e-5, 1.0e+6, 1.0e+16]", "[1e-05, 1000000.0, 1e+16]"],
    ["[1e-5, 1e6, 1.0e6, 08, 0o10, None, y, n]", "['1e-5', '1e6', '1.0e6', '08', '0o10', 'None', 'y', 'n']"],
    ["[010, 0x10, 1_000, -3, 9007199254740993]", "[8, 16, 1000, -3, 9007199254740993]"],
    ["- 4:00:00\n- 04:00:00\n- mlx5_0:1", "[14400, '04:00:00', 'mlx5_0:1']"],
    ["[yes, On, no, OFF, ~, null, '1', !!str 2]", "[True, True, False, False, None, None, '1', '2']"],
    ["a:\nb: 1\nb: 2", "{'a': None, 'b': 2}"],
    ["a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", "{'a': {'x': 1, 'y': 1}, 'b': {'x': 1, 'y': 2}}"],
    ["- &a {x: 1}\n- &b {x: 2}\n- {<<: [*a, *b]}", "[{'x': 1}, {'x': 2}, {'x': 1}]"],
    ["a: it's", `{'a': "it's"}`],
    ["a:\n  b: [\n  1,\n  ]\nc: 2", "{'a': {'b': [1]}, 'c': 2}"],
    ["a:\n  b: '{\n    x\n  }'", "{'a': {'b': '{ x }'}}"],
    ["- {a: 1}# c\n- 'x'#c\n- [1,#c\n  2]\n- a,#b", "[{'a': 1}, 'x', [1, 2], 'a,#b']"],
    ["a: |\n  x\nb: |\n  y", "{'a': 'x\\n', 'b': 'y'}"],
  ])("%j", (text, expected) => expect(repr(text)).toBe(expected));

  it.each([
    ["a: [", /x\.yaml cannot be read.*line 1/],
    ["a: 'open\nb: 1\n", /quote is still open at line 3/],
    ["a: 1\n---\nb: 2", /more than one document/],
    ["a: {{x}}", /a key is a map/],
    ["a: *missing", /no anchor/],
    ["a: &a [*a]", /nested deeper/],
    ["a: !!python/object:os.system x", /not supported/],
    ["a: {<<: 1}", /needs a map/],
  ])("refuses %j", (text, message) => expect(() => repr(text)).toThrow(message));
});
