// Replays the scheduled job over August 2026 on the rehearsal stage, in one workspace. See docs/contributing.md.
import { join } from "node:path";
import { readOutput, readReport } from "../dist/index.js";
import { newPlace, run } from "./bench/measure.mjs";
import { discoveringSync, stageOpener } from "./bench/stage.mjs";

const DAYS = Array.from({ length: 12 }, (_, index) => `2026-08-${String(1 + 2 * index).padStart(2, "0")}`);

const openStage = await stageOpener(process.argv.slice(2), "npm run sweep -- STAGE CLONE");
const stage = await openStage({ at: `${DAYS[0]}T00:00:00Z` });
const place = newPlace();
const folder = join(place.workspace, "output");
let shown = [];

try {
  for (const day of DAYS) {
    stage.moveTo({ at: `${day}T00:00:00Z` });
    await run(place, discoveringSync(stage), stage.env);
    const { departures, skipped, held, overlays } = readReport(folder);
    const lanes = readOutput(folder).pages.flatMap((page) => page.lanes.map(({ key }) => key));
    const applied = overlays.filter((overlay) => overlay.applied).length;
    console.log(`${day}: ${lanes.length} lanes, ${held.length} held, ${skipped.length} skipped, ${applied} overlays`);

    for (const lane of shown.filter((key) => !lanes.includes(key))) {
      const departure = departures.find((each) => each.lane === lane && each.cause !== "other");
      console.log(`  ${lane} left: ${departure?.reason ?? "WITHOUT A CAUSE"}`);
      if (!departure) process.exitCode = 1;
    }
    for (const { lane, reason } of [...skipped, ...held].filter(({ reason }) => reason.includes("internal error"))) {
      console.log(`  ${lane} CRASHED: ${reason}`);
      process.exitCode = 1;
    }
    shown = lanes;
  }
} finally {
  stage.close();
}
