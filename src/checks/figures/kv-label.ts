import { workersOf } from "../../model/args.ts";
import { lookUp } from "../../model/collections.ts";
import type { FigureRule } from "./rule.ts";

export const kvLabel: FigureRule = {
  code: "kv-label",
  fix: "Make the row's kv-offloading and kv-offload-backend say what the workers run, or change the workers.",
  faultOf({ launch, labels: { kvOffloading, kvBackend } }, { kvBackends }) {
    const { kv } = launch;
    const backend = Object.keys(kvBackends).find((name) => kvBackends[name]?.includes(kv)) ?? kv;
    const right = kv === "none" ? "do not offload (right: none)" : `offload to ${kv} (right: dram, ${backend})`;
    const fault = (label: string): string =>
      `The master config says ${label}, but the workers ${right}, so the dashboard shows the wrong KV offload.`;
    if (kvOffloading === "none") return kv === "none" ? undefined : fault("kv-offloading none");
    // A backend that is not listed may be one that no engine's reader knows.
    const tiers = kvBackend ? lookUp(kvBackends, kvBackend) : undefined;
    if (!tiers || tiers.includes(kv)) return undefined;
    // One tier may store into another, as HiCache does into Mooncake.
    const isStore =
      kv !== "none" && workersOf(launch).some(({ args }) => args.some(([, value]) => value === kvBackend));
    return isStore ? undefined : fault(`kv-offloading ${kvOffloading} with ${kvBackend}`);
  },
};
