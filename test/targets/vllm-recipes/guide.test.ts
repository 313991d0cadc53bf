import { describe, expect, it } from "vitest";
import { subsectionsOf } from "../../../src/targets/vllm-recipes/guide/subsections.ts";
import { aProcess } from "../../support/builders.ts";
import { laneOf, outputOf, PATH, point, pointOf, RECIPE, setUp, twoPoints, worker } from "./fixtures.ts";

const subsection = (points) => subsectionsOf([laneOf(points)], outputOf())[0];
const rowsOf = ({ body }) => body.split("\n").filter((line) => line.startsWith("|") && !line.includes("---"));
const attention = (backend) => `--attention-config {"backend":"${backend}","sparse":true}`;

describe("a subsection", () => {
  it("has the common flags, and a table of exactly the others", () => {
    const dep = { deployment: "Agg DEP2" };
    const made = subsection([
      point(1, `--seqs 8 ${attention("A")}`),
      point(4, `--seqs 16 ${attention("A")}`),
      point(32, `--seqs 32 ${attention("B")}`, dep),
      point(64, `--seqs 32 ${attention("B")} --offload`, {
        ...dep,
        launch: { kv: "vllm-native" },
        status: "in-progress",
      }),
    ]);
    expect(made).toMatchObject({ parent: "AgentX tuning on NVIDIA GPUs", title: "Aggregate serving on B300" });
    expect(rowsOf(made)).toEqual([
      "| Deployment | Concurrency | `--seqs` | `--attention-config.backend` | `--offload` |",
      "| TP4 | 1, 4 | `8` at 1; `16` at 4 | `A` | unset |",
      "| DEP2 | 32 | `32` | `B` | unset |",
      "| DEP2 with vllm-native KV offload | 64 (not measured) | `32` | `B` | set |",
    ]);
    for (const part of [
      "`acme/Heron-FP4`",
      "`vllm/vllm-openai:v1`",
      `/blob/${"1".repeat(40)}/recipes/heron.yaml`,
      `--attention-config '{"sparse":true}'`,
      "Only this deployment sets `--offload`",
    ]) {
      expect(made.body).toContain(part);
    }
  });

  it("turns a wide table, and moves long values below it", () => {
    const made = subsection([
      point(1, `--a --b --c --d --e --f --g ${"x".repeat(40)}`),
      point(2, "", { deployment: "Agg TP8" }),
    ]);
    expect([rowsOf(made)[0], rowsOf(made).at(-1)]).toEqual([
      "| Deployment | TP4 | TP8 |",
      "| `--g` | value 1 | unset |",
    ]);
    expect(made.body).toContain(`- value 1: \`${"x".repeat(40)}\``);
  });

  it("tells the roles of a disaggregated lane apart", () => {
    const at = (seqs) =>
      pointOf([worker("--seqs 4", { role: "prefill" }), worker(`--seqs ${seqs}`, { role: "decode" })], {
        concs: [seqs],
      });
    const made = subsection([at(8), at(16)]);
    expect([made.title, rowsOf(made)[0]]).toEqual([
      "Disaggregated serving on B300",
      "| Deployment | Concurrency | decode `--seqs` |",
    ]);
  });
});

describe("--guide", () => {
  const guide = { guide: true };

  it("is needed to touch the guide, and updates its subsection in place", async () => {
    const { run, data, edit } = setUp();
    await run(twoPoints());
    expect(data().guide).not.toContain("AgentX");
    await run(twoPoints(), guide);
    edit("  ## References", "  A maintainer's remark.\n\n  ## References");
    const before = data().guide;
    expect((await run(twoPoints(32))).text).toContain("Pass --guide");
    expect(data().guide).toBe(before);
    await run(twoPoints(32), guide);
    expect(data().guide.replace(/#\w{12}/, "")).toBe(before.replace("`16` at 8", "`32` at 8").replace(/#\w{12}/, ""));
  });

  it("joins a section that exists, and stops at a subsection of the same title", async () => {
    const section =
      "  ## AgentX tuning on NVIDIA GPUs\n\n  ### Aggregate serving on B300\n\n  By hand.\n\n  ### Other\n\n  Stays.\n\n";
    const { run, data } = setUp({ [PATH]: RECIPE.replace("  ## References", `${section}$&`) });
    expect(await run(twoPoints(), guide)).toEqual({ code: 4, text: expect.stringContaining("- By hand.") });
    await run(twoPoints(), { ...guide, force: true });
    expect(
      data()
        .guide.match(/^#.*|By hand|Stays/gm)
        .join(" "),
    ).toBe("## Overview ## AgentX tuning on NVIDIA GPUs ### Aggregate serving on B300 ### Other Stays ## References");
  });

  it("stops at an edit of its own subsection", async () => {
    const { run, edit } = setUp();
    await run(twoPoints(), guide);
    edit("These vary", "#### Mine\n\n  These vary");
    expect(await run(twoPoints(), guide)).toEqual({ code: 4, text: expect.stringContaining("- #### Mine") });
  });

  it("keeps upstream's text as text", async () => {
    const hostile = '<img src=x> [a](b) |\n```\n## References\n[agentx-mirror]: #1 "a b"\nguide: x';
    const launch = {
      notes: [{ code: "x", text: hostile }],
      files: [{ name: "f", content: hostile }],
      install: [`# ${hostile}`],
    };
    const processes = (value) => [worker([["--a", value]]), aProcess({ args: [["--b", hostile]] })];
    const output = outputOf(
      laneOf([
        pointOf(processes("x|<b>`"), { launch }),
        pointOf(processes("y"), { launch, concs: [8], detail: hostile }),
      ]),
    );
    const { run, data } = setUp();
    await run(output, guide);
    expect((await run(output, { ...guide, check: true })).code).toBe(0);
    const { presets, guide: markdown } = data();
    for (const text of [markdown, Object.values(presets)[0].runbook]) {
      expect(text.replace(/^(`{3,})bash\n.*?\n\1$/gms, "")).not.toMatch(/<img|\[a\]\(b\)|^guide:/m);
    }
    expect(markdown).toContain("`` x\\|<b>` `` at 4");
  });
});
