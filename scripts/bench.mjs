// Measures the scheduled job's path against the time that PyYAML needs merely to load its inputs. See docs/performance.md.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openGenerated } from "./bench/generated.mjs";
import { median, newPlace, run } from "./bench/measure.mjs";
import { pyyamlTimer } from "./bench/pyyaml.mjs";
import { discoveringSync, stageOpener } from "./bench/stage.mjs";

const START = "2026-08-22T00:00:00Z";
const SIX_HOURS_ON = "2026-08-22T06:00:00Z";
const RULE_EDIT = "rules:\n  - { id: bench, action: remove, reason: an invented rule, match: --page-size }\n";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "5" }, quick: { type: "boolean" } },
});
const runs = Number(values.runs);
const openStage = await stageOpener(runs >= 1 ? positionals : [], "npm run bench -- STAGE CLONE [--runs 5] [--quick]");
const timePyyaml = pyyamlTimer(positionals[1] ?? process.env.INFERENCEX_GIT);

async function onStage(opening, work) {
  const stage = await opening;
  const place = newPlace();
  return work(
    stage,
    (...args) => run(place, args.length > 0 ? args : discoveringSync(stage), stage.env),
    place,
  ).finally(stage.close);
}

/** The cases take turns, so that a slow minute of the machine falls on all of them. */
async function round() {
  const cases = await onStage(openStage({ at: START }), async (stage, command, { workspace }) => {
    const status = () => command("status", "--repo", stage.repo);
    const measured = { "`sync --discover`, empty cache": await command(), "nothing changed": await command() };
    measured["`status`, the first time"] = await status();
    measured["`status`, a second time"] = await status();
    stage.moveTo({ at: SIX_HOURS_ON });
    measured["the clock six hours on"] = await command();
    mkdirSync(join(workspace, "pipeline"));
    writeFileSync(join(workspace, "pipeline/settings.yaml"), RULE_EDIT);
    measured["a rule edit, with `--keep-pin`"] = await command(...discoveringSync(stage), "--keep-pin");
    return measured;
  });
  cases["170 generated recipe lanes, empty cache"] = await onStage(
    openGenerated({ lanes: 170, pulls: 0 }),
    (_, command) => command(),
  );
  return { pyyaml: timePyyaml(), cases };
}

const rounds = [];
for (let number = 1; number <= runs; number++) {
  console.error(`Round ${number} of ${runs}`);
  rounds.push(await round());
}

const P = median(rounds.map(({ pyyaml }) => pyyaml));
const print = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const heading = (...cells) => console.log(`\n| ${cells.join(" | ")} |\n|${"---|".repeat(cells.length)}`);

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; medians of ${runs}; P = ${P.toFixed(2)} s`,
);
heading("Case", "Time", "Ratio", "Peak memory");
for (const name of Object.keys(rounds[0].cases)) {
  const measured = rounds.map(({ cases }) => cases[name]);
  const seconds = median(measured.map((each) => each.seconds));
  print(
    name,
    `${seconds.toFixed(1)} s`,
    `${(seconds / P).toFixed(2)} P`,
    `${Math.max(...measured.map((each) => each.megabytes))} MB`,
  );
}

if (!values.quick) {
  const cell = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes} MB`;
  heading("Lanes", "Pull requests", "Empty cache", "Nothing changed");
  for (const size of [1, 10].map((times) => ({ lanes: 170 * times, pulls: 30 * times }))) {
    await onStage(openGenerated(size), async (_, command) =>
      print(size.lanes, size.pulls, cell(await command()), cell(await command())),
    );
  }
  heading("At 100 ms", "Time", "Git round trips", "GitHub requests", "Dashboard requests");
  await onStage(openStage({ at: START, latency: 100 }), async ({ requests }, command) => {
    for (const name of ["empty cache", "nothing changed"]) {
      Object.assign(requests, { git: 0, github: 0, dashboard: 0 });
      print(name, `${(await command()).seconds.toFixed(1)} s`, requests.git, requests.github, requests.dashboard);
    }
  });
}
