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
      "| Deployment | Concurrency | `--seqs` | `backend` in `--attention-config` | `--offload` |",
      "| TP4 | 1, 4 | 8, 16 | `A` | no |",
      "| DEP2 | 32 | 32 | `B` | no |",
      "| DEP2 with native CPU offload | 64 (not measured) | 32 | `B` | yes |",
    ]);
    for (const part of [
      "`acme/Heron-FP4`",
      "`vllm/vllm-openai:v1`",
      `/blob/${"1".repeat(40)}/recipes/heron.yaml`,
      `--attention-config '{"sparse":true}'`,
      "Common flags: `--trust-remote-code`, `--tensor-parallel-size 4`",
    ]) {
      expect(made.body).toContain(part);
    }
    expect(made.body).not.toMatch(/```|vllm serve|--port/);
  });

  it("turns a wide table, and only names settings with long values", () => {
    const made = subsection([
      point(1, `--a --b --c --d --e --f --g 1 --h ${"x".repeat(40)}`),
      point(2, "", { deployment: "Agg TP8·DCP8" }),
    ]);
    expect([rowsOf(made)[0], rowsOf(made).at(-1)]).toEqual([
      "| Deployment | TP4 | TP8+DCP8 |",
      "| `--g` | 1 | default |",
    ]);
    expect(made.body).toContain("The presets also vary `--h`.");
  });

  it("is titled with the words that tell its lane from its namesakes", () => {
    const lanes = ["dspark-agg", "mtp-agg"].map((end) => laneOf([point(4)], `heron-fp4-b300-vllm-agentic-${end}`));
    expect(subsectionsOf(lanes, outputOf()).map(({ title }) => title)).toEqual([
      "Aggregate serving on B300 (DSpark)",
      "Aggregate serving on B300 (MTP)",
    ]);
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

  it("gives once what varies alike in both roles, and no variable that only places a worker", () => {
    const at = (seqs, env) =>
      pointOf(
        ["prefill", "decode"].map((role) => worker(`--seqs ${seqs}`, { role, env })),
        { concs: [seqs] },
      );
    expect(rowsOf(subsection([at(8, {}), at(16, { NCCL_IB_HCA: "$IB_DEVICES" })]))[0]).toBe(
      "| Deployment | Concurrency | `--seqs` |",
    );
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
    expect(data().guide.replace(/#\w{12}/, "")).toBe(before.replace("| 8, 16 |", "| 8, 32 |").replace(/#\w{12}/, ""));
  });

  it("describes no lane or point that has no preset, and removes what it wrote for one", async () => {
    const { run, data, text } = setUp();
    await run(outputOf(laneOf([point(4), point(8, "--home $HOME")])), guide);
    expect(data().guide).toContain("| TP4 | 4 |");
    expect((await run(outputOf(laneOf([point(8, "--home $HOME")])), guide)).code).toBe(1);
    expect(text()).toBe(RECIPE);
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
    edit("Common flags", "#### Mine\n\n  Common flags");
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
      expect(text.replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).not.toMatch(/<img|\[a\]\(b\)|^guide:/m);
    }
    expect(markdown).toContain("`` x\\|<b>` ``");
  });
});
