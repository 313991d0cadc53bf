import type { Pipeline } from "../model/pipeline/index.ts";
import type { Connections } from "../model/sync.ts";
import { createDashboard, type Dashboard } from "./dashboard.ts";
import { createGitHub, type GitHub } from "./github.ts";
import { createHttp, type Http } from "./http.ts";
import { cachePath } from "./installation.ts";

export interface Services {
  http: Http;
  github: GitHub;
  dashboard: Dashboard;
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
