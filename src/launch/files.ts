import type { LaunchFile, Process } from "../model/launch.ts";

export function namesFile({ cmd, args, env, preamble = [] }: Process, { name }: LaunchFile): boolean {
  const holdsName = (text: string): boolean => text.includes(name);
  return [cmd, ...preamble, ...Object.values(env)].some(holdsName) || args.some((arg) => arg.some(holdsName));
}

/** A launch's files, without those that only its former processes or settings named. */
export function filesStillRead(before: { files: LaunchFile[]; processes: Process[] }, after: Process[]): LaunchFile[] {
  const isRead = (file: LaunchFile, among: Process[]): boolean => among.some((process) => namesFile(process, file));
  return before.files.filter((file) => isRead(file, after) || !isRead(file, before.processes));
}
