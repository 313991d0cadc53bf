import { type Report, reportSchema } from "../../model/report.ts";
import { concernDigests, findingDigest } from "../../report/concerns.ts";
import { decisionsOf } from "../../report/decisions.ts";
import { decisionMarkdown } from "../../report/markdown.ts";
import { parseJson } from "../../sources/http/reply.ts";

/** The findings, held lanes and refused overlays that the last published report lacked, each as Markdown. */
export function newsSince(publishedJson: string | undefined, report: Report): string[] {
  const published = reportSchema.safeParse(parseJson(publishedJson ?? "")).data;
  const known = published ? concernDigests(published) : [];
  const findings = report.findings.map((finding) => ({ ...finding, new: !known.includes(findingDigest(finding)) }));
  return decisionsOf({ ...report, findings, base: { ...report.base, known } })
    .filter(({ isNew }) => isNew)
    .map(decisionMarkdown);
}
