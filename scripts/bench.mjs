// Measures sync against the time that PyYAML needs merely to load its inputs. See docs/performance.md.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { COMMIT, git, pinnedClone, pyyamlSeconds, tenfoldClone } from "./bench/inputs.mjs";
import { copyOf, median, newPlace, run, timed } from "./bench/measure.mjs";
import { networkSync } from "./bench/network.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "5" }, quick: { type: "boolean" } },
});
const [source = process.env.INFERENCEX_GIT] = positionals;
const runs = Number(values.runs);
if (!source || !(runs >= 1)) {
  console.error(`Usage: npm run bench -- CLONE [--runs 5] [--quick]
CLONE is a mirror of InferenceX that holds ${COMMIT.slice(0, 8)} and the pull-request refs.`);
  process.exit(2);
}

const clone = pinnedClone(source);
const sync = ["sync", "--git-only", "--repo", clone];
const show = ["show", "--lane", "dsv4-fp4-gb300-dynamo-sglang-agentic-disagg", "--conc", "256"];

// The cases take turns, so that a slow minute of the machine falls on all of them.
const rounds = [];
let place;
for (let round = 1; round <= runs; round++) {
  console.error(`Round ${round} of ${runs}`);
  place = newPlace();
  rounds.push({
    pyyaml: { seconds: pyyamlSeconds(clone) },
    cold: await run(place, sync),
    warm: await run(place, sync),
    overlay: await run(copyOf(place), [...sync, "--overlay", "2644"]),
    node: await timed(["-e", "0"]),
    help: await run(place, ["--help"]),
    show: await run(place, show),
  });
}

const medianOf = (name, field = "seconds") => median(rounds.map((round) => round[name][field]));
const P = medianOf("pyyaml");
const peak = Math.max(
  ...rounds.flatMap(({ cold, warm, overlay }) => [cold, warm, overlay].map((each) => each.megabytes)),
);
const verdict = (value, must, aim) => (value <= aim ? "aim met" : value <= must ? "met" : "MISSED");
const print = (...cells) => console.log(`| ${cells.join(" | ")} |`);

console.log(
  `Node ${process.version}, ${git(clone, "--version")}, ${cpus().length} × ${cpus()[0].model}; medians of ${runs}.`,
);
console.log(`P = ${P.toFixed(2)} s\n`);
print("`sync --git-only`", "Measured", "Ratio", "Must reach", "Aim", "Verdict");
print(...Array(6).fill("---"));
for (const [name, title, must, aim] of [
  ["cold", "empty cache", 4, 1],
  ["warm", "warm cache, nothing changed", 0.3, 0.1],
  ["overlay", "warm, with `--overlay 2644` new", 0.6, 0.25],
]) {
  const ratio = medianOf(name) / P;
  print(
    title,
    `${medianOf(name).toFixed(2)} s`,
    `${ratio.toFixed(2)} P`,
    `${must} P`,
    `${aim} P`,
    verdict(ratio, must, aim),
  );
}
print("peak memory", `${peak} MB`, "", "600 MB", "300 MB", verdict(peak, 600, 300));

const startUp = (name) =>
  `${Math.round(medianOf(name) * 1000)} ms (${(medianOf(name) / medianOf("node")).toFixed(1)} ×)`;
console.log(
  `\nStart-up: Node alone ${startUp("node")}, --help ${startUp("help")}, show of one launch ${startUp("show")}.`,
);

if (!values.quick) {
  console.error("Ten times the lanes");
  const [large, big] = [newPlace(), ["sync", "--git-only", "--repo", tenfoldClone(clone)]];
  for (const name of ["cold", "warm"]) {
    const { seconds, megabytes } = await run(large, big);
    const growth = (value, field) => `${(value / medianOf(name, field)).toFixed(1)} ×`;
    console.log(
      `Ten times the lanes, ${name}: ${seconds.toFixed(1)} s (${growth(seconds, "seconds")}), ${megabytes} MB (${growth(megabytes, "megabytes")}).`,
    );
  }
  console.error("Twelve overlays over the loopback network");
  for (const line of await networkSync(clone, place)) console.log(line);
}
