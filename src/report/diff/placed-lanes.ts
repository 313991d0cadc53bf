import { ENGINES } from "../../launch/engines/index.ts";
import { hardwareLabel } from "../../model/lanes.ts";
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
      const hardware = hardwareLabel(output.hardware, lane.hardware);
      const engine = ENGINES.find((each) => each.id === lane.engine)?.title ?? lane.engine;
      return {
        ...lane,
        page: id,
        title: [title, hardware, engine, markOf(lane, lanes)].join(" ").trimEnd(),
        frozen,
        verdicts: output.images.filter(({ image }) => lane.points.some((point) => point.image === image)),
      };
    }),
  );
  return new Map(lanes?.map((lane) => [lane.key, lane]));
}

/** The words of its key that tell a lane from the others of its page, hardware and engine. */
function markOf(lane: Lane, onPage: Lane[]): string {
  const alike = onPage.filter(({ hardware, engine }) => hardware === lane.hardware && engine === lane.engine);
  const isShared = (word: string): boolean => alike.every(({ key }) => key.split("-").includes(word));
  return lane.key
    .split("-")
    .filter((word) => word !== lane.engine && !isShared(word))
    .join("-");
}
