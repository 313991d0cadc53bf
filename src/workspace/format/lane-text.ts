import type { Lane } from "../../model/page.ts";
import { digestOf } from "../../sources/digest.ts";
import { buildCache } from "../../sources/disk-cache.ts";
import { storedFormOf } from "./decode-lane.ts";
import { encodeLane } from "./encode-lane.ts";
import { jsonText } from "./json-text.ts";

const texts = new WeakMap<Lane, string>();

/** Finding a lane's compact form takes several times as long as seeing that it is the lane of last time. */
export function laneText(lane: Lane): string {
  const known = texts.get(lane);
  if (known) return known;
  const cache = buildCache<{ digest: string; text: string }>("lane-text");
  const [digest, last] = [digestOf(lane), cache.get(lane.key)];
  const text = last?.digest === digest ? last.text : jsonText(encodeLane(lane)).trimEnd();
  if (last?.digest !== digest) cache.set(lane.key, { digest, text });
  texts.set(lane, text);
  return text;
}

/** True if a lane that was read would be written again as it is. It decodes nothing, and false proves nothing. */
export function isStoredAlike(read: Lane, fresh: Lane): boolean {
  const stored = storedFormOf(read);
  return !!stored && JSON.stringify(stored) === JSON.stringify(JSON.parse(laneText(fresh)));
}
