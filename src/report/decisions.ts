import { groupBy, unique } from "../model/collections.ts";
import { pullUrl } from "../model/links.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { counted } from "../model/plain-text.ts";
import type { Report } from "../model/report.ts";
import { heldDigest, refusalDigest, refusedOverlays } from "./concerns.ts";

/** Something that a reviewer must decide or know. Its texts are plain, with `code` in backticks, and untrusted. */
export interface Decision {
  /** The pull request that the text continues from. */
  pull?: { pr: number; url: string };
  text: string;
  lanes: string[];
  /** A finding, a refusal or a held lane that the base did not have. */
  isNew: boolean;
}

export function decisionsOf(report: Report): Decision[] {
  const decisions = [
    ...refusedOverlays(report).map((overlay) => refusal(report, overlay)),
    ...heldLanes(report),
    ...findings(report),
    ...report.overlays.filter(({ applied }) => applied).flatMap((overlay) => overlayDoubts(report, overlay)),
    ...lostLanes(report),
    ...newSettings(report),
  ];
  return decisions.sort((a, b) => Number(b.isNew) - Number(a.isNew));
}

function about({ repoUrl }: Report, { pr }: OverlayOutcome, text: string): Decision {
  return { pull: { pr, url: pullUrl(repoUrl, pr) }, text, lanes: [], isNew: false };
}

function refusal(report: Report, overlay: OverlayOutcome): Decision {
  const text = `${overlay.unread ? "could not be read" : "is refused"}. ${sentence((overlay.refusal ?? "").replace(/^[a-z]+ /, capitalized))}`;
  return { ...about(report, overlay, text), isNew: !report.base.known.includes(refusalDigest(overlay)) };
}

function overlayDoubts(report: Report, overlay: OverlayOutcome): Decision[] {
  const hidden = overlay.hides.flatMap(({ concs }) => concs).length;
  const doubts = [
    hidden > 0 &&
      `hides ${counted(hidden, "verified point")} of main behind points that are not yet measured. Publish now, or wait for its \`/use\` run.`,
    overlay.use?.headMoved &&
      "has moved on since its `/use` run. Its verified points show the commit that ran, not its head.",
  ];
  return doubts.flatMap((text) => (text ? about(report, overlay, text) : []));
}

function heldLanes({ held, base }: Report): Decision[] {
  if (held.length === 0) return [];
  const text = `${counted(held.length, "lane is held at its", "lanes are held at their")} last good data, which may be out of date`;
  return [
    { text, lanes: held.map(({ lane }) => lane), isNew: held.some((each) => !base.known.includes(heldDigest(each))) },
  ];
}

function findings(report: Report): Decision[] {
  return [...groupBy(report.findings, (finding) => `${finding.new} ${finding.code}`).values()].map((group) => {
    const [first] = group;
    const text =
      group.length === 1
        ? `\`${first.code}\`: ${first.message.replace(/\.$/, "")}`
        : `${group.length} \`${first.code}\` findings`;
    const lanes = unique(group.flatMap(({ lane }) => lane || []));
    return { text: first.new ? text : `Still open: ${text}`, lanes, isNew: first.new };
  });
}

function lostLanes({ diff }: Report): Decision[] {
  const lanes = diff.lanes
    .filter(({ kind, replacedBy }) => kind === "removed" && replacedBy.length === 0)
    .map(({ lane }) => lane);
  if (lanes.length === 0) return [];
  return [
    {
      text: `${counted(lanes.length, "lane leaves its page", "lanes leave their pages")} with no replacement`,
      lanes,
      isNew: false,
    },
  ];
}

function newSettings({ newSettings }: Report): Decision[] {
  if (newSettings.length === 0) return [];
  const count = counted(newSettings.length, "setting that no rule knows is", "settings that no rule knows are");
  return [
    {
      text: `${count} kept in the commands. Keep or remove each with a rule in \`pipeline/settings.yaml\`.`,
      lanes: [],
      isNew: false,
    },
  ];
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function capitalized(word: string): string {
  return `${word.charAt(0).toUpperCase()}${word.slice(1)}`;
}
