// An invented upstream and dashboard, wired to attribution.
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { createLaneReader } from "../../../src/lanes/reader.ts";
import { createDashboard } from "../../../src/sources/dashboard.ts";
import { createHttp } from "../../../src/sources/http.ts";
import { openRepository } from "../../../src/sources/repository.ts";
import { attribute } from "../../../src/sync/attribute.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { fakeDashboard } from "../../support/fake-dashboard.ts";
import { gitRepo } from "../../support/git-repo.ts";

const pipeline = loadPipeline();

export const GONE = "d".repeat(40);

export function row(concs, fields = {}) {
  return { tp: 4, "conc-list": concs, ...fields };
}

export function key(rows, fields = {}) {
  const scenarios = { "agentic-coding": [{ "search-space": rows }] };
  const base = { image: "acme/engine:1", model: "acme/Heron", "model-prefix": "heron", precision: "fp4" };
  return { ...base, framework: "sglang", runner: "cluster:b300-nv", ...fields, scenarios };
}

export function points(...concs) {
  return concs.map((conc) => ({ conc }));
}

/** `concs@run` for each pin of each measured lane. */
export function summary({ measured }) {
  const describe = (pin) => `${pin.concs.join()}@${pin.origin.run}`;
  return Object.fromEntries([...measured].map(([name, pins]) => [name, pins.map(describe)]));
}

export async function aWorld() {
  const repo = gitRepo();
  const dashboard = await fakeDashboard();
  const github = { run: async () => undefined, expandCommit: async () => undefined };
  const master = (keys) => ({ "configs/nvidia-master.yaml": stringify(keys, { aliasDuplicateObjects: false }) });
  let tip = repo.commit(master({ other: key([row([1])], { "model-prefix": "other" }) }));
  let count = 0;

  /** Merges a pull request that sets the master config to `keys`, and publishes its run. Runs count from 1. */
  function merge(keys, measured, { names = Object.keys(keys), files = {}, atMerge = keys, ...run } = {}) {
    const [id, base] = [++count, tip];
    const commit = repo.pull(100 + id, { ...master(keys), ...files }, { parent: base });
    tip = repo.commit({ ...master(atMerge), ...files });
    const entry = { base, head: tip, pr: 100 + id, keys: names };
    dashboard.runs.push({ id, date: `2026-11-${10 + id}`, commit, merge: entry, points: measured, ...run });
    return dashboard.runs.at(-1);
  }

  async function sync({ keys, pin = tip, after, superseded = "keep" } = {}) {
    const repository = await openRepository(repo.dir, { branch: "main" });
    onTestFinished(() => repository.close());
    const reader = createLaneReader(repository, pipeline);
    const attribution = await attribute({
      keys: keys ?? (await reader.masterAt(pin)).keys,
      pin,
      reader,
      repository,
      dashboard: createDashboard(createHttp({ sleep: async () => {} }), dashboard.url),
      github,
      pipeline: { ...pipeline, upstream: { ...pipeline.upstream, superseded } },
      previous: [...(after?.measured ?? [])].map(([name, pins]) => ({ key: name, use: "shown", points: pins })),
    });
    const lanes = [...attribution.lanes];
    const failures = (kind) => lanes.filter(([, result]) => result.kind === kind);
    return {
      ...attribution,
      measured: new Map(lanes.filter(([, { ok }]) => ok).map(([name, { value }]) => [name, value])),
      unmeasured: failures("unmeasured").map(([lane, { kind, reason }]) => ({ lane, kind, reason })),
      failed: new Map(failures("unavailable").map(([name, { reason }]) => [name, reason])),
    };
  }

  return { repo, dashboard, github, merge, sync };
}
