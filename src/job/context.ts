import type { Pipeline } from "../model/pipeline/index.ts";
import type { Connections } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { loadPipeline } from "../workspace/pipeline.ts";

interface JobContext extends Connections {
  pipeline: Pipeline;
}

/** A workspace's rules and its way to the outside world. The example's leads to an invented one, offline. */
export async function openContext(
  workspace: Workspace,
  { repo, dashboardUrl, fetch, env }: Connections,
): Promise<JobContext> {
  const pipeline = loadPipeline(workspace);
  if (!workspace.example) return { pipeline, repo, dashboardUrl, fetch, env };
  const { exampleConnections } = await import("../example/connections.ts");
  return { pipeline, ...exampleConnections({ repo, dashboardUrl }) };
}
