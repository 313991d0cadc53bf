/** The lines of a script that could have set a flag or variable. A line that spells out another value is ruled out. */
export function scriptLines(text: string, name: string, value: string): number[] {
  const escaped = name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const sets = name.startsWith("-")
    ? new RegExp(`(?<![\\w-])${escaped}(?![\\w.-])["']?[ =]*(\\S*)`)
    : new RegExp(`(?<![\\w$\\{])${escaped}(?:=(\\S*)|\\s*$)`);
  const found = text.split("\n").flatMap((line, index) => {
    const match = /^\s*(?:#|echo\b)/.test(line) ? null : sets.exec(line);
    return match ? [{ line: index + 1, written: (match[1] ?? "").replace(/^["']|["');]+$/g, "") }] : [];
  });
  const possible = found.filter(({ written }) => written === value || written === "" || written.includes("$"));
  return (value !== "" && possible.length > 0 ? possible : found).map(({ line }) => line);
}
