import { orLaneError } from "../../lanes/reader.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { engineFor } from "../../launch/engines/index.ts";
import { LaneError } from "../../model/errors.ts";

/** Sorts main's keys into those worth attributing and those that cannot be mirrored, with the reason. */
export async function sortMainKeys(
  { reader, pin }: Upstream,
  keys: string[],
): Promise<{ readable: string[]; unreadable: Map<string, string> }> {
  const master = await reader.masterAt(pin);
  const unreadable = new Map<string, string>();
  for (const key of keys) {
    const engine = await orLaneError(() => engineFor(master.lane(key).framework));
    if (engine instanceof LaneError) unreadable.set(key, engine.message);
  }
  return { readable: keys.filter((key) => !unreadable.has(key)), unreadable };
}
