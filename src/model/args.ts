import type { Arg, Process } from "./launch.ts";

/** The last of the given spellings, since that is the one an argument parser keeps. */
export function findArg(args: readonly Arg[], ...flags: string[]): Arg | undefined {
  return args.findLast((arg) => flags.includes(arg[0]));
}

export function hasFlag(args: readonly Arg[], ...flags: string[]): boolean {
  return findArg(args, ...flags) !== undefined;
}

export function flagValue(args: readonly Arg[], ...flags: string[]): string | undefined {
  return findArg(args, ...flags)?.[1];
}

export function flagNumber(args: readonly Arg[], ...flags: string[]): number | undefined {
  const value = Number(flagValue(args, ...flags));
  return Number.isFinite(value) ? value : undefined;
}

/** Replaces the flag where it stands, or appends it. */
export function withArg(args: readonly Arg[], arg: Arg): Arg[] {
  return hasFlag(args, arg[0]) ? args.map((each) => (each[0] === arg[0] ? arg : each)) : [...args, arg];
}

export function withoutFlags(args: readonly Arg[], ...flags: string[]): Arg[] {
  return args.filter(([flag]) => !flags.includes(flag));
}

/** Changes the value of every flag and variable. */
export function mapValues<T extends Pick<Process, "args" | "env">>(command: T, map: (value: string) => string): T {
  return {
    ...command,
    env: Object.fromEntries(Object.entries(command.env).map(([name, value]) => [name, map(value)])),
    args: command.args.map(([flag, ...values]): Arg => [flag, ...values.map(map)]),
  };
}

export function workersOf(launch: { processes: Process[] }): Process[] {
  return launch.processes.filter((process) => process.kind === "worker");
}

/** Names a process uniquely within its launch: "prefill worker", "router". */
export function processTitle({ kind, role, name }: Pick<Process, "kind" | "role" | "name">): string {
  return [role, kind, name && `(${name})`].filter(Boolean).join(" ");
}

/** The workers whose flags decide the KV tier. */
export function cachingWorkers({ processes }: { processes: Process[] }): Process[] {
  return processes.filter(({ kind, role }) => kind === "worker" && role !== "decode");
}
