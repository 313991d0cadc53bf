import { StoppedError, UnreachableError, UsageError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";
import { GitError } from "../sources/git/process.ts";
import { Scratch } from "../sources/git/scratch.ts";
import { createGitHubApi, type Environment, tokenIn } from "../sources/github/api.ts";
import { TOKEN_NEEDS } from "../sources/github/proposals.ts";
import { createHttp } from "../sources/http.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { type Content, exportContent, workspaceContent } from "./publish/content.ts";
import { type DestinationOptions, findDestination } from "./publish/destination.ts";
import { type PublishStep, stepsFor } from "./publish/steps.ts";
import { survey } from "./publish/survey.ts";

export interface PublishOptions extends Partial<DestinationOptions> {
  /** An export target, with `to`; by default the workspace itself is published. */
  target?: string;
  to?: string;
  dryRun?: boolean;
  /** Holds the GitHub token and addresses. */
  env?: Environment;
}

const REFUSED_TOKEN = /refusing to allow .* workflow|returned error: 403|Authentication failed|could not read Username/;

type Print = (line: string) => void;

function contentOf(workspace: Workspace, { target, to }: PublishOptions): Content {
  if (target && to) return exportContent(workspace, target, to);
  if (target || to) throw new UsageError("To publish an export, give both: `publish TARGET --to DIR`.");
  return workspaceContent(workspace);
}

function explained(error: unknown, branch: string): unknown {
  if (!(error instanceof GitError || error instanceof UnreachableError)) return error;
  if (REFUSED_TOKEN.test(error.message)) {
    return new UnreachableError(`Git's token was refused for ${branch}. ${TOKEN_NEEDS}\n${error.message}`);
  }
  if (!(error instanceof GitError)) return error;
  if (error.message.includes("stale info")) {
    return new StoppedError(
      `Someone pushed to ${branch} just now, so nothing was pushed. Look at it, then publish again.`,
    );
  }
  return new UnreachableError(`Git could not publish ${branch} (${error.message}).`);
}

async function runSteps(steps: PublishStep[], dryRun: boolean | undefined, print: Print): Promise<void> {
  if (steps.length === 0) return print("Nothing new to publish.");
  if (dryRun) print("A dry run. Publishing would:");
  for (const step of steps) {
    print(step.description);
    const result = dryRun ? undefined : await step.run();
    if (typeof result === "string") print(result);
  }
}

/** Keeps one commit on a standing branch, and one pull request for it. Running it again completes a failed run. */
export async function publish(workspace: Workspace, options: PublishOptions, print: Print): Promise<void> {
  const { env = process.env, dryRun, branch = `agentx-mirror/${options.target ?? "sync"}` } = options;
  return withWorkspaceLock(workspace, async () => {
    const content = contentOf(workspace, options);
    if (workspace.example) {
      print(`The example is never published. A real workspace would push these files to ${branch}:`);
      return print(
        [...content.files.map((path) => `  ${path}`), `and open a pull request: ${content.title}`].join("\n"),
      );
    }
    if (!dryRun && !tokenIn(env))
      throw new UsageError("Publishing needs a GitHub token. Set GITHUB_TOKEN or GH_TOKEN.");
    const destination = await findDestination(content.folder, { ...options, branch }, env);
    const api = createGitHubApi(createHttp(), destination.repository, env);
    await Scratch.use(async (scratch) => {
      const publication = { content, destination, scratch, api };
      await runSteps(await stepsFor(publication, await survey(publication, options.base)), dryRun, print);
    }).catch((error) => Promise.reject(explained(error, branch)));
  });
}
