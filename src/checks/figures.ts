import type { LaneVersion } from "../lanes/version.ts";
import { engineById } from "../launch/engines/index.ts";
import { ascending, groupBy, unique } from "../model/collections.ts";
import { allLanes, isAboutFigures } from "../model/lanes.ts";
import type { Launch, Note } from "../model/launch.ts";
import type { Finding } from "../model/outcome.ts";
import type { Lane, Point } from "../model/page.ts";
import type { ReviewFacts } from "../model/pipeline/review.ts";
import type { OfflineCheck } from "./check.ts";
import { acceptanceWrong } from "./figures/acceptance-wrong.ts";
import { gpuCount } from "./figures/gpu-count.ts";
import { kvLabel } from "./figures/kv-label.ts";
import type { FigureRule } from "./figures/rule.ts";

const FIGURE_RULES = [kvLabel, gpuCount, acceptanceWrong];

/** Only a sync has the rows and the curves. It leaves what the rules find as notes, and this reads those. */
export const figuresCheck: OfflineCheck = {
  name: "figures",
  description:
    "The dashboard's KV offload label and GPU count are the launch's, and a forced acceptance length is the golden " +
    "one where there is a curve. Counts points.",
  run({ output }) {
    const lanes = allLanes(output);
    const points = lanes.flatMap((lane) => lane.points);
    const failed = points.filter(({ launch }) => launch.notes.some(isAboutFigures)).length;
    const findings = lanes.flatMap((lane) => FIGURE_RULES.flatMap((rule) => findingOf(lane, rule) ?? []));
    return { passed: points.length - failed, failed, unchecked: [], findings };
  },
};

/** The version's lane, with a note on each point whose figures mislead. */
export function disclosedLane({ lane, sources }: LaneVersion, facts: ReviewFacts): Lane {
  const engine = engineById(lane.engine);
  const labelsByLaunch = new Map(sources.map(({ launch, labels }) => [launch, labels]));
  const points = lane.points.map((point): Point => {
    const { launch, declared } = point;
    const labels = labelsByLaunch.get(launch);
    const notes = FIGURE_RULES.flatMap(({ code, faultOf }): Note[] => {
      const text = labels && faultOf({ launch, declared, labels, engine }, facts);
      return text ? [{ code, text, audience: "maintainer" }] : [];
    });
    return notes.length > 0 ? { ...point, launch: { ...launch, notes: [...notes, ...launch.notes] } } : point;
  });
  return { ...lane, points };
}

/** A derived launch has no figures. */
export function withoutFigureNotes(launch: Launch): Launch {
  return { ...launch, notes: launch.notes.filter((note) => !isAboutFigures(note)) };
}

function findingOf({ key, points }: Lane, { code, fix }: FigureRule): Finding | undefined {
  const found = points.flatMap((point) =>
    point.launch.notes.filter((note) => note.code === code).map(({ text }) => ({ text, point })),
  );
  const sentences = [...groupBy(found, ({ text }) => text)].map(([text, same]) => {
    const concs = ascending(unique(same.flatMap(({ point }) => point.concs)));
    return `At concurrency ${concs.join(", ")}: ${text}`;
  });
  if (sentences.length === 0) return undefined;
  const disclosed = "`show` and the site say so beside each of these points. Only InferenceX can correct it:";
  return { code, lane: key, message: sentences.join(" "), fix: `${disclosed} ${fix}` };
}
