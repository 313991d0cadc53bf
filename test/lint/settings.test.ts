import { describe, expect, it } from "vitest";
import { launchSettings, settingDifferences } from "../../src/lint/settings.ts";

function withPolicy(name, content) {
  const frontend = { kind: "frontend", count: 1, cmd: "serve", args: [["--policy", name]], env: {} };
  return launchSettings([frontend], content ? [{ name, content }] : []);
}

describe("a config file among the settings", () => {
  const own = withPolicy("a.yaml", "weight: 1\n");

  it("counts by its meaning, whatever its name and format", () => {
    expect(settingDifferences(own, withPolicy("b.json", '{"weight": 1}'), "docs")).toEqual([]);
    expect(settingDifferences(own, withPolicy("a.yaml", "weight: 2\n"), "docs")).toEqual([
      `frontend --policy's content is {"weight":1} (docs: {"weight":2})`,
    ]);
  });

  it("is not compared where one side only names it", () => {
    expect(settingDifferences(own, withPolicy("a.yaml"), "docs")).toEqual([]);
  });
});
