import fc from "fast-check";
import { expect, it } from "vitest";
import { diffOutputs } from "../../src/report/diff.ts";
import { diffText } from "../../src/report/diff-text.ts";
import { reportMarkdown } from "../../src/report/markdown.ts";
import { aLane, aLaunch, anOutput, aPoint, aProvenance, aWorker, COMMIT } from "../support/builders.ts";
import { outputOf, pointWith, reportOf, reportOfPoints } from "./reports.ts";

const NAMES = ["--alpha", "--beta", "--gamma", "DELTA", "EPSILON"];
const SHAPES = ["Agg TP4", "Agg TP8", "Agg DEP8", "Disagg 1P1D", "Disagg 2P1D"];

/** Each side draws a setting from a few values of its own, so that the sides often share none. */
const arbitraryPoints = fc
  .array(fc.subarray([undefined, "1", "2", "x"], { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 })
  .chain((pools) => {
    const values = fc.tuple(...pools.map((pool) => fc.constantFrom(...pool)));
    const point = fc.record({ shape: fc.constantFrom(...SHAPES), conc: fc.constantFrom(1, 2, 4, 8, 16), values });
    return fc.uniqueArray(point, { minLength: 1, maxLength: 5, selector: ({ shape, conc }) => `${shape}${conc}` });
  });

const rolesOf = ({ shape }) => (shape.startsWith("Agg") ? ["agg"] : ["prefill", "decode"]);

function toPoint(drawn) {
  const { shape, conc, values } = drawn;
  const set = NAMES.map((name, at) => [name, values[at]]).filter(([, value]) => value);
  const [args, env] = [true, false].map((isFlag) => set.filter(([name]) => name.startsWith("--") === isFlag));
  const processes = rolesOf(drawn).map((role) => aWorker({ role, args, env: Object.fromEntries(env) }));
  const names = { deployment: shape, deploymentId: shape, image: `engine:${values[5]}` };
  return aPoint({ ...names, concs: [conc], launch: aLaunch({ processes }) });
}

it("names each setting that differs between every old and every new point of a lane", () => {
  let named = 0;
  const property = fc.property(arbitraryPoints, arbitraryPoints, (before, after) => {
    const report = reportOfPoints(before.map(toPoint), after.map(toPoint));
    const forms = [JSON.stringify(report.diff), reportMarkdown(report), diffText(report.diff)];
    for (const role of ["agg", "decode"]) {
      const [old, now] = [before, after].map((points) => points.filter((point) => rolesOf(point).includes(role)));
      if (old.length === 0 || now.length === 0) continue;
      for (const [at, name] of [...NAMES, "engine:"].entries()) {
        if (old.some((a) => now.some((b) => a.values[at] === b.values[at]))) continue;
        named++;
        for (const form of forms) expect(form).toContain(name);
      }
    }
  });
  fc.assert(property, { seed: 12, numRuns: 200 });
  expect(named).toBeGreaterThan(300);
});

const textOf = (before, after) => diffText(reportOfPoints(before, after).diff);

it("compares a moved point with the nearest old one, and says which", () => {
  const text = textOf(
    [pointWith(8, [["--a", "x"]]), pointWith(48, [["--a", "y"]])],
    [pointWith(64, [["--a", "z"]], { image: "new" })],
  );
  expect(text).toContain("Agg TP4 moves from 8, 48 to 64");
  expect(text).toContain("New: Agg TP4 at 64, compared below with the old 48");
  expect(text).toContain("--a: y → z");
  expect(text).toContain(": new image; Agg TP4 moves to 64; `--a` changes.");
});

it("describes a new point by its nearest sibling", () => {
  const kept = [pointWith(8, [["--n", "16"]]), pointWith(128, [["--n", "256"], ["--old"]])];
  const added = pointWith(
    160,
    [
      ["--n", "320"],
      ["--interval", "8"],
    ],
    { status: "in-progress" },
  );
  expect(textOf(kept, [...kept, added])).toContain(
    "Agg TP4 at 160, as at 128, with `--n` at 2× concurrency, `--interval 8`, without `--old`, but in-progress",
  );
});

it("tells a plain move once, and new points that differ alike together", () => {
  expect(textOf([pointWith(8, [])], [pointWith(16, [])]).match(/^ {2}.*Agg TP4.*/gm)).toEqual([
    "  Agg TP4 moves from 8 to 16",
  ]);
  const kept = pointWith(1, [["--n", "2"]]);
  const flags = [..."abcdefg"].map((letter) => [`--${letter}`]);
  const added = [8, 16].map((conc) => pointWith(conc, [["--n", `${2 * conc}`], ...flags], { status: "in-progress" }));
  const text = textOf([kept], [kept, ...added]);
  expect(text).toContain("Agg TP4 at 8, 16, as at 1, with 8 differences, but in-progress");
  expect(text.match(/--n: .*/g)).toEqual(["--n: 2 → 2× concurrency (Agg TP4 at 8, 16)"]);
});

it("does not let a lone concurrency read as a count", () => {
  expect(textOf([pointWith([1, 4], [])], [pointWith([2, 4], [])])).toContain(
    "gains concurrency 2 and loses concurrency 1",
  );
});

const withLaunch = (launch) => aPoint({ launch: aLaunch(launch) });
const withStep = (step) => withLaunch({ setup: [{ command: "patch x", reason: "a fix", ...step }] });
const withReplay = (...args) =>
  aPoint({ replay: { cmd: "aiperf", args: [["--pad", "x".repeat(200)], ...args], env: {}, source: "s" } });
const withInstall = (first, last) => withLaunch({ install: [first, "y".repeat(200), last] });

it.each([
  ["a step that is no longer run", withStep({}), withStep({ recordOnly: true }), "(not to be run)"],
  ["a step's reason", withStep({}), withStep({ reason: "another fix" }), "`a fix` | `another fix`"],
  ["a step's condition", withStep({}), withStep({ condition: "uname" }), "(depends on uname)"],
  ["the end of a long install", withInstall("a", "b"), withInstall("c", "curl x"), "`curl x`"],
  ["each flag of the replay client", withReplay(["--seed", "1"]), withReplay(["--seed", "2"]), "`--seed` | `1` | `2`"],
  ["a job of the same run", aPoint(), aPoint({ provenance: aProvenance({ job: "77" }) }), "| job | — | `77`"],
  [
    "a commit with the same start",
    aPoint(),
    aPoint({ provenance: aProvenance({ commit: `${COMMIT.slice(0, -3)}abc` }) }),
    "abc`",
  ],
])("shows %s in the Markdown", (_, before, after, text) => {
  expect(reportMarkdown(reportOfPoints([before], [after]))).toContain(text);
});

it("leaves a new run's job out of the Markdown alone", () => {
  const report = reportOfPoints([aPoint()], [aPoint({ provenance: aProvenance({ run: "6666", job: "77" }) })]);
  expect(reportMarkdown(report)).not.toContain("| job |");
  expect(diffText(report.diff)).toContain("job: added as 77");
});

it("does not pair unlike shapes that share a concurrency", () => {
  const { lanes, commandSets } = reportOfPoints(
    [pointWith(4, [])],
    [pointWith(4, [["--dp"]], { deployment: "Agg DEP4" })],
  ).diff;
  expect(commandSets.submitted).toMatchObject({ changed: 0, added: 1, removed: 1 });
  expect(lanes[0]).toMatchObject({ changes: [], newPoints: [{ relation: "former", changes: [{ name: "--dp" }] }] });
});

it.each([
  [(conc) => conc, (conc) => 2 * conc, "--n: 1× concurrency → 2× concurrency (all points)"],
  [() => 7, (conc) => conc + 1, "--n: 7 → 3, 5, 9 (Agg TP4 at 2, 4, 8)"],
])("states a value that follows concurrency once (%#)", (old, now, line) => {
  const points = (valueAt) => [2, 4, 8].map((conc) => pointWith(conc, [["--n", `${valueAt(conc)}`]]));
  expect(textOf(points(old), points(now)).match(/--n: .*/g)).toEqual([line]);
});

it("names the kept points where they are few", () => {
  expect(textOf([pointWith([1, 2], [])], [pointWith([1, 2, 4], [["--a"]])])).toContain("--a: added (Agg TP4 at 1, 2)");
});

it("compares the run and the figures although the commands changed too", () => {
  const measured = (tput) => ({ measurements: [{ conc: 4, rowId: "1", metrics: { tput } }] });
  const report = reportOfPoints(
    [pointWith(4, [], measured(1))],
    [pointWith(4, [["--a"]], { provenance: aProvenance({ run: "6666" }), ...measured(2) })],
  );
  expect(diffText(report.diff)).toMatch(/run: 9001 → 6666.*metric tput: 1 → 2/s);
  expect(reportMarkdown(report)).toMatch(/\| run \|.*runs\/9001.*runs\/6666/);
});

it("never folds a change in a lane's or an image's status", () => {
  const images = (status) => [{ image: aPoint().image, status, commits: {} }];
  const before = anOutput({ images: images("ok") });
  const after = { ...outputOf([aLane({ points: [aPoint({ status: "verified-pr" })] })]), images: images("pruned") };
  const unfolded = reportMarkdown(reportOf({ before, after })).replace(/<details>.*?<\/details>/gs, "");
  expect(unfolded).toMatch(/\| image status .*`ok` \| `pruned`.*\n\| status \| `verified` \| `verified-pr`/);
  expect(diffOutputs(before, anOutput({ images: images("pruned") })).lanes).toHaveLength(1);
});
