import { ENGINES } from "../../launch/engines/index.ts";
import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";
import { htmlDocument } from "./document.ts";
import { reviewOf } from "./report-html.ts";

/** The explorer, with the diff view where there is a report. */
export function siteHtml(output: Output, { report, example }: { report?: Report; example?: boolean } = {}): string {
  const catalog = { ...output, engines: ENGINES.map(({ id, title }) => ({ id, label: title })) };
  const review = report && reviewOf(report);
  return htmlDocument("AgentX launch commands", { repoUrl: output.repoUrl, pin: output.pin, catalog, review, example });
}
