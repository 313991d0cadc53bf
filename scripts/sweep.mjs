// Runs the built command over InferenceX's history and open pull requests, and prints what it could not render.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError } from "commander";

const WEEK_MS = 7 * 24 * 3600 * 1000;
const SYNC_TIMEOUT_MS = 15 * 60 * 1000;
const INTERNAL_ERROR = /internal error[^"\n]*/g;

function day(text) {
  const time = Date.parse(`${text}T23:59:59Z`);
  if (Number.isNaN(time)) throw new InvalidArgumentError("Write it as 2026-05-02.");
  return text;
}

function wholeNumber(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

function git({ clone }, ...args) {
  return execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
}

/** Main's last commit on every seventh day. A week without a commit is left out. */
function weeklyCommits(sweep) {
  const weeks = [];
  for (let time = Date.parse(sweep.from); time <= Date.parse(sweep.to); time += WEEK_MS) {
    const date = new Date(time).toISOString().slice(0, 10);
    const commit = git(sweep, "rev-list", "-1", "--first-parent", `--before=${date}T23:59:59Z`, sweep.tip);
    if (commit && commit !== weeks.at(-1)?.commit) weeks.push({ date, commit });
  }
  return weeks;
}

function pullsWithMergeRef(sweep) {
  return git(sweep, "for-each-ref", "--format=%(refname)", "refs/pull/*/merge")
    .split("\n")
    .map((ref) => Number(ref.split("/")[2]))
    .filter((pr) => pr > sweep.above)
    .sort((a, b) => a - b);
}

/** One sync in a workspace of its own, which starts empty or as a copy of another. */
function sync(sweep, name, args, copyOf) {
  console.error(name);
  const workspace = join(sweep.folder, name);
  rmSync(workspace, { recursive: true, force: true });
  mkdirSync(workspace);
  if (copyOf) cpSync(join(sweep.folder, copyOf), workspace, { recursive: true });
  const reportFile = join(workspace, "output/report.json");
  const { status, signal, stderr } = spawnSync(
    process.execPath,
    [sweep.cli, "sync", "--git-only", "--repo", sweep.clone, ...args],
    {
      cwd: workspace,
      env: { ...process.env, XDG_CACHE_HOME: join(sweep.folder, "cache") },
      encoding: "utf8",
      timeout: SYNC_TIMEOUT_MS,
    },
  );
  // Node itself exits with 1 when it cannot load the command.
  if (signal || status > 1 || !existsSync(reportFile)) {
    return { name, crashes: [`${signal ?? `exit ${status}`}: ${stderr.trim()}`], rendered: [], skipped: [] };
  }
  const text = readFileSync(reportFile, "utf8");
  const { skipped, held, overlays } = JSON.parse(text);
  const { pages } = JSON.parse(readFileSync(join(workspace, "output/v1/index.json"), "utf8"));
  return {
    name,
    crashes: [...new Set(text.match(INTERNAL_ERROR))],
    rendered: pages.flatMap(({ lanes }) => lanes).filter((key) => !held.some(({ lane }) => lane === key)),
    skipped: [...skipped, ...held],
    overlay: overlays[0],
  };
}

function onlyLanes(run, keys) {
  return {
    ...run,
    rendered: run.rendered.filter((key) => keys.includes(key)),
    skipped: run.skipped.filter(({ lane }) => keys.includes(lane)),
  };
}

/** A stale pull request is overlaid again on its merge base, so that its lanes are rendered too. */
function overlay(sweep, pr) {
  const run = sync(sweep, `pr-${pr}`, ["--keep-pin", "--overlay", String(pr)], "tip");
  if (!run.overlay) return run;
  const { head, added, changed, stale } = run.overlay;
  const keys = [...added, ...changed, ...stale];
  if (stale.length === 0) return onlyLanes(run, keys);
  const base = git(sweep, "merge-base", sweep.tip, head);
  const lanes = keys.flatMap((key) => ["--lane", key]);
  const again = sync(sweep, `pr-${pr}-at-base`, ["--ref", base, "--overlay", String(pr), ...lanes]);
  return { ...onlyLanes(again, keys), overlay: run.overlay, crashes: [...run.crashes, ...again.crashes] };
}

function verdictOf({ overlay }) {
  if (!overlay || overlay.unread) return "not read";
  if (!overlay.applied) return "refused as stale";
  const takesLanes = [overlay.added, overlay.changed, overlay.retired].flat().length > 0;
  return takesLanes ? "applied" : "applied, and changes no lane";
}

/** A reason without the paths and numbers that differ from lane to lane. */
function kindOf(reason) {
  return reason.replace(/[^\s(]*(?:\/|\.(?:sh|ya?ml)\b)[^\s,)]*/g, "FILE").replace(/\b\d+(?:, \d+)*\b/g, "N");
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

function table(header, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => String(cell).replace(/\s+/g, " ").replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "None." : [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function laneCounts(runs) {
  return [runs.flatMap(({ rendered }) => rendered).length, runs.flatMap(({ skipped }) => skipped).length];
}

function summary(weeks, pulls, crashes) {
  const weekRows = weeks.map((run) => [run.name, run.commit.slice(0, 8), ...laneCounts([run])]);
  const pullRows = grouped(pulls, verdictOf).map(([verdict, runs]) => [verdict, runs.length, ...laneCounts(runs)]);
  const skips = [...weeks, ...pulls].flatMap(({ name, skipped }) => skipped.map((skip) => ({ ...skip, name })));
  const skipRows = grouped(skips, ({ reason }) => kindOf(reason)).map(([kind, same]) => [
    same.length,
    new Set(same.map(({ lane }) => lane)).size,
    kind,
    `${same[0].lane} in ${same[0].name}`,
  ]);
  return [
    "## Main",
    table(["Week", "Commit", "Lanes rendered", "Skipped"], [...weekRows, ["all", "", ...laneCounts(weeks)]]),
    "## Pull requests",
    table(["Overlay", "Pull requests", "Their lanes rendered", "Skipped"], pullRows),
    "## Skipped lanes",
    table(["Skips", "Lanes", "Reason", "First seen"], skipRows),
    "## Crashes",
    table(["Sync", "Message"], crashes),
  ].join("\n\n");
}

function runSweep(sweep) {
  const tip = sync(sweep, "tip", ["--ref", sweep.tip]);
  const pulls = pullsWithMergeRef(sweep).map((pr) => overlay(sweep, pr));
  const weeks = weeklyCommits(sweep).map(({ date, commit }) => ({ commit, ...sync(sweep, date, ["--ref", commit]) }));
  const crashes = [...weeks, tip, ...pulls].flatMap(({ name, crashes }) => crashes.map((crash) => [name, crash]));
  console.log(summary(weeks, pulls, crashes));
  return crashes.length === 0 ? 0 : 1;
}

function tipOf(clone, branch, program) {
  try {
    return git({ clone }, "rev-parse", "--verify", "--end-of-options", `${branch}^{commit}`);
  } catch {
    program.error(`error: ${clone} is not a git clone with a branch ${branch}. Clone InferenceX with --mirror.`);
  }
}

function main(clonePath, options, program) {
  const [clone, cli] = [resolve(clonePath), resolve(options.cli)];
  if (!existsSync(cli)) program.error(`error: ${cli} does not exist. Run \`npm run build\`.`);
  if (options.from > options.to) program.error("error: --from is after --to.");
  const tip = tipOf(clone, options.branch, program);
  const parent = resolve(options.keep ?? tmpdir());
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "sweep-"));
  try {
    process.exitCode = runSweep({ ...options, clone, cli, tip, folder });
  } finally {
    if (options.keep) console.error(`The workspaces are in ${folder}`);
    else rmSync(folder, { recursive: true, force: true });
  }
}

new Command("npm run sweep --")
  .description("sync one commit of main per week, and overlay each pull request that has a merge ref")
  .argument("<clone>", "a clone of InferenceX with its refs/pull/*")
  .option("--from <date>", "the first week's day", day, "2026-05-02")
  .option("--to <date>", "the last day", day, "2026-08-31")
  .option("--above <pr>", "overlay only pull requests above this number", wholeNumber, 2500)
  .option("--branch <name>", "the branch to sweep", "main")
  .option("--keep <dir>", "leave the workspaces in a new folder there")
  .option("--cli <file>", "the built command", fileURLToPath(new URL("../dist/cli.js", import.meta.url)))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(main)
  .parse();
