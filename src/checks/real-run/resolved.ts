import type { Process } from "../../model/launch.ts";
import { flagSettings, isExcused, isSameValue, matchesAny, type RunComparison } from "./compare.ts";

function asText(value: unknown): string {
  if (Array.isArray(value) && value.every((each) => typeof each !== "object")) return value.join(" ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The dashboard gives a member of an enumeration as `Enumeration.MEMBER`, without its number. */
const MEMBER = /^[a-z]\w*\.([a-z]\w*)$/i;

/** Without regard to how Python prints a number, a list or a member of an enumeration. */
function meansTheSame(ours: string, printed: string): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[\s,[\]"]+/g, " ")
      .trim();
  const [a, b] = [plain(ours), plain(printed)];
  return isSameValue(ours, printed) || a === b || Number(ours) === Number(printed) || MEMBER.exec(b)?.[1] === a;
}

/** An engine may store any constant for a bare flag, settle `auto`, read a size such as 16k, or unset a renamed flag. */
function isComparable(value: string, printed: string): boolean {
  if (value === "") return printed === "true" || printed === "false";
  const isNumberOfMember = /^\d+$/.test(value) && MEMBER.test(printed);
  return printed !== "null" && !isNumberOfMember && !/^(?:auto|[\d.]+[kmg])$/i.test(value);
}

/**
 * For each of our flags that the engine printed, how it differs, or undefined. An engine prints its defaults too, so
 * a setting that only the run has proves nothing.
 */
export function compareResolved(
  process: Process,
  resolved: Record<string, unknown>,
  rules: RunComparison["rules"],
): (string | undefined)[] {
  const printed = flagSettings(
    Object.entries(resolved).map(([name, value]) => [`--${name.replaceAll("_", "-")}`, asText(value)]),
  );
  return [...flagSettings(process.args)].flatMap(([name, value]) => {
    if (isExcused(name, { process, rules }) || matchesAny(rules.adjusted, name)) return [];
    const spelled = name.replace(/^[^.]+/, (flag) => flag.replaceAll("_", "-"));
    const negated = value === "" && !printed.has(spelled) && spelled.startsWith("--no-");
    const ran =
      printed.get(negated ? spelled.replace("no-", "") : spelled) ?? printed.get(rules.printedAs[spelled] ?? "");
    if (ran === undefined || !isComparable(value, ran)) return [];
    const ours = value || String(!negated);
    return [meansTheSame(ours, ran) ? undefined : `${name} is ${value || "set"}, but the engine started with ${ran}`];
  });
}
