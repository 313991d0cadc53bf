import { commitUrl, pullUrl, runUrl } from "../../model/links.ts";
import { code, escapeText, link } from "../markdown-text.ts";

export function pullLink(repoUrl: string, pr: number): string {
  return link(`PR ${pr}`, pullUrl(repoUrl, pr));
}

export function commitLink(repoUrl: string, commit: string): string {
  return link(code(commit.slice(0, 8)), commitUrl(repoUrl, commit));
}

export function runLink(repoUrl: string, run: string, attempt?: number): string {
  return link(`run ${escapeText(run)}`, runUrl(repoUrl, run, attempt));
}
