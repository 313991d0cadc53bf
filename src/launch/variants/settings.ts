import { hasFlag } from "../../model/args.ts";
import type { Process } from "../../model/launch.ts";
import type { ProcessSettings } from "./support.ts";

export const OTHER_TIER = "belongs to the measured KV tier";

/** The variables that attach a worker to a KV store. Others of Mooncake's also serve prefill and decode transfer. */
export const STORE_VARIABLES =
  /^(MOONCAKE_(MASTER|TE_META_DATA_SERVER|GLOBAL_SEGMENT_SIZE|STANDALONE_STORAGE)|UMBP_.*)$/;

export function namesOf({ args, env }: ProcessSettings): string[] {
  return args.map((arg) => arg[0]).concat(Object.keys(env));
}

export function pickSettings({ args, env }: ProcessSettings, isPicked: (name: string) => boolean): ProcessSettings {
  const picked: ProcessSettings["env"] = {};
  for (const name of Object.keys(env)) if (isPicked(name)) picked[name] = env[name] ?? "";
  return { args: args.filter((arg) => isPicked(arg[0])), env: picked };
}

/** Takes out the flags and variables that match, and records why. */
export function dropSettings(process: Process, names: RegExp, reason: string): Process {
  const dropped = namesOf(process).filter((name) => names.test(name));
  if (dropped.length === 0) return process;
  const removed = process.removed.concat(dropped.map((name) => ({ name, reason })));
  return { ...process, ...pickSettings(process, (name) => !dropped.includes(name)), removed };
}

/** The process's own values win. A setting that comes back no longer counts as removed. */
export function addSettings(process: Process, { args = [], env = {} }: Partial<ProcessSettings>): Process {
  const flags = args.filter((arg) => !process.args.some((own) => own[0] === arg[0]));
  const variables = Object.entries(env).filter(([name]) => !(name in process.env));
  const added = [...flags, ...variables].map(([name]) => name);
  if (added.length === 0) return process;
  return {
    ...process,
    args: process.args.concat(flags),
    env: variables.length > 0 ? { ...process.env, ...Object.fromEntries(variables) } : process.env,
    removed: process.removed.filter(({ name }) => !added.includes(name)),
  };
}

export function renameFlag(process: Process, from: string, to: string): Process {
  if (!hasFlag(process.args, from)) return process;
  return { ...process, args: process.args.map((arg) => (arg[0] === from ? [to, ...arg.slice(1)] : arg)) };
}
