import type { Engine } from "../launch/engine.ts";
import { routerIdOf } from "../launch/routers/index.ts";
import { uniqueBy } from "../model/collections.ts";
import type { Launch, RawLaunch } from "../model/launch.ts";
import type { Finding } from "../model/outcome.ts";
import type { ClusterFact } from "../model/pipeline/clusters.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { inScope } from "../model/pipeline/scope.ts";
import type { LaneConfig, RawPoint } from "../model/upstream.ts";
import { applyRules } from "./sanitize/apply-rules.ts";
import { judgeFor } from "./sanitize/judge.ts";
import { checkpointFindings } from "./sanitize/leaks.ts";
import { rulebookFor, scopeFactsOf } from "./sanitize/rulebook.ts";

interface Sanitized {
  launch: Launch;
  newSettings: { name: string; value: string }[];
  findings: Finding[];
  rulesUsed: string[];
}

/** A length injected at launch wins over a literal, and decode's literal over prefill's. */
function withoutAcceptance(launch: RawLaunch, engine: Engine): RawLaunch {
  const results = launch.processes.map((process) =>
    process.kind === "worker" ? engine.withoutAcceptance(process) : { worker: process },
  );
  const forcing = results.filter(({ length }) => length !== undefined);
  const literal = (forcing.find(({ worker }) => worker.role === "decode") ?? forcing[0])?.length;
  const length = launch.syntheticAcceptance ?? literal;
  const processes = results.map(({ worker }) => worker);
  if (length === undefined) return { ...launch, processes };
  const text =
    `The benchmark forced an acceptance length of ${length} for speculative decoding. ` +
    "This command verifies drafts for real, so its speed depends on your traffic.";
  const notes = [...launch.notes, { code: "synthetic-acceptance", text }];
  return { ...launch, processes, syntheticAcceptance: length, notes };
}

function withClusterFact(launch: RawLaunch, { env, setup }: ClusterFact): RawLaunch {
  const processes = launch.processes.map((process) =>
    process.kind === "worker" ? { ...process, env: { ...env, ...process.env } } : process,
  );
  const added = setup.filter(({ command }) => !launch.setup.some((step) => step.command === command));
  return { ...launch, processes, setup: [...launch.setup, ...added] };
}

/** Turns what ran on InferenceX's cluster into what a reader can run on theirs, and says what it took out. */
export function sanitize(point: RawPoint, lane: LaneConfig, engine: Engine, pipeline: Pipeline): Sanitized {
  const scope = scopeFactsOf(lane, engine.id, point.source.kind);
  const facts = pipeline.clusters.facts.filter((fact) => inScope(fact.when, scope));
  const judge = judgeFor(rulebookFor(pipeline.settings, scope));
  const { launch, tally } = applyRules(facts.reduce(withClusterFact, withoutAcceptance(point.launch, engine)), judge);
  return {
    launch: {
      ...launch,
      router: routerIdOf(launch.processes, engine.id),
      kv: engine.kvTier(launch),
      notes: uniqueBy(launch.notes, ({ text }) => text),
    },
    newSettings: [...tally.unknown]
      .filter(([name]) => !facts.some(({ env }) => Object.hasOwn(env, name)))
      .map(([name, value]) => ({ name, value })),
    findings: [...tally.findings, ...checkpointFindings(lane.checkpoint)].map((finding) => ({
      ...finding,
      lane: lane.key,
    })),
    rulesUsed: [...tally.used, ...facts].map(({ id }) => id),
  };
}
