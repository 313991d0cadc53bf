import { groupBy, unique } from "../model/collections.ts";
import { allLanes } from "../model/lanes.ts";
import type { ImageVerdict, Output } from "../model/page.ts";
import { type CheckOutcome, notRun, type OfflineCheck, tally, type Verdict } from "./check.ts";

const FAULTS = {
  "digest-only": { says: "can be pulled by digest only", fix: "Pull it as written, with its digest." },
  "tag-moved": { says: "has a tag that now names another image", fix: "Pull it as written, with its digest." },
  pruned: {
    says: "can no longer be pulled",
    fix: "Ask the submitter to publish the image again, or to rerun the lane on one that is kept.",
  },
};

export const imagesCheck: OfflineCheck = {
  name: "images",
  description: "Each image can still be pulled as it was measured. Counts images.",
  run: ({ output }) => checkImages(output),
};

function checkImages(output: Output): CheckOutcome {
  const uses = allLanes(output).flatMap((lane) => lane.points.map(({ image }) => ({ image, lane: lane.key })));
  if (uses.length > 0 && output.images.length === 0) return notRun("No registry was asked. Run `agentx-mirror check`.");
  return tally(
    [...groupBy(uses, (use) => use.image)].map(([image, users]) => {
      const verdict = output.images.find((each) => each.image === image);
      return judge(image, verdict, unique(users.map((user) => user.lane)));
    }),
  );
}

function judge(image: string, verdict: ImageVerdict | undefined, lanes: string[]): Verdict {
  if (verdict?.status === "ok") return "passed";
  if (!verdict || verdict.status === "unknown") {
    return { subject: image, reason: verdict?.detail ?? "Its registry was not asked." };
  }
  const { says, fix } = FAULTS[verdict.status];
  const message = [`${image} ${says}.`, verdict.detail].filter(Boolean).join(" ");
  return { findings: lanes.map((lane) => ({ code: `image-${verdict.status}`, lane, message, fix })) };
}
