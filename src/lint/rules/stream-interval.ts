import { withHyphens } from "../../launch/engines/flags.ts";
import { flagNumber, workersOf } from "../../model/args.ts";
import type { Launch } from "../../model/launch.ts";
import { fileLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

const IN_CONFIG_FILE = /^\s*"?stream_interval"?: *(\d+)/gm;

/** The client times what it receives, so a long interval hides decoding inside the time to the first token. */
export const streamInterval: LaneRule = {
  code: "stream-interval",
  observe: ({ tree, points, facts: { maxStreamInterval } }) =>
    observeEach(points, async (point) => {
      const { row, source, launch } = point;
      const longest = longestInterval(launch);
      if (row.sequence || longest <= maxStreamInterval) return [];
      const at = await fileLine(
        tree,
        source.path,
        new RegExp(`stream.interval.*\\b${longest}\\b`, "i"),
        source.override,
      );
      const text = `The stream interval is ${longest} tokens (right: at most ${maxStreamInterval}).`;
      return [fault(at ?? { file: source.path }, text, "Lower it in every role.", point)];
    }),
};

function longestInterval(launch: Launch): number {
  return Math.max(
    0,
    ...workersOf(launch).map(({ args }) => flagNumber(withHyphens(args), "--stream-interval") ?? 0),
    ...launch.files.flatMap(({ content }) => [...content.matchAll(IN_CONFIG_FILE)].map(([, tokens]) => Number(tokens))),
  );
}
