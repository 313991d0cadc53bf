// An invented upstream with its dashboard and GitHub, for syncs that ask the services.
import { fakeDashboard } from "../support/fake-dashboard.ts";
import { aJob, fakeGitHub } from "../support/fake-github.ts";
import { upstreamWith } from "../support/upstream.ts";

export const [A, B] = ["heron-b300", "heron-b200"];
export const tuned = (size, concs) => ({ args: { "page-size": size }, concs });
const curveOf = (hardware) => ({ hardware, image: "lmsysorg/sglang:v0.5.22" });
export const published = (id, hardware, commit, merge, concs = [4, 8]) => ({
  ...{ id, date: "2026-11-02", commit, merge },
  curve: curveOf(hardware),
  points: concs.map((conc) => ({ conc })),
});

/** Two measured lanes, and pull request 7, which changes the first. */
export async function scene() {
  const upstream = upstreamWith({ [A]: tuned(16), [B]: {} });
  const { first } = upstream;
  const head = upstream.pull(7, { [A]: tuned(32), [B]: {} });
  const dashboard = await fakeDashboard({
    runs: [
      published(100, "b300", first, { head: first, pr: 1 }),
      published(200, "b200", first, { head: first, pr: 2 }),
    ],
  });
  const github = await fakeGitHub({ pulls: [{ number: 7, head }] });
  const sync = (options) => upstream.sync({ gitOnly: false, dashboardUrl: dashboard.url, env: github.env, ...options });
  const use = (run = {}) => {
    github.pulls[0].comments = ["/use 77"];
    github.runs = [{ id: 77, commit: head, jobs: [aJob({ conc: 4 }), aJob({ conc: 8 })], ...run }];
  };
  const statuses = () => upstream.sets({ lane: A }).map(({ status }) => status);
  return { ...upstream, head, dashboard, github, sync, use, statuses };
}
