import { expect, it } from "vitest";
import { parse } from "yaml";
import { runCli } from "../../support/cli.ts";
import { readFiles, tempFolder } from "../../support/temp.ts";

it("starts the example from its own recipe in an empty folder, and changes nothing the second time", async () => {
  const [cwd, to] = [tempFolder(), tempFolder()];
  const args = ["export", "vllm-recipes", "--example", "--guide", "--to", to];
  await runCli(["sync", "--example"], { cwd });
  expect((await runCli(args, { cwd })).stdout).toContain("Wrote recipes/models/example-labs/");
  const first = readFiles(to);
  const { presets } = parse(Object.values(first)[0]);
  expect(Object.values(presets).map(({ strategy }) => strategy)).toEqual(["single_node_tp", "single_node_dep"]);
  expect((await runCli(args, { cwd })).stdout).toContain("Up to date: 1 file");
  expect(readFiles(to)).toEqual(first);
});
