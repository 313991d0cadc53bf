import { ascending, groupBy, unique } from "../../model/collections.ts";
import type { Skipped } from "../../model/outcome.ts";
import { counted, few } from "../../model/plain-text.ts";
import type { Report } from "../../model/report.ts";
import { blocks, bullets, code, escapeText, foldedIfLong, lanesByReason, section, table } from "../markdown-text.ts";

const MAX_VALUE = 60;

const SKIP_TITLES: Record<Skipped["kind"], string> = {
  unavailable: "Not mirrored, because a service or a commit failed",
  unrenderable: "Not mirrored, because they cannot be read",
  unmeasured: "Not mirrored, because they are unmeasured",
};

export function newSettingsSection({ newSettings }: Report): string {
  const rows = newSettings.map(({ name, values, lanes }) => [
    code(name),
    few(
      values.filter(Boolean).map((value) => code(value.length > MAX_VALUE ? `${value.slice(0, MAX_VALUE)}…` : value)),
      2,
    ),
    few(lanes.map(code), 1),
  ]);
  if (rows.length === 0) return "";
  return section(
    "New settings",
    "No rule knows these, so they are kept. They stay listed until a rule in `pipeline/settings.yaml` covers them.",
    foldedIfLong(rows.length, counted(rows.length, "setting"), table(["Setting", "Values", "Lanes"], rows)),
  );
}

/** What the pages lack, or no longer follow. */
export function gapsSection({ held, skipped, frozen, unmeasuredPoints, diff }: Report): string {
  const skips = Object.entries(SKIP_TITLES).map(([kind, title]) =>
    byReason(
      title,
      skipped.filter((each) => each.kind === kind),
    ),
  );
  const points = [...groupBy(unmeasuredPoints, ({ lane }) => lane)].map(
    ([lane, rows]) => `${code(lane)} at ${ascending(unique(rows.flatMap(({ concs }) => concs))).join(", ")}`,
  );
  const pages = frozen.map(({ page, reason }) =>
    escapeText(`${diff.pages.find((each) => each.page === page)?.title ?? page}: ${reason}`),
  );
  return section(
    "Not mirrored, held or frozen",
    byReason("Held at their last good data", held),
    ...skips,
    list("Points without a measurement, left out", points, points.length, "lane"),
    list("Frozen pages", pages, pages.length, "page"),
  );
}

function byReason(title: string, entries: { lane: string; reason: string }[]): string {
  return list(title, lanesByReason(entries), entries.length, "lane");
}

function list(title: string, items: string[], count: number, noun: string): string {
  return items.length === 0 ? "" : blocks(`**${title}**`, foldedIfLong(count, counted(count, noun), bullets(items)));
}
