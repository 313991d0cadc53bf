import { runUrl } from "../../../../model/links.ts";
import type { OverlayOutcome } from "../../../../model/outcome.ts";
import type { Report, ReportedFinding } from "../../../../model/report.ts";
import type { Review } from "../../payload.ts";
import { type Child, code, html, joined, link } from "../dom.ts";
import { badge, laneList, list, prose, pullLink, section, table } from "../widgets.ts";

/** The same items that open report.md. */
export function decisionSection({ decisions, repoUrl }: Review): Child {
  const items = decisions.map(({ pull, text, lanes, isNew }) =>
    html(
      "li",
      {},
      isNew && [badge("warn", "new"), " "],
      pull && [pullLink(repoUrl, pull.pr), " "],
      prose(text),
      html("div", { class: "muted" }, laneList(lanes)),
    ),
  );
  return items.length > 0 && section("To decide", [html("ul", { class: "callout warn decisions" }, items)]);
}

/** The evidence behind the decisions. */
export function concernSections({ overlays, held, findings, repoUrl }: Report): Child[] {
  const undone = overlays.flatMap(({ pr, wouldUndo }) =>
    wouldUndo.map(({ lane, changes }) => [code(lane), pullLink(repoUrl, pr), list(changes.map(prose))]),
  );
  const hidden = overlays.flatMap((overlay) => hiddenRows(overlay, repoUrl));
  const heldRows = held.map(({ lane, reason }) => [code(lane), prose(reason)]);
  return [
    section("What refused overlays would undo", table(["Lane", "Overlay", "On main since"], undone)),
    section(
      "Verified points that an overlay hides",
      table(["Lane", "Concurrency", "Verified by", "Hidden by"], hidden),
    ),
    section("Held at their last good data", table(["Lane", "Why"], heldRows)),
    section("Findings", table(["Finding", "What and how to fix it"], findings.map(findingRow))),
  ];
}

function hiddenRows(overlay: OverlayOutcome, repoUrl: string): Child[][] {
  return overlay.hides.map(({ lane, concs, run, pr }) => [
    code(lane),
    concs.join(", "),
    joined([run && link(runUrl(repoUrl, run), `Run ${run}`), pr !== null && pullLink(repoUrl, pr)], " · "),
    pullLink(repoUrl, overlay.pr),
  ]);
}

function findingRow({ code: name, lane, message, fix, new: isNew }: ReportedFinding): Child[] {
  return [
    [name, isNew && [" ", badge("warn", "new")], html("small", {}, code(lane))],
    [prose(message), html("small", {}, prose(fix))],
  ];
}
