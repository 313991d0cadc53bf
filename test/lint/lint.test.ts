import { describe, expect, it } from "vitest";
import { withPin } from "../../src/lanes/pin.ts";
import { lintPull } from "../../src/lint/lint.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { runCli } from "../support/cli.ts";
import { lanesAsFiles, MASTER, upstreamWith } from "../support/upstream.ts";

const A = "heron-b300";
const LOG = "inferencex-e2e/perf-changelog.yaml";
const link = (pr) => `  pr-link: https://github.com/SemiAnalysisAI/InferenceX/pull/${pr}\n`;
const entry = ({ key = A, text = "Tune", ending = link(7) } = {}) =>
  `- config-keys:\n    - ${key}\n  description:\n    - ${text}\n${ending}`;
const OLD = entry({ text: "First", ending: link(1) });
const TUNED = lanesAsFiles({ [A]: { args: { "page-size": 64 } } });
const FIXED_KEY = `fixed:\n  image: lmsysorg/sglang:v1\n  model: acme/heron\n  model-prefix: heron\n  precision: fp4\n  framework: sglang\n  runner: cluster:b200-lab
  scenarios:\n    fixed-seq-len:\n    - { isl: 1024, osl: 1024, search-space: [{ tp: 4, ep: 4, conc-list: [4, 512] }] }\n`;
const pipeline = loadPipeline();

function withPull(files, onMain = {}) {
  const { repo } = upstreamWith({ [A]: {} }, { [LOG]: OLD, ...onMain });
  repo.pull(7, files);
  return repo.dir;
}

async function codes(files, onMain) {
  const { findings } = await withPin({ repo: withPull(files, onMain) }, pipeline, (upstream) =>
    lintPull(upstream, pipeline, 7),
  );
  return findings.map(({ code }) => code);
}

describe("lint", () => {
  it.each([
    ["a sound entry", `${OLD}\n${entry()}`, []],
    ["a placeholder link and a wildcard", `${OLD}\n${entry({ key: "heron-*", ending: "  pr-link: XXX\n" })}`, []],
    ["no blank line", OLD + entry(), ["changelog-separator"]],
    ["two blank lines", `${OLD}\n\n${entry()}`, ["changelog-separator"]],
    ["an entry at the top", `${entry()}\n${OLD}`, ["changelog-history"]],
    ["edited history", `${OLD.replace("First", "Second")}\n${entry()}`, ["changelog-history"]],
    ["a missing link", `${OLD}\n${entry({ ending: "" })}`, ["changelog-entry"]],
    ["another pull request's link", `${OLD}\n${entry({ ending: link(8) })}`, ["changelog-entry"]],
    ["a misspelt field", `${OLD}\n${entry()}  apend-only: true\n`, ["changelog-entry"]],
    ["an unknown key", `${OLD}\n${entry({ key: "heron-b301" })}`, ["changelog-entry", "changelog-missing"]],
    ["no final newline", `${OLD}\n${entry().trimEnd()}`, ["changelog-format"]],
    ["no entry", OLD, ["changelog-missing"]],
  ])("%s", async (_, changelog, expected) => {
    expect(await codes({ ...TUNED, [LOG]: changelog })).toEqual(expected);
  });

  it.each([
    ["spaces, then an empty line", "  \n", `  \n\n${entry()}`, []],
    ["spaces, then the entry", "  \n", `  \n${entry()}`, ["changelog-separator"]],
    ["spaces, which are removed", "  \n", `\n${entry()}`, ["changelog-history"]],
    ["two empty lines, then the entry", "\n\n", `\n\n${entry()}`, []],
    ["an empty line, then another", "\n", `\n\n${entry()}`, ["changelog-separator"]],
  ])("main's changelog ends in %s", async (_, onMain, atHead, expected) => {
    expect(await codes({ ...TUNED, [LOG]: OLD + atHead }, { [LOG]: OLD + onMain })).toEqual(expected);
  });

  it("accepts a corrected link by itself, and an entry in a file of its own", async () => {
    expect(await codes({ [LOG]: OLD.replace("pull/1", "pull/2") })).toEqual([]);
    const own = `config-keys: [${A}]\ndescription: [Tune]\n`;
    expect(await codes({ ...TUNED, "inferencex-e2e/perf-changelog/7.yaml": own })).toEqual([]);
  });

  it("finds a recipe that does not resolve", async () => {
    const files = lanesAsFiles({ [A]: { rows: [{ "srt-recipe": "missing.yaml" }] } });
    expect(await codes({ ...files, [LOG]: `${OLD}\n${entry()}` })).toEqual(["recipe-unresolved"]);
  });

  it("says what a changed line of main's changelog was", async () => {
    const repo = withPull({ [LOG]: OLD.replace("First", "Second") });
    const { findings } = await withPin({ repo }, pipeline, (upstream) => lintPull(upstream, pipeline, 7));
    expect(findings).toMatchObject([{ line: 4, message: expect.stringMatching(/Second" \(right: ".*First"\)/) }]);
  });

  it("finds a missing script, unless an edited launcher may pick another", async () => {
    const launcher = (script) => ({
      "inferencex-e2e/runners/launch_b200-lab.sh": `srun --container-image="$IMAGE" bash benchmarks/${script}\n`,
    });
    const files = {
      [MASTER]: lanesAsFiles({ [A]: {} })[MASTER] + FIXED_KEY,
      [LOG]: `${OLD}\n${entry({ key: "fixed" })}`,
    };
    expect(await codes(files, launcher("heron_fp4_b200.sh"))).toEqual(["script-unresolved"]);
    const offline = { ...launcher("offline.sh"), "inferencex-e2e/benchmarks/offline.sh": "true\n" };
    expect(await codes({ ...files, ...offline }, launcher("heron_fp4_b200.sh"))).toEqual([]);
  });

  it("finds a fixed-sequence script whose branch launches less than its row declares", async () => {
    const script = "benchmarks/single_node/fixed_seq_len/heron_fp4_b200.sh";
    const repo = withPull({
      [MASTER]: lanesAsFiles({ [A]: {} })[MASTER] + FIXED_KEY,
      [LOG]: `${OLD}\n${entry({ key: "fixed" })}`,
      "inferencex-e2e/runners/launch_b200-lab.sh": `srun --container-image="$IMAGE" --export=ALL bash ${script}\n`,
      [`inferencex-e2e/${script}`]: `[ "$CONC" -lt 512 ] && EP="--ep-size $EP_SIZE"
python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP" $EP &\nrun_benchmark_serving\n`,
    });
    const { code, stdout } = await runCli(["lint", "7", "--repo", repo, "--git-only", "--json"]);
    expect(JSON.parse(stdout).findings).toMatchObject([
      { code: "topology-mismatch", lane: "fixed", message: expect.stringMatching(/concurrency 512, .*EP4.*EP1/) },
    ]);
    expect(code).toBe(1);
    expect((await runCli(["lint", "7", "--repo", repo])).stdout).toMatch(/topology-mismatch: fixed\n.*\n {2}Fix: /);
    expect(await runCli(["lint", "8", "--repo", repo])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no pull request 8"),
    });
  });
});
