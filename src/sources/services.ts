import type { Pipeline } from "../model/pipeline/index.ts";
import { createDashboard, type Dashboard } from "./dashboard.ts";
import { createGitHub, type GitHub } from "./github.ts";
import { createHttp, type Http } from "./http.ts";
import { cachePath } from "./installation.ts";

export interface Services {
  http: Http;
  github: GitHub;
  dashboard: Dashboard;
}

/** Where the outside world is, when it is not where the pipeline and the process's environment say. */
export interface Connections {
  /** InferenceX, as a URL or a local clone. */
  repo?: string;
  dashboardUrl?: string;
  fetch?: typeof fetch;
  /** Holds the GitHub token and addresses. */
  env?: Record<string, string | undefined>;
}

export function createServices(
  { upstream }: Pipeline,
  { dashboardUrl, fetch, env = process.env }: Connections,
): Services {
  const http = createHttp({ fetch, cacheDir: cachePath("http") });
  return {
    http,
    github: createGitHub(http, { repository: upstream.repository, env }),
    dashboard: createDashboard(http, dashboardUrl ?? upstream.dashboardUrl),
  };
}
