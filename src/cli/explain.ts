import { type ExplainedSet, explainSet, narrowedTo, type Subject } from "../explain/explain.ts";
import { subjectsOfPull } from "../explain/pull.ts";
import { signOffMarkdown } from "../explain/sign-off.ts";
import { explanationText } from "../explain/text.ts";
import { openContext } from "../job/context.ts";
import { type Upstream, withPin } from "../lanes/pin.ts";
import { UnreachableError, UsageError } from "../model/errors.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { upstreamPull } from "../model/pull-number.ts";
import { attempt } from "../model/result.ts";
import type { Workspace } from "../model/workspace.ts";
import { readPrevious } from "../sync/previous.ts";
import { clearProgress, showProgress } from "./progress.ts";
import { type Filters, matchingPoints, noMatch } from "./show/select.ts";
import { readLanes } from "./show/show.ts";

interface Flags extends Filters {
  flag?: string;
  overlay?: string;
  markdown?: boolean;
  json?: boolean;
  repo?: string;
  ref?: string;
}

/** What `explain` prints. */
export async function explain(workspace: Workspace, flags: Flags): Promise<string> {
  const { pipeline, repo } = await openContext(workspace, flags);
  const { flag } = flags;
  const overlay = flags.overlay === undefined ? undefined : upstreamPull(flags.overlay, pipeline.upstream.repository);
  const ofLane = overlay === undefined ? await subjectsOfLane(workspace, flags) : [];
  const all = await withPin({ repo, ref: flags.ref, progress: showProgress }, pipeline, async (upstream) => {
    const subjects = overlay === undefined ? ofLane : await subjectsOfOverlay(upstream, workspace, overlay, flags);
    const traced = await attempt(() => Promise.all(subjects.map((subject) => explainSet(upstream, pipeline, subject))));
    if (traced.ok) return traced.value;
    throw new UnreachableError(
      `The point's source cannot be read: ${traced.reason}. Give --repo a clone that holds it.`,
    );
  });
  clearProgress();
  const explained = flag === undefined ? all : narrowedTo(all, flag);
  if (explained.length === 0)
    throw new UsageError(`No process there has or had ${flag}. Leave out --flag to see every setting.`);

  const repoUrl = repoUrlOf(pipeline.upstream);
  if (flags.json) return explained.map(jsonLine).join("");
  if (flags.markdown) return signOffMarkdown(explained, repoUrl, overlay);
  return explained.map((each) => explanationText(each, repoUrl)).join("\n");
}

async function subjectsOfLane(workspace: Workspace, flags: Flags): Promise<Subject[]> {
  if (flags.lane === undefined)
    throw new UsageError("Give --lane KEY with --conc N, or --overlay N. `agentx-mirror show` lists the lanes.");
  const output = await readLanes(workspace, flags.lane);
  const matches = matchingPoints(output, flags);
  if (matches.length === 0) throw noMatch(output, flags);
  return matches.flatMap(({ point: { launch }, sets }) =>
    sets
      .filter(({ router, kv }) => router === (flags.router ?? launch.router) && kv === (flags.kv ?? launch.kv))
      .map((set) => ({ set, submitted: launch })),
  );
}

async function subjectsOfOverlay(
  upstream: Upstream,
  workspace: Workspace,
  pr: number,
  { lane, conc }: Flags,
): Promise<Subject[]> {
  const { output, snapshot } = readPrevious(workspace);
  const head = snapshot?.overlays.find((each) => each.pr === pr)?.head;
  const subjects = (await subjectsOfPull(upstream, pr, output && { output, head })).filter(
    ({ set }) => (lane ?? set.lane) === set.lane && (conc === undefined || set.concs.includes(conc)),
  );
  if (subjects.length === 0)
    throw new UsageError(`Pull request ${pr} has no such point. Leave out --lane and --conc to see all.`);
  return subjects;
}

function jsonLine({
  set: { lane, deployment, concs, router, kv, status, provenance },
  processes,
}: ExplainedSet): string {
  return `${JSON.stringify({ lane, deployment, concs, router, kv, status, provenance, processes })}\n`;
}
