import type { Provenance } from "./page.ts";

export function pullUrl(repoUrl: string, pr: number): string {
  return `${repoUrl}/pull/${pr}`;
}

export function commentUrl(repoUrl: string, pr: number, comment: string): string {
  return `${pullUrl(repoUrl, pr)}#issuecomment-${encodeSegment(comment)}`;
}

export function commitUrl(repoUrl: string, commit: string): string {
  return `${repoUrl}/commit/${encodeSegment(commit)}`;
}

export function runUrl(repoUrl: string, run: string, attempt?: number | null): string {
  return `${repoUrl}/actions/runs/${encodeSegment(run)}${attempt ? `/attempts/${attempt}` : ""}`;
}

export function fileUrl(repoUrl: string, commit: string, path: string): string {
  return `${repoUrl}/blob/${[commit, ...path.split("/")].map(encodeSegment).join("/")}`;
}

/** The evidence that is known for a point. */
export function provenanceLinks(repoUrl: string, provenance: Provenance): { label: string; url: string }[] {
  const { commit, run, attempt, job, pr, comment, recipe } = provenance;
  const links = {
    Run: run && runUrl(repoUrl, run, attempt),
    Job: run && job && `${runUrl(repoUrl, run)}/job/${encodeSegment(job)}`,
    "Pull request": pr && pullUrl(repoUrl, pr),
    "/use comment": pr && comment && commentUrl(repoUrl, pr, comment),
    Source: recipe && fileUrl(repoUrl, commit, recipe),
  };
  return Object.entries(links).flatMap(([label, url]) => (url ? [{ label, url }] : []));
}

/** Also encodes what would end a Markdown link or an HTML attribute. */
function encodeSegment(text: string): string {
  return encodeURIComponent(text).replace(/[()']/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}
