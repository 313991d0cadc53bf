import { variantId } from "../../../../model/command-set.ts";
import { printable } from "../../../../model/plain-text.ts";
import type { LaneDiff } from "../../../../model/report.ts";
import type { Catalog, CommandPair } from "../../payload.ts";
import { addressOf } from "../address.ts";
import { html } from "../dom.ts";
import { deploymentFields } from "../explorer/links.ts";
import type { ChangeRow } from "./rows.ts";

/** Every link from a change into the explorer. Undefined where the explorer lacks the point. */
export function explorerAddress(
  catalog: Catalog | undefined,
  { page, lane, engine, hardware }: LaneDiff,
  { point: group, variant }: Pick<ChangeRow, "point" | "variant">,
): string | undefined {
  const shown = catalog?.pages.find(({ id }) => id === page)?.lanes.find(({ key }) => key === lane);
  const conc = group?.concs[0] ?? 0;
  // A report of an earlier release has no ids, and its labels may end in a detail.
  const point = shown?.points.find(
    ({ deploymentId, deployment, detail, concs }) =>
      concs.includes(conc) &&
      [deploymentId, deployment, `${deployment} · ${detail}`].includes(group?.deploymentId ?? group?.deployment ?? ""),
  );
  if (!shown || !point) return undefined;
  const { router, kv } = point.variants.find((each) => variantId(each) === variant) ?? point.launch;
  const launch = { checkpoint: point.checkpoint, ...deploymentFields(shown, point), conc: `${conc}`, kv, router };
  return addressOf({ model: page, engine, hardware, ...launch });
}

/** Both launches whole, with the lines marked that the other's same command lacks. */
export function commandComparison({ before, after }: CommandPair, titles: [string, string]): HTMLElement {
  const side = (title: string, tag: "del" | "ins", lines: string[], others: string[]): HTMLElement => {
    const shared = new Set(keysOf(others));
    const keys = keysOf(lines);
    const marked = lines.map((line, at) => [
      shared.has(keys[at] ?? "") ? printable(line) : html(tag, {}, printable(line)),
      "\n",
    ]);
    return html("figure", {}, html("figcaption", {}, title), html("pre", { tabindex: 0 }, marked));
  };
  return html(
    "div",
    { class: "comparison" },
    side(titles[0], "del", before, after),
    side(titles[1], "ins", after, before),
  );
}

/** Each line with the heading of its command, and without the backslash that only continues it. */
function keysOf(lines: string[]): string[] {
  let heading = "";
  return lines.map((line, at) => {
    if (lines[at - 1] === "" && line.startsWith("# ")) heading = line.replace(/ ×\d+$/, "");
    return line && `${heading}\n${line.replace(/ \\$/, "")}`;
  });
}
