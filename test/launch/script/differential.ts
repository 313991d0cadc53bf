// Generates scripts from grammar.txt, and compares what the tool reads in each with what real bash does.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { LaneError } from "../../../src/model/errors.ts";
import { flagOf, SERVE, workerOf } from "./support.ts";

/** What `probe` prints on each invented host, and its status. */
const HOSTS = [
  ["96", 0],
  ["2199023255552", 0],
  ["gfx950", 0],
  ["12.8.1", 0],
  ["a 3\nb 96", 0],
  ["", 1],
];
const REPORT = `IFS='|'; result="<\${out[*]}>"; unset IFS`;

function readGrammar() {
  const text = readFileSync(new URL("grammar.txt", import.meta.url), "utf8");
  const rules = text.split(/^= /m).slice(1);
  return new Map(
    rules.map((rule) => {
      const [head, ...lines] = rule.trim().split("\n");
      const [name, inline] = head.split(/: (.*)/);
      return [name, inline?.split(" ¦ ") ?? lines];
    }),
  );
}

export function generate(seed, count, statement = "@STATEMENT@") {
  const grammar = readGrammar();
  return fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: count }).map((numbers) => {
    const expand = (text) =>
      text.replace(/@([A-Z_]{2,})@/g, (_, name) => {
        const choices = grammar.get(name);
        return expand(choices[numbers.next().value % choices.length]);
      });
    return `mkdir box; cd box; out=()\n${expand(`@OPTIONS@⏎@START@⏎${statement}`).replaceAll("⏎", "\n")}\n${REPORT}`;
  });
}

/** For each host, the result and the exported V, or nothing where the script does not get that far. */
function inBash(script, folder) {
  const hosts = script.includes("probe") ? HOSTS : HOSTS.slice(0, 1);
  writeFileSync(join(folder, "script"), `${script}\nprintf '%s\\0' "$result" "$(printenv V || echo none)" >&9`);
  const runs = hosts.map(
    ([
      output,
      status,
    ]) => `probe() { [ "\${1-}" = --out ] && echo '${output}' > "$2"; echo '${output}'; return ${status}; }
      export -f probe; rm -rf box; bash script 9>&1 &> /dev/null; printf '\\1'`,
  );
  const env = { PATH: process.env.PATH, LC_ALL: "C" };
  const printed = execFileSync("bash", ["--norc", "-c", runs.join("\n")], {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
  });
  return printed.split("\x01").flatMap((run) => (run ? [run.split("\0").slice(0, 2)] : []));
}

/** A script that bash never finishes was never measured, so no reading of it counts as wrong. */
export async function compare(script, folder) {
  const expected = inBash(script, folder);
  if (expected.length === 0) return { verdict: "failsInBash" };
  const worker = await workerOf(`${script}\n${SERVE} --out "$result" &`).catch((error) =>
    error instanceof LaneError ? error : Promise.reject(error),
  );
  if (worker instanceof LaneError) return { verdict: "refused", reason: worker.message };
  const got = [flagOf(worker, "--out"), worker.env.V?.replace(/\n+$/, "") ?? "none"];
  const isLeftOut = worker.removed.some(({ name }) => name === "V");
  const wrong = expected.find(([result, variable]) => result !== got[0] || (variable !== got[1] && !isLeftOut));
  return wrong ? { verdict: "misread", script, expected: wrong, got } : { verdict: "equal" };
}
