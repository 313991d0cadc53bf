import { expect, it } from "vitest";
import { tempFolder } from "../../support/temp.ts";
import { compare, generate } from "./differential.ts";

const seed = Number(process.env.SHELL_SEED ?? 1);
const count = Number(process.env.SHELL_SCRIPTS ?? 40);

it("reads each generated script as bash does, or refuses it", { timeout: count * 1000 }, async () => {
  const folder = tempFolder();
  const results = [];
  for (const script of generate(seed, count)) results.push(await compare(script, folder));
  const having = (verdict) => results.filter((result) => result.verdict === verdict);
  expect(having("misread")).toEqual([]);
  // Refusing everything would pass otherwise.
  expect(having("equal").length).toBeGreaterThan(count / 3);
});
