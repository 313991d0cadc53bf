import { unique } from "../../model/collections.ts";
import type { Output, Page } from "../../model/page.ts";
import type { PageCounts, PageDiff } from "../../model/report.ts";
import { pairByName } from "./difference.ts";

export function comparePages(before: Output | undefined, after: Output): PageDiff[] {
  const byId = (output?: Output): [string, Page][] => output?.pages.map((page) => [page.id, page]) ?? [];
  return pairByName(byId(before), byId(after)).map(([id, old, now]) => ({
    page: id,
    title: (now ?? old)?.title ?? id,
    before: old ? countsOf(old, before?.hardware ?? []) : null,
    after: now ? countsOf(now, after.hardware) : null,
  }));
}

function countsOf({ lanes }: Page, labels: Output["hardware"]): PageCounts {
  const used = lanes.map(({ hardware }) => hardware);
  const ids = unique([...labels.map(({ id }) => id), ...used]).filter((id) => used.includes(id));
  return {
    lanes: lanes.length,
    deployments: lanes.flatMap(({ points }) => unique(points.map(({ deploymentId }) => deploymentId))).length,
    points: lanes.flatMap(({ points }) => points).length,
    hardware: ids.map((id) => labels.find((label) => label.id === id)?.label ?? id.toUpperCase()),
  };
}
