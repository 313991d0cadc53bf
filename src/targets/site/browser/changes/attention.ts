import { runUrl } from "../../../../model/links.ts";
import type { OverlayOutcome } from "../../../../model/outcome.ts";
import type { Report, ReportedFinding } from "../../../../model/report.ts";
import { type Child, code, html, joined, link } from "../dom.ts";
import { badge, callout, list, muted, pullLink, section } from "../widgets.ts";

/** What a reviewer must decide, which comes before everything else. */
export function attentionSection({ overlays, held, findings, gitOnly, repoUrl }: Report): Child {
  const items = [
    ...overlays.flatMap((overlay) => [refusal(overlay, repoUrl), hiddenPoints(overlay, repoUrl)]),
    ...held.map(({ lane, reason }) => callout("warn", [code(lane), " is held at its last good data."], reason)),
    ...findings.map(finding),
    gitOnly && callout("plain", "Git only.", "No service was asked, so no point is verified."),
  ];
  return section("To review", items.filter(Boolean));
}

function refusal({ pr, applied, ended, refusal, wouldUndo }: OverlayOutcome, repoUrl: string): Child {
  if (applied || ended || !refusal) return undefined;
  const undone = wouldUndo.map(({ lane, changes }) => ["It would undo in ", code(lane), ":", list(changes)]);
  return callout("bad", [pullLink(repoUrl, pr), " is not applied."], refusal, list(undone));
}

function hiddenPoints({ pr, hides }: OverlayOutcome, repoUrl: string): Child {
  if (hides.length === 0) return undefined;
  const points = hides.map(({ lane, concs, run, pr }) =>
    joined(
      [
        [code(lane), ` at ${concs.join(", ")}`],
        run && link(runUrl(repoUrl, run), `run ${run}`),
        pr !== null && pullLink(repoUrl, pr),
      ],
      " · ",
    ),
  );
  return callout("warn", [pullLink(repoUrl, pr), " hides verified points behind unmeasured ones."], list(points));
}

function finding({ code: name, lane, message, fix, new: isNew }: ReportedFinding): HTMLElement {
  const title = [name, lane && [" in ", code(lane)], isNew && [" ", badge("warn", "new")]];
  return callout("warn", title, html("p", {}, message), fix && html("p", {}, muted("Fix: ", fix)));
}
