// What to do with a launch once it is up: send one request, and repeat the measurement.
import { measuredSets } from "../../model/best-point.ts";
import type { CommandSet } from "../../model/command-set.ts";
import type { Replay } from "../../model/page.ts";
import { quoteLiteral, quoteWord } from "../../model/shell-quote.ts";
import { commandLines } from "../shell/command-text.ts";
import { comment, titled } from "../shell/comments.ts";
import { servedName } from "./wiring.ts";

export interface Trial {
  id: "check" | "replay";
  /** Comment lines. */
  about: string[];
  /** Shell lines that read the server's address from `$URL`. None where the command is not known. */
  lines: string[];
}

export function trialsOf(set: CommandSet, repoUrl: string, conc?: number): Trial[] {
  const concs = conc === undefined ? set.concs : [conc];
  return [
    { id: "check", about: comment("See that it works, with one request."), lines: requestLines(set) },
    {
      id: "replay",
      about: [...replayAbout(set, concs), ...expectedLines(set, concs)],
      lines: set.replay
        ? [...clientInstallLines(set, set.replay, repoUrl), ...replayLines(set, set.replay, concs[0] ?? 1)]
        : [],
    },
  ];
}

function requestLines(set: CommandSet): string[] {
  const body = { model: servedName(set), messages: [{ role: "user", content: "Say hello." }], max_tokens: 16 };
  return [
    `curl -fsS --max-time 120 "$URL/v1/chat/completions" -H 'Content-Type: application/json' \\`,
    `  -d ${quoteWord(JSON.stringify(body))}`,
  ];
}

function replayAbout({ replay, derived }: CommandSet, concs: number[]): string[] {
  if (!replay) {
    return comment(
      "The data holds no replay client for this point: it was synced by an older release, or upstream's client " +
        "could not be read at its commit. The run's job log shows the command.",
    );
  }
  return comment(
    [
      "Repeat the measurement with upstream's replay client, on a server that has just started.",
      "It needs git, and a python3 of 3.11 or later.",
      concs.length > 1 && `Set CONC for another of its concurrencies: ${concs.join(", ")}.`,
      derived && "The client's settings are those of the submitted launch.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** The client is upstream's own build of AIPerf, so it comes from upstream's commit, into an environment of its own. */
function clientInstallLines({ provenance }: CommandSet, { source }: Replay, repoUrl: string): string[] {
  const path = quoteLiteral(source);
  const install = source.endsWith(".txt")
    ? [`bin/pip install -r ${path}`]
    : [`git submodule update --init ${path}`, `bin/pip install ./${path}`];
  const steps = [
    `git fetch --depth 1 ${quoteLiteral(repoUrl)} ${quoteLiteral(provenance.commit)}`,
    "git checkout -q FETCH_HEAD && python3 -m venv .",
    ...install,
  ];
  return [
    `CLIENT=$PWD/${quoteLiteral(`replay-client-${provenance.commit.slice(0, 8)}`)}`,
    `[ -x "$CLIENT/bin/aiperf" ] || (git init -q "$CLIENT" && cd "$CLIENT" &&`,
    ...steps.map((step, index) => `  ${step}${index < steps.length - 1 ? " &&" : ")"}`),
  ];
}

function replayLines(set: CommandSet, { cmd, args, env }: Replay, conc: number): string[] {
  // Another router would refuse the fields that these flags add to each request.
  const kept = args.filter(([flag]) => !set.derived || set.router === "dynamo" || !flag.includes("dynamo"));
  const own = `"$CLIENT"/bin/${cmd} --url "$URL" --concurrency "\${CONC:-${conc}}"`;
  return commandLines({ cmd: own, args: [["--model", servedName(set)], ...kept], env });
}

function expectedLines(set: CommandSet, concs: number[]): string[] {
  const { syntheticAcceptance, derived } = set;
  const figures = measuredSets([set])
    .filter(({ conc }) => concs.includes(conc))
    .map(
      ({ conc, throughput, interactivity }) =>
        `At concurrency ${conc}: ${Math.round(throughput)} tok/s/GPU, at ${interactivity.toFixed(1)} tok/s/user (P90).`,
    );
  if (figures.length === 0) {
    return comment(
      `There is no figure to expect: ${derived ? "this launch was never run" : "the data holds no measurement of it"}.`,
    );
  }
  const caveat =
    `The benchmark forced an acceptance length of ${syntheticAcceptance}, and this launch does not. ` +
    "Your figures will differ as far as the real acceptance length does.";
  return [...titled("InferenceX measured:", figures), ...(syntheticAcceptance === undefined ? [] : comment(caveat))];
}
