import { flagValue } from "../../model/args.ts";
import { type JsonObject, parseJsonObject } from "../../model/json-value.ts";
import type { Arg, Process, Removal } from "../../model/launch.ts";
import { hyphenated } from "../recipe/arguments.ts";
import { dropSettings } from "../variants/settings.ts";

const FORCES_ACCEPTANCE = "synthetic acceptance";

/** For parsers that take `_` and `-` alike. */
export function withHyphens(args: Arg[]): Arg[] {
  return args.map((arg): Arg => (arg[0].includes("_") ? [arg[0].replace(/^[^.]*/, hyphenated), ...arg.slice(1)] : arg));
}

/** A parallel size, 1 where it is unset or left to the engine. */
export function sizeOf(value: unknown): number {
  return positiveNumber(value) ?? 1;
}

export function sizeFlag(args: Arg[], ...flags: string[]): number {
  return sizeOf(flagValue(args, ...flags));
}

export function positiveNumber(value: unknown): number | undefined {
  const number = Number(value);
  return Number.isFinite(number) && number > 0 ? number : undefined;
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A JSON object to read from: unlike in `parseJsonObject`, every number is a number. */
export function jsonObject(text = ""): JsonObject | undefined {
  return parseJsonObject(text) && JSON.parse(text);
}

/** Such as `MTP 3` or `DSpark 5`. */
export function speculationLabel(method: string, ...sizes: (number | undefined)[]): string {
  const titles = new Map([
    ["dspark", "DSpark"],
    ["dflash", "DFlash"],
  ]);
  const title = titles.get(method) ?? method.toUpperCase();
  return sizes.includes(undefined) ? title : `${title} ${sizes.join("-")}`;
}

/** Removes the flags and variables that force an acceptance length. */
export function withoutAcceptanceSettings(worker: Process, names: RegExp): Process {
  return dropSettings(worker, names, FORCES_ACCEPTANCE);
}

export function acceptanceRemoval(name: string): Removal {
  return { name, reason: FORCES_ACCEPTANCE };
}
