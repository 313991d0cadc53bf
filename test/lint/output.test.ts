import { describe, expect, it } from "vitest";
import { lintAnnotations } from "../../src/lint/annotations.ts";
import { lintMarkdown } from "../../src/lint/markdown.ts";
import { lintText } from "../../src/lint/text.ts";
import { DRAFTS, KEY, lintOf, MASTER } from "./support.ts";

const HICACHE = { "enable-hierarchical-cache": true };

describe("lint's output", () => {
  it("gives each checklist item a verdict and its evidence", async () => {
    const args = { ...DRAFTS, ...HICACHE };
    const text = lintMarkdown(await lintOf({ key: { image: "acme/fork:1" }, row: { "spec-decoding": "mtp" }, args }));
    expect(text.match(/^- \[.\]/gm)).toHaveLength(16);
    expect(text).toMatch(/\[x\] \*\*Passed:\*\* AgentX speculation.*\n {2}- .*forces 2\.87/);
    expect(text).toMatch(/\[ \] \*\*Failed:\*\* vLLM and SGLang run.*\n {2}- .*acme\/fork.*Use an upstream image/);
    expect(text).toMatch(/\[ \] \*\*Left for a person:\*\* The engine's docs.*\n {2}- Give /);
    expect(text).toMatch(/Other findings\n\n- `kv-label`/);
  });

  it("passes no item about launches that could not be rendered", async () => {
    const { checklist } = await lintOf({ recipe: { novel_setting: 1 } });
    expect(checklist.filter(({ status }) => status === "passed").map(({ item }) => item)).toEqual([
      "vLLM and SGLang run their upstream images",
      "vLLM or SGLang came before other engines",
      "An append-only change only adds points",
    ]);
  });

  it("says in every format what it could not check", async () => {
    const lint = await lintOf({ recipe: { novel_setting: 1 } });
    for (const format of [lintText, lintMarkdown, lintAnnotations]) {
      expect(format(lint)).toContain("Checked the changelog and 0 lanes. Could not check 1 thing.");
    }
    expect(lintMarkdown(lint)).toMatch(/### Could not check\n\n- `heron-b300`: .*novel/);
  });

  it("keeps main's faults apart, and a pull request's text inside its annotation", async () => {
    const lint = await lintOf({ main: { args: HICACHE }, args: HICACHE, key: { image: "a/b:100%\n::error::x" } });
    expect(lintText(lint)).toMatch(/already on main: kv-label.*1 finding, and 1 that main already had/s);
    const lines = lintAnnotations(lint).trimEnd().split("\n");
    expect(lines).toEqual([
      expect.stringContaining(`::error file=${MASTER},line=2,title=image-not-upstream in ${KEY}::`),
      expect.stringMatching(/^::warning .*title=Already on main%3A kv-label/),
      expect.stringMatching(/^Pull request 7 at \w+: 1 finding/),
    ]);
    expect(lines[0]).toContain("100%25");
  });
});
