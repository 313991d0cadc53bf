import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { describe, expect, it } from "vitest";

const sources = readdirSync("src", { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, text: readFileSync(join("src", path), "utf8") }));
const importsOf = ({ path, text }) =>
  [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => join(dirname(path), target));
const folderOf = (path) => path.split(sep)[0];

describe("the source", () => {
  const table = readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(\w+)\/` \|/gm);
  const layers = ["index.ts", ...[...table].map(([, folder]) => folder)];

  it("has exactly the folders of the layer table", () => {
    expect(new Set(sources.map(({ path }) => folderOf(path)))).toEqual(new Set(layers));
  });

  it("imports only down the layer table", () => {
    const upward = sources.flatMap((file) =>
      importsOf(file)
        .filter((target) => layers.indexOf(folderOf(target)) < layers.indexOf(folderOf(file.path)))
        .map((target) => `${file.path} imports ${target}`),
    );
    expect(upward).toEqual([]);
  });

  it("declares each type name once", () => {
    const names = sources.flatMap(({ text }) => text.match(/(?<=^(?:export )?(?:interface|type) )\w+/gm) ?? []);
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  });
});
