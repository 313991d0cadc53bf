import { ENGINES } from "../../launch/engines/index.ts";
import { workersOf } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import type { ImageVerdict, Lane, Output } from "../../model/page.ts";

/** A lane with what the rest of its output says about it. */
export interface PlacedLane extends Lane {
  page: string;
  title: string;
  frozen?: string;
  verdicts: ImageVerdict[];
}

export function placedLanes(output: Output | undefined): Map<string, PlacedLane> {
  const lanes = output?.pages.flatMap(({ id, title, frozen, lanes }) =>
    lanes.map((lane): PlacedLane => {
      const hardware = output.hardware.find((each) => each.id === lane.hardware)?.label ?? lane.hardware.toUpperCase();
      const engine = ENGINES.find((each) => each.id === lane.engine)?.title ?? lane.engine;
      return {
        ...lane,
        page: id,
        title: [title, hardware, engine, ...marksOf(lane, lanes)].join(" "),
        frozen,
        verdicts: output.images.filter(({ image }) => lane.points.some((point) => point.image === image)),
      };
    }),
  );
  return new Map(lanes?.map((lane) => [lane.key, lane]));
}

/** What tells a lane from the others of its page, hardware and engine. */
function marksOf(lane: Lane, onPage: Lane[]): string[] {
  let alike = onPage.filter((each) => each !== lane && each.hardware === lane.hardware && each.engine === lane.engine);
  const marks: string[] = [];
  for (const markOf of [({ precision }: Lane) => precision.toUpperCase(), servingMode]) {
    const same = alike.filter((each) => markOf(each) === markOf(lane));
    if (same.length < alike.length) marks.push(markOf(lane));
    alike = same;
  }
  return alike.length > 0 ? [`\`${lane.key}\``] : marks;
}

function servingMode({ points }: Lane): string {
  const modes = points.map(({ launch }) =>
    workersOf(launch).some(({ role }) => role === "decode") ? "disagg" : "agg",
  );
  return unique(modes).sort().join(" and ");
}
