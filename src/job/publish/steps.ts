import { counted } from "../../model/plain-text.ts";
import { bullets } from "../../report/markdown-text.ts";
import { identityIn } from "../../sources/git/checkout.ts";
import { commentOn, editProposal, openProposal, type Proposal } from "../../sources/github/proposals.ts";
import { BODY_LIMIT, fitBody } from "./body.ts";
import type { Publication, PublishedState } from "./survey.ts";

const TOOL = { name: "agentx-mirror", email: "agentx-mirror@noreply.invalid" };

export interface PublishStep {
  /** In the imperative, so that it reads well both before and instead of running. */
  description: string;
  /** May give a line to print. */
  run(): Promise<unknown>;
}

interface WholeReport {
  url: string;
  /** What must be pushed before the URL works. */
  steps: PublishStep[];
}

/** An export's report does not belong in the target's files, so one that is cut gets a commit on no branch. */
async function wholeReport({ content, destination, scratch }: Publication): Promise<WholeReport> {
  const { headPage, headServer, branch, checkout } = destination;
  if (content.report)
    return { url: `${headPage}/blob/${branch}/${checkout.prefix}${content.report.stem}.md`, steps: [] };
  if (content.body.length <= BODY_LIMIT) return { url: "", steps: [] };
  const changes = new Map([["report.md", await scratch.storeText(content.body)]]);
  const commit = await scratch.commit({ changes, subject: content.title, author: TOOL, isTimeless: true });
  const ref = `refs/reports/${branch}`;
  const push = { description: `Push the whole report to ${ref}`, run: () => scratch.push(headServer, commit, ref) };
  return { url: `${headPage}/blob/${commit}/report.md`, steps: [push] };
}

function pushStep(
  { content, destination, scratch }: Publication,
  { base, branches, standing, changes }: PublishedState,
): PublishStep {
  const { checkout, headServer, branch } = destination;
  const files = [...changes].map(([path, id]) => `\n  ${path}${id ? "" : " (removed)"}`).sort();
  return {
    description: `Push ${counted(changes.size, "changed file")} to ${branch}, as one commit on ${branches.base}:${files.join("")}`,
    async run() {
      const author = (await identityIn(checkout)) ?? TOOL;
      const commit = await scratch.commit({ parent: base.id, changes, subject: content.title, author });
      await scratch.push(headServer, commit, `refs/heads/${branch}`, standing?.id ?? "");
    },
  };
}

function commentStep({ api }: Publication, proposal: Proposal, newDecisions: string[], restUrl: string): PublishStep {
  const comment = fitBody(`New since the last update:\n\n${bullets(newDecisions)}`, restUrl);
  return {
    description: `Comment on ${counted(newDecisions.length, "new item")} to decide`,
    run: () => commentOn(api, proposal, comment),
  };
}

async function proposalSteps(
  publication: Publication,
  { proposal, branches, newDecisions }: PublishedState,
): Promise<PublishStep[]> {
  const { content, api } = publication;
  const whole = await wholeReport(publication);
  const wording = { title: content.title, body: fitBody(content.body, whole.url) };
  if (proposal?.state !== "open") {
    const description = `Open a pull request in ${api.repository}: ${wording.title}`;
    return [...whole.steps, { description, run: async () => (await openProposal(api, branches, wording)).url }];
  }
  const isCurrent = proposal.body.replaceAll("\r\n", "\n").trim() === wording.body.trim();
  const edit = { description: `Update ${proposal.url}`, run: () => editProposal(api, proposal, wording) };
  return [
    ...(isCurrent ? [] : [...whole.steps, edit]),
    ...(newDecisions.length > 0 ? [commentStep(publication, proposal, newDecisions, whole.url)] : []),
  ];
}

/** None where nothing has changed. */
export async function stepsFor(publication: Publication, published: PublishedState): Promise<PublishStep[]> {
  const { alreadyOn, proposal, standing } = published;
  if (!alreadyOn) return [pushStep(publication, published), ...(await proposalSteps(publication, published))];
  if (alreadyOn === "standing") {
    const wasDeclined = proposal?.state === "closed" && proposal.head === standing?.id;
    return wasDeclined ? [] : proposalSteps(publication, published);
  }
  if (proposal?.state !== "open") return [];
  const description = `Close ${proposal.url}, since the base already holds these files`;
  return [{ description, run: () => editProposal(publication.api, proposal, { state: "closed" }) }];
}
