import { unique } from "../../model/collections.ts";
import { StoppedError, UsageError } from "../../model/errors.ts";
import { parseJson } from "../../model/json-value.ts";
import { type Report, reportSchema } from "../../model/report.ts";
import { concernDigests, findingDigest } from "../../report/concerns.ts";
import { decisionsOf } from "../../report/decisions.ts";
import { decisionMarkdown } from "../../report/markdown.ts";
import { type FileIds, filesAtHead, headContains } from "../../sources/git/checkout.ts";
import type { Commit, Scratch } from "../../sources/git/scratch.ts";
import type { GitHubApi } from "../../sources/github/api.ts";
import { type Branches, findProposal, type Proposal } from "../../sources/github/proposals.ts";
import type { Content } from "./content.ts";
import type { Destination } from "./destination.ts";

export interface Publication {
  content: Content;
  destination: Destination;
  scratch: Scratch;
  api: GitHubApi;
}

/** What is on GitHub already, and how the content differs from it. */
export interface PublishedState {
  branches: Branches;
  base: Commit;
  standing?: Commit;
  proposal?: Proposal;
  /** From the base to the content: new blob ids by path, undefined for a removal. */
  changes: Map<string, string | undefined>;
  /** Where the content is already, if anywhere. */
  alreadyOn?: "base" | "standing";
  /** What a reviewer has not been told yet. */
  newDecisions: string[];
}

function differingPaths(a: FileIds, b: FileIds): string[] {
  return unique([...a.keys(), ...b.keys()]).filter((path) => a.get(path) !== b.get(path));
}

function owned({ content, destination }: Publication, files: FileIds): FileIds {
  const { prefix } = destination.checkout;
  return new Map([...files].filter(([path]) => path.startsWith(prefix) && content.owns(path.slice(prefix.length))));
}

async function fetchBase({ scratch, destination }: Publication, given?: string): Promise<[string, Commit]> {
  const { baseServer, repository, branch } = destination;
  const name = given ?? (await scratch.defaultBranch(baseServer));
  if (name === branch) throw new UsageError(`The standing branch cannot be the base, ${name}. Give another --branch.`);
  const tip = name && (await scratch.fetchTip(baseServer, name));
  if (!tip) throw new UsageError(`${repository} has no branch ${name ?? "by default"}. Push one, or give --base.`);
  return [name, tip];
}

/** Files that were made from an older base would silently undo what has been merged since. */
async function refuseToUndo(publication: Publication, base: Commit, onBase: FileIds, wanted: FileIds): Promise<void> {
  const { checkout } = publication.destination;
  if (await headContains(checkout, base.id)) return;
  const atHead = await filesAtHead(checkout);
  const undone = differingPaths(onBase, wanted).find((path) => atHead.get(path) !== onBase.get(path));
  if (!undone) return;
  throw new StoppedError(
    `${undone} has changed on the base branch since this checkout, and publishing would undo that. ` +
      "Pull, then sync or export again.",
  );
}

/** The standing branch's files, unless the base has changed them since it was made: then it could not be merged. */
async function standingFiles(
  publication: Publication,
  standing: Commit,
  onBase: FileIds,
): Promise<FileIds | undefined> {
  if (!standing.parent) return undefined;
  const atParent = owned(publication, await publication.scratch.filesAt(standing.parent));
  if (differingPaths(atParent, onBase).length > 0) return undefined;
  return owned(publication, await publication.scratch.filesAt(standing.id));
}

async function readNewDecisions(
  { content, destination, scratch }: Publication,
  onBase: FileIds,
  onStanding?: FileIds,
): Promise<string[]> {
  if (!content.report) return [];
  const blob = (onStanding ?? onBase).get(`${destination.checkout.prefix}${content.report.stem}.json`);
  const published =
    blob && (await scratch.fetchText(onStanding ? destination.headServer : destination.baseServer, blob));
  return newDecisionsSince(published, content.report.data);
}

export async function survey(publication: Publication, baseName?: string): Promise<PublishedState> {
  const { content, destination, scratch, api } = publication;
  const { checkout, branch } = destination;
  const [baseBranch, base] = await fetchBase(publication, baseName);
  const branches = { head: `${destination.headOwner}:${branch}`, base: baseBranch };
  const standing = await scratch.fetchTip(destination.headServer, branch);
  const proposal = await findProposal(api, branches);
  const isMerged = standing?.id === base.id || (proposal?.state === "merged" && proposal.head === standing?.id);
  if (standing && !standing.isOurs && !isMerged) {
    throw new StoppedError(
      `${standing.author} has committed to ${branch} (${standing.id.slice(0, 12)}), and publishing would overwrite that. ` +
        "Merge its pull request, or delete the branch.",
    );
  }

  const wanted = await scratch.storeFiles(
    checkout.top,
    content.files.map((path) => checkout.prefix + path),
  );
  const onBase = owned(publication, await scratch.filesAt(base.id));
  await refuseToUndo(publication, base, onBase, wanted);
  const onStanding = standing && !isMerged ? await standingFiles(publication, standing, onBase) : undefined;
  const newDecisions = await readNewDecisions(publication, onBase, onStanding);

  // A report reads differently against each base, so by itself it is no change unless it asks for a new decision.
  const reportStem = content.report && `${checkout.prefix}${content.report.stem}.`;
  const holdsContent = (files: FileIds): boolean =>
    newDecisions.length === 0 &&
    differingPaths(files, wanted).every((path) => reportStem && path.startsWith(reportStem));
  const changes = new Map(differingPaths(onBase, wanted).map((path) => [path, wanted.get(path)]));
  const found = { branches, base, standing, proposal, changes, newDecisions };
  if (onStanding && holdsContent(onStanding)) return { ...found, alreadyOn: "standing" };
  return changes.size === 0 || holdsContent(onBase) ? { ...found, alreadyOn: "base" } : found;
}

/** The decisions that the last published report lacked, each as Markdown. */
function newDecisionsSince(publishedJson: string | undefined, report: Report): string[] {
  const published = reportSchema.safeParse(parseJson(publishedJson ?? "")).data;
  const known = published ? concernDigests(published) : [];
  const findings = report.findings.map((finding) => ({ ...finding, new: !known.includes(findingDigest(finding)) }));
  return decisionsOf({ ...report, findings, base: { ...report.base, known } })
    .filter(({ isNew }) => isNew)
    .map((decision) => decisionMarkdown(decision, report.repoUrl));
}
