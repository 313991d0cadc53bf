import { hasFlag } from "../../model/args.ts";
import type { Process } from "../../model/launch.ts";
import type { Settings } from "./support.ts";

export const DYNAMO_ONLY = "only Dynamo reads it";
export const OTHER_TIER = "belongs to the measured KV tier";

/** The flags and variables through which any engine's processes talk to Dynamo. */
export const DYNAMO_SETTINGS = new RegExp(
  "^(--(dyn-.*|(no-)?router-.*|(request|event)-plane|kv-events-config|discovery-backend|store-kv|endpoint|namespace|" +
    "migration-limit|frontend-decoding)|DYN_.*|DYNAMO_.*|ETCD_.*|NATS_SERVER)$",
);

/** The variables that attach a worker to a Mooncake store. Others also serve prefill and decode transfer. */
export const STORE_VARIABLES = /^MOONCAKE_(MASTER|TE_META_DATA_SERVER|GLOBAL_SEGMENT_SIZE|STANDALONE_STORAGE)$/;

export function namesOf({ args, env }: Settings): string[] {
  return [...args.map(([flag]) => flag), ...Object.keys(env)];
}

export function pickSettings({ args, env }: Settings, isPicked: (name: string) => boolean): Settings {
  return {
    args: args.filter(([flag]) => isPicked(flag)),
    env: Object.fromEntries(Object.entries(env).filter(([name]) => isPicked(name))),
  };
}

/** Takes out the flags and variables that match, and records why. */
export function dropSettings(process: Process, names: RegExp, reason: string): Process {
  const dropped = namesOf(process).filter((name) => names.test(name));
  if (dropped.length === 0) return process;
  const removed = [...process.removed, ...dropped.map((name) => ({ name, reason }))];
  return { ...process, ...pickSettings(process, (name) => !dropped.includes(name)), removed };
}

/** The process's own values win. */
export function addSettings(process: Process, { args = [], env = {} }: Partial<Settings>): Process {
  const added = namesOf({ args, env });
  if (added.length === 0) return process;
  return {
    ...process,
    args: [...process.args, ...args.filter(([flag]) => !hasFlag(process.args, flag))],
    env: { ...process.env, ...env, ...process.env },
    removed: process.removed.filter(({ name }) => !added.includes(name)),
  };
}

export function renameFlag(process: Process, from: string, to: string): Process {
  if (!hasFlag(process.args, from)) return process;
  return { ...process, args: process.args.map((arg) => (arg[0] === from ? [to, ...arg.slice(1)] : arg)) };
}
