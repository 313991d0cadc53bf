import { UsageError } from "../model/errors.ts";
import type { Connections } from "../model/sync.ts";
import { recordedFetch } from "./replies.ts";
import { buildExampleRepository } from "./repository.ts";

/** The invented upstream and its recorded services. */
export function exampleConnections({ repo, dashboardUrl }: Connections, isBaseline = false): Connections {
  if (repo || dashboardUrl)
    throw new UsageError("--example brings its own upstream: leave out --repo and --dashboard-url.");
  const { folder, commits } = buildExampleRepository();
  return { repo: folder, fetch: recordedFetch(commits, isBaseline), env: { GITHUB_TOKEN: "invented" } };
}

/** The sync that the example starts from: two weeks earlier, with two overlays that it remembers. */
export function exampleBaseline(): Connections & { ref: string; overlays: number[] } {
  return { ...exampleConnections({}, true), ref: "baseline", overlays: [4590, 4668] };
}
