// Upstream has changed its layout several times. A sync that then mirrors nothing must not look like a quiet day.

import type { Finding, Skipped } from "../model/outcome.ts";
import { counted } from "../model/plain-text.ts";
import { failure } from "../model/result.ts";
import { groupByCause } from "../report/skip-causes.ts";
import type { Gathered, RecordedLane } from "./gather.ts";

/** The reason to hold each shown lane when all keys vanish at once, which more likely means a new layout. */
export const NO_KEYS = failure("no AgentX key was found in the master configs");

export function driftFindings(
  { lanes, scope, pin }: Gathered,
  decided: { lanes: RecordedLane[]; skipped: Skipped[] },
): Finding[] {
  if (!lanes.some(({ config }) => config)) {
    return [
      {
        code: "no-keys",
        lane: "",
        message: `No key of the master configs at ${pin.slice(0, 12)} has agentic-coding rows. Lanes that were shown are held.`,
        fix: "Check --repo and --ref. If upstream has moved or renamed its AgentX keys, update agentx-mirror.",
      },
    ];
  }
  const skipped = decided.skipped.filter(({ lane }) => scope.has(lane));
  const showsAny = decided.lanes.some(({ record }) => record.use === "shown" && scope.has(record.key));
  const [commonest] = groupByCause(skipped);
  if (showsAny || !commonest) return [];
  return [
    {
      code: "nothing-rendered",
      lane: "",
      message: `This sync found ${counted(skipped.length, "AgentX key")} and could mirror none. The commonest cause: ${commonest.text}`,
      fix: "Read the reasons of the skipped lanes. If upstream has changed its layout, update agentx-mirror.",
    },
  ];
}
