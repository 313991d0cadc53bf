import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runDiff } from "../../../src/cli/run-diff.ts";
import { inputsLike } from "../../../src/job/sync-workspace.ts";
import { evenlyQuoted } from "../../../src/model/shell-quote.ts";
import { parseDataFile } from "../../../src/targets/sglang-cookbook/data-file.ts";
import { aProcess, aProvenance } from "../../support/builders.ts";
import { writeFiles } from "../../support/temp.ts";
import {
  aStored,
  aStoredCell,
  DATA,
  exported,
  fullPoint,
  HERON,
  laneOf,
  outputWith,
  previousFile,
} from "./fixtures.ts";
import { IBIS, setUp } from "./set-up.ts";

const publishedAs = (output) => previousFile(exported(output).stored);
const cellsIn = (files) => parseDataFile(files[HERON], HERON).cookbook.cells;

function outputOf(edit = () => {}) {
  const point = fullPoint(4);
  for (const launch of [point.launch, ...point.variants])
    edit(
      launch,
      launch.processes.find(({ role }) => role),
    );
  return outputWith(laneOf("heron-a", [point]));
}

describe("sync --like", () => {
  const [OLD, NEW, A, B] = ["1", "2", "a", "b"].map((digit) => digit.repeat(40));
  const file = (generatedOn, main, prs, cell) =>
    previousFile(aStored({ generatedOn, source: { repo: "", main, prs }, cells: [aStoredCell(cell)] }));
  const files = {
    [HERON]: file(
      "2026-11-01",
      OLD,
      { 5: { sha: A }, 6: { sha: A }, 7: { sha: A } },
      { prov: { status: "in-progress", pr: "6" } },
    ),
    [IBIS]: file("2026-11-09", NEW, { 7: { sha: B }, 8: { sha: B }, 9: {} }),
  };

  const asked = (options = {}, path = "") => inputsLike(join(setUp(files).to, path), options);

  test("takes the newest file's pin and overlays, and the overlays that older files show", async () => {
    expect(await asked()).toEqual({
      ref: NEW,
      overlays: [`7@${B}`, `8@${B}`, "9", `6@${A}`],
      warnings: [expect.stringMatching(/heron.jsx was made at 1{12}, not 2{12}/)],
    });
    expect(await asked({}, HERON)).toMatchObject({ ref: OLD, warnings: [] });
  });

  test("leaves a pull request that the user names to the user", async () => {
    expect((await asked({ overlays: ["7"], dropOverlays: ["#8"] })).overlays).toEqual(["7", "9", `6@${A}`]);
  });

  test("refuses another pin, and a folder without data files", async () => {
    await expect(asked({ ref: "main" })).rejects.toThrow("cannot go with --ref");
    await expect(asked({}, DATA)).rejects.toThrow("no generated data file");
  });
});

test.each([
  ['pip install "a==1" "b>=2"', "pip install a==1 'b>=2'", true],
  ["run a\\ b --x='1'", 'run "a b" --x=1', true],
  ['echo "$A"', "echo '$A'", false],
  ["ls *.whl", "ls '*.whl'", false],
  ["a && b", "a '&&' b", false],
])("%s means %s: %s", (a, b, same) => {
  expect(evenlyQuoted(a) === evenlyQuoted(b)).toBe(same);
});

describe("diff with the previous generator's files", () => {
  async function compared(published, ours, { rules, isReversed, ...options } = {}) {
    const { workspace, to, hold } = setUp(published);
    hold(ours);
    if (rules) writeFiles(workspace.root, { "pipeline/targets.yaml": `sglang-cookbook:\n  differences: ${rules}\n` });
    return runDiff(workspace, isReversed ? { before: workspace.root, after: to } : { before: to }, options);
  }
  const plain = { [HERON]: publishedAs(outputOf()) };
  const withFlag = (flag, applies) => outputOf((launch, worker) => applies(launch) && worker.args.push([flag, "x"]));
  const derivedParser = withFlag("--dyn-tool-call-parser", ({ router }) => router === "dynamo");

  test("quoting is no difference", async () => {
    const quoted = (quote) =>
      outputOf((launch) => {
        launch.install.push(`pip install ${quote}${launch.router}==1${quote}`);
        launch.setup.push({ command: `touch ${quote}a${quote}`, reason: "" });
      });
    const published = { [HERON]: publishedAs(quoted('"')) };
    expect(await compared(published, quoted(""))).toMatchObject({
      differs: false,
      text: expect.not.stringContaining("Set apart"),
    });
  });

  test.each([{}, { isReversed: true }, { markdown: true }, { json: true }])(
    "an intended difference is set apart (%j)",
    async (options) => {
      expect(await compared(plain, derivedParser, options)).toEqual({
        differs: false,
        text: expect.stringContaining("A derived router gets the tool-call"),
      });
    },
  );

  test("the published habits of nginx, the Mooncake master, a source build and the policy file are set apart", async () => {
    const withHabits = ({ policy, nginxArgs, masterEnv, install }) =>
      outputOf((launch) => {
        Object.assign(launch.processes.find(({ kind }) => kind === "mooncake-master")?.env ?? {}, masterEnv);
        if (launch.router !== "dynamo") return;
        launch.processes.find(({ kind }) => kind === "frontend").args.push(["--router-policy-config", policy]);
        const args = [...nginxArgs, ["-c", "nginx.conf"]];
        launch.processes.unshift(aProcess({ kind: "nginx", cmd: "nginx", args }));
        launch.files.push({ name: policy, content: "a: 1" }, { name: "nginx.conf", content: `# ${policy}` });
        launch.install.push(install);
      });
    const theirs = {
      policy: "router_policy_config.yaml",
      nginxArgs: [],
      masterEnv: { NATS_SERVER: "n" },
      install: "# built at abc",
    };
    const ours = { policy: "router_policy.yaml", nginxArgs: [["-p", "."]], install: "git clone x" };
    const { text } = await compared({ [HERON]: publishedAs(withHabits(theirs)) }, withHabits(ours), { json: true });
    const { lanes, accepted } = JSON.parse(text);
    expect(lanes).toEqual([]);
    expect(new Set(accepted.map(({ id }) => id))).toEqual(
      new Set([
        "nginx-command",
        "nginx-config",
        "policy-flag",
        "policy-file",
        "mooncake-master-variables",
        "dynamo-build",
      ]),
    );
  });

  test("the same flag counts in a submitted launch, and against a file of ours", async () => {
    expect(
      (
        await compared(
          plain,
          withFlag("--dyn-tool-call-parser", () => true),
        )
      ).differs,
    ).toBe(true);
    expect((await compared({ [HERON]: exported(outputOf()).text }, derivedParser)).differs).toBe(true);
  });

  test.each([
    ["name: --extra, ours: x, process: agg worker", false],
    ["lane: heron-*", false],
    ["name: --extra, change: removed", true],
    ["name: --extra, lane: ibis-*", true],
  ])("with the accepted difference { %s }, it differs: %s", async (fields, differs) => {
    const rules = `[{ id: mine, reason: Agreed., ${fields} }]`;
    expect(
      (
        await compared(
          plain,
          withFlag("--extra", () => true),
          { rules },
        )
      ).differs,
    ).toBe(differs);
  });

  test("an entry that would accept everything is refused", async () => {
    await expect(compared(plain, outputOf(), { rules: "[{ id: all, reason: Any. }]" })).rejects.toThrow(
      "a lane, a kind or a name",
    );
  });

  test("a page that the export leaves alone does not count", async () => {
    const ibis = previousFile(aStored({ cells: [aStoredCell({ configKey: "ibis-a" })] }));
    expect(await compared({ ...plain, [IBIS]: ibis }, outputOf())).toEqual({
      differs: false,
      text: expect.stringContaining("left-alone"),
    });
  });
});

test("an image that was not checked keeps its published status, and a checked one does not", async () => {
  const output = outputOf();
  const checked = (status) => ({
    ...output,
    images: [{ image: fullPoint(4).image, status, commits: { any: "abcdef12" } }],
  });
  const { run, files } = setUp({ [HERON]: publishedAs(checked("pruned")) });
  for (const unchecked of [output, checked("unknown")]) {
    await run(unchecked, { adopt: true });
    expect(cellsIn(files())).toMatchObject([{ imageStatus: "pruned", imageCommit: "abcdef12" }]);
  }
  await run(checked("ok"));
  expect(cellsIn(files())).toMatchObject([{ imageStatus: "ok" }]);
});

describe("twins", () => {
  const twins = (...details) =>
    outputWith(
      laneOf(
        "heron-a",
        details.map((detail, row) =>
          fullPoint(4, {
            detail,
            args: [
              ["--a", `${row}`],
              ["--long", `${row}`],
            ],
            provenance: aProvenance({ row }),
          }),
        ),
      ),
    );

  test.each([
    [
      ["MTP · --long 0", "MTP · --long 1"],
      ["MTP · --long 0", "MTP · --long 1"],
    ],
    [
      ["MTP · --long 7", "MTP · --long 1"],
      ["MTP · --a 0", "MTP · --long 1"],
    ],
    [
      ["no spec · --long 0", "no spec · --long 1"],
      ["MTP · --a 0", "MTP · --a 1"],
    ],
    [
      ["MTP · --b unset", "MTP · measured with no KV offload"],
      ["MTP · --b unset", "MTP · measured with no KV offload"],
    ],
  ])("published as %j become %j", async (published, expected) => {
    const { run, files, workspace, to } = setUp({ [HERON]: publishedAs(twins(...published)) });
    await run(twins("MTP · --a 0", "MTP · --a 1"), { adopt: true });
    expect(cellsIn(files()).map(({ detail }) => detail)).toEqual(expected);
    expect((await runDiff(workspace, { before: to }, {})).differs).toBe(false);
  });

  test("have no marks where speculation tells them apart", () => {
    const { cells } = exported(twins("MTP · --a 0", "no spec · --a 1")).decoded;
    expect(cells.map(({ detail }) => detail)).toEqual(["MTP", "no spec"]);
  });
});
