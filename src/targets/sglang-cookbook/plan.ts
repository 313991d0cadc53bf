import type { ExportPlan, ExportRequest } from "../target.ts";
import { dialectOf } from "./dialect.ts";
import { planPage } from "./page-plan.ts";
import { COMPONENT, mdxAdvice, pagesByPath, SNIPPETS } from "./paths.ts";
import { reviewMarkdown, reviewOf, reviewParagraphs } from "./review.ts";

const NO_COMPONENT = `The checkout has no ${COMPONENT}, so the files are in the newest dialect.`;

export async function planCookbook(request: ExportRequest): Promise<ExportPlan> {
  const { output, settings, checkout, committed } = request;
  const component = await checkout.read(COMPONENT);
  const dialect = dialectOf(component);
  const pages = await pagesByPath(output.pages, settings, checkout);
  const plans = await Promise.all([...pages].map(([path, page]) => planPage(page, path, dialect, request)));
  const files = plans.flatMap(({ file }) => file ?? []);
  const review = await reviewOf(files, committed);
  const known = committed.list(SNIPPETS);
  const newPaths = files.map(({ path }) => path).filter((path) => !known.includes(path));
  const advice = await mdxAdvice(newPaths, checkout);
  return {
    files: new Map(files.map(({ path, text }) => [path, text])),
    conflicts: plans.flatMap(({ conflict }) => conflict ?? []),
    refused: plans.flatMap(({ refused }) => refused),
    remarks: [
      ...(component === undefined ? [NO_COMPONENT] : []),
      ...plans.flatMap(({ remark }) => remark ?? []),
      ...reviewParagraphs(review),
      ...advice,
    ],
    body: reviewMarkdown(review, advice),
    changedLanes: review.diff.lanes.map(({ lane }) => lane),
    diff: review.diff,
    validators: ["(cd docs && mint validate)", "node docs/scripts/check_cookbook_configs.mjs"],
  };
}
