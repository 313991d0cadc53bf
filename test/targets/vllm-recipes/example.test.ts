import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { runCli } from "../../support/cli.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";

it("starts the example from its own recipe in an empty folder, changes nothing the second time, and updates what 0.1.0 wrote", async () => {
  const [cwd, to] = [tempFolder(), tempFolder()];
  const args = ["export", "vllm-recipes", "--example", "--guide", "--to", to];
  await runCli(["sync", "--example"], { cwd });
  expect((await runCli(args, { cwd })).stdout).toContain("Wrote recipes/models/example-labs/");
  const first = readFiles(to);
  const { presets } = parse(Object.values(first)[0]);
  expect(Object.values(presets).map(({ strategy }) => strategy)).toEqual(["single_node_tp", "single_node_dep"]);
  expect((await runCli(args, { cwd })).stdout).toContain("Up to date: 1 file");
  expect(readFiles(to)).toEqual(first);

  writeFiles(to, { [Object.keys(first)[0]]: readFileSync(new URL("exported-by-0.1.0.yaml", import.meta.url), "utf8") });
  await runCli(args, { cwd });
  expect(readFiles(to)).toEqual(first);
});
