import { compareText, groupBy, uniqueBy } from "../../model/collections.ts";
import { isMeasured, STATUS_LABELS } from "../../model/command-set.ts";
import { fileUrl, pullUrl } from "../../model/links.ts";
import type { Point, Provenance } from "../../model/page.ts";
import { escapeText, link, runLink } from "../../report/markdown-text.ts";
import { concurrencies, pointNames } from "./wording.ts";

/** The points of a lane may come from several runs. The lane is credited to the latest. */
export function latestSource([first, ...others]: [Point, ...Point[]]): Provenance {
  const isLater = (a: Point, b: Point): boolean => compareText(a.provenance.date ?? "", b.provenance.date ?? "") > 0;
  return others.reduce((latest, point) => (isLater(point, latest) ? point : latest), first).provenance;
}

export function configUrl(repoUrl: string, { commit, recipe }: Provenance): string {
  return fileUrl(repoUrl, commit, recipe);
}

/** Starts a sentence that is about only some of the points. Their concurrencies name them where that is enough. */
export function onlyAt(some: Point[], all: Point[]): string {
  const others = all.filter((point) => !some.includes(point));
  if (others.length === 0) return "";
  const isAmbiguous = others.some(({ concs }) => some.some((point) => point.concs.some((c) => concs.includes(c))));
  return `${escapeText(isAmbiguous ? pointNames(some) : `Concurrency ${concurrencies(some)}`)}: `;
}

function runText(point: Point, repoUrl: string): string {
  const { run, attempt, pr, date, reason = "", approximate } = point.provenance;
  const parts = [
    STATUS_LABELS[point.status],
    isMeasured(point) && date && `on ${escapeText(date)}`,
    isMeasured(point) && run && `by ${runLink(repoUrl, run, attempt ?? undefined)}`,
    pr && `(${link(`InferenceX #${pr}`, pullUrl(repoUrl, pr))})`,
  ];
  const remark = approximate ? "The run's own commit is gone; the config is from its merge into main." : reason;
  return `${parts.filter(Boolean).join(" ")}. ${escapeText(remark)}`.trimEnd();
}

/** One line of Markdown for each run, with its configs at their commit. */
export function evidenceOf(points: Point[], repoUrl: string): string[] {
  return [...groupBy(points, (point) => runText(point, repoUrl))].map(([text, group]) => {
    const configs = uniqueBy(group, ({ provenance }) => configUrl(repoUrl, provenance)).map(({ provenance }) =>
      link(escapeText(provenance.recipe.replace(/.*\//, "")), configUrl(repoUrl, provenance)),
    );
    return `${onlyAt(group, points)}${text} Config: ${configs.join(", ")}.`;
  });
}
