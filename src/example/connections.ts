import { UsageError } from "../model/errors.ts";
import type { Connections } from "../sources/services.ts";
import { recordedFetch } from "./replies.ts";
import { buildExampleRepository } from "./repository.ts";

/** The invented upstream and its recorded services. */
export function exampleConnections({ repo, dashboardUrl }: Connections): Connections {
  if (repo || dashboardUrl)
    throw new UsageError("--example brings its own upstream: leave out --repo and --dashboard-url.");
  const { folder, commits } = buildExampleRepository();
  return { repo: folder, fetch: recordedFetch(commits), env: { GITHUB_TOKEN: "invented" } };
}
