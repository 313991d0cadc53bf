import { counted, few, printable } from "../model/plain-text.ts";
import type { PullStatus, UpstreamStatus } from "./status.ts";

const LANES_NAMED = 4;

const HEADINGS: Record<PullStatus["state"], string> = {
  overlaid: "Overlaid",
  merged: "Merged since: each stays overlaid until the dashboard shows its run",
  closed: "Closed since: the next sync drops each",
  ready: "Ready: add one with `sync --overlay N`",
  stale: "Stale: main has changed the same lanes since each branched",
  conflict: "In conflict: another overlay keeps one of its lanes",
  unreadable: "Cannot be mirrored",
};

function pinLine({ main, pin }: UpstreamStatus): string {
  if (!pin) return `Nothing is pinned yet. Main is at ${main.slice(0, 12)}.`;
  const subject = `The pin, ${pin.commit.slice(0, 12)},`;
  if (pin.behind === null) return `${subject} is not in upstream's repository.`;
  if (pin.behind === 0) return `${subject} is up to date with main.`;
  const lanes = few(pin.lanesChangedSince, LANES_NAMED) || "none";
  return `${subject} is ${counted(pin.behind, "commit")} behind main. Lanes changed since: ${lanes}.`;
}

function useLine({ use, head }: PullStatus): string {
  if ("reason" in use) return `no run: ${use.reason}`;
  const remarks = [!use.succeeded && "not every job succeeded", use.commit !== head && "the head has moved on"];
  return [`/use run ${use.run}`, ...remarks.filter(Boolean)].join("; ");
}

function pullLines(pull: PullStatus): string[] {
  const marks = [
    pull.draft && "draft",
    pull.discoverable && !pull.overlaidAt && "discoverable",
    pull.overlaidAt && pull.overlaidAt !== pull.head && "pushed to since the last sync",
  ].filter(Boolean);
  const lanes = Object.entries(pull.lanes).flatMap(([verb, keys]) =>
    keys.length > 0 ? `${verb}: ${few(keys, LANES_NAMED)}` : [],
  );
  const details = [...lanes, ...(pull.reason ? [pull.reason] : []), useLine(pull)];
  return [
    `  ${pull.pr}  ${pull.title}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`,
    ...details.map((line) => `        ${line}`),
  ];
}

export function statusText(status: UpstreamStatus): string {
  const groups = Object.entries(HEADINGS).flatMap(([state, heading]) => {
    const pulls = status.pulls.filter((pull) => pull.state === state);
    return pulls.length > 0 ? ["", heading, ...pulls.flatMap(pullLines)] : [];
  });
  const lines = [pinLine(status), ...(groups.length > 0 ? groups : ["No open pull request changes an AgentX lane."])];
  return lines.map(printable).join("\n");
}
