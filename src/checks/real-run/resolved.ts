import type { Process } from "../../model/launch.ts";
import { flagSettings, isExcused, isSameValue, matchesAny, type RunComparison } from "./compare.ts";

function asText(value: unknown): string {
  if (Array.isArray(value) && value.every((each) => typeof each !== "object")) return value.join(" ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Without regard to how Python prints a number, a list or a member of an enumeration. */
function meansTheSame(ours: string, printed: string): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[\s,[\]"]+/g, " ")
      .trim();
  const [a, b] = [plain(ours), plain(printed)];
  return (
    isSameValue(ours, printed) || a === b || Number(ours) === Number(printed) || /^[a-z]\w*\.(\w+)$/.exec(b)?.[1] === a
  );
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
    // A bare flag may store any constant.
    if (ran === undefined || (value === "" && ran !== "true" && ran !== "false")) return [];
    const ours = value || String(!negated);
    return [meansTheSame(ours, ran) ? undefined : `${name} is ${value || "set"}, but the engine started with ${ran}`];
  });
}
