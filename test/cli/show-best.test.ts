import { expect, it } from "vitest";
import { show } from "../../src/cli/show/show.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { aLane, anOutput, aPage, aPoint } from "../support/builders.ts";
import { workspaceWith } from "../support/written-output.ts";

function measuredLane(key, hardware, gpus, ...figures) {
  const measurements = figures.map(([conc, p90_intvty, tput_per_gpu]) => ({
    conc,
    rowId: "1",
    metrics: { p90_intvty, tput_per_gpu },
  }));
  const point = aPoint({ deploymentId: `${key}#0`, gpus, concs: figures.map(([conc]) => conc), measurements });
  return aLane({ key, hardware, points: [point] });
}

const lanes = [
  measuredLane("small", "b300", 4, [2, 90, 100], [8, 40, 400]),
  measuredLane("large", "b300", 16, [32, 60, 900]),
  measuredLane("other", "h200", 8, [4, 70, 2000]),
];
const cwd = workspaceWith(
  anOutput({ pages: [aPage({ lanes }), aPage({ id: "wren", title: "Wren", lanes: [aLane()] })] }),
);
const shown = (options) => show(workspaceAt(cwd), { model: "Heron", hardware: "B300", ...options });

it.each([
  [{ minInteractivity: 60 }, "large", 32],
  [{ minInteractivity: 61 }, "small", 2],
  [{ minInteractivity: 30, maxGpus: 8 }, "small", 8],
  [{ minInteractivity: 30, hardware: undefined }, "other", 4],
])("picks the most throughput for %j", async (target, lane, conc) => {
  expect(JSON.parse(await shown({ ...target, json: true }))).toMatchObject({
    lane,
    bestConc: conc,
    nodes: [{ index: 0 }],
  });
  expect(await shown(target)).toMatch(
    new RegExp(`^#!.*\\n# ${lane}\\n[\\s\\S]*measured:\\n# +- At concurrency ${conc}:`),
  );
});

it.each([
  [{ minInteractivity: 95 }, "The most is 90."],
  [{ maxGpus: 2 }, "The smallest has 4."],
  [{ maxGpus: 8, model: "wren" }, "No matching point has a measurement"],
  [{ maxGpus: 8, model: undefined }, "Name one with --model"],
  [{ model: "crow" }, "There is no model crow"],
  [{ hardware: "mi355x" }, "It has b300, h200."],
  [{ format: "docker" }, "are for one launch"],
])("says what is possible instead of %j", async (options, message) => {
  await expect(shown(options)).rejects.toThrow(message);
});
