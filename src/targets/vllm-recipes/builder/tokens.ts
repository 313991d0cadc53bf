/** Stands for an address, a port or a rank that the builder fills in for each node. */
export const WIRED = "<wired>";

/** A flag with its values, as the engine reads them. */
export interface Flag {
  /** As written. It holds the value too in `--name=value`. */
  token: string;
  /** With hyphens, and without a value. */
  name: string;
  values: string[];
}

export function hyphenated(flag: string): string {
  return flag.startsWith("--") ? flag.replaceAll("_", "-") : flag;
}

/** The builder gives a flag at most one value, and none that starts with a dash. */
export function isValue(token: string | undefined): token is string {
  return token !== undefined && !token.startsWith("-");
}

function unitsOf(tokens: string[]): string[][] {
  return tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    if (!isValue(token)) return [isValue(next) ? [token, next] : [token]];
    return index > 0 && !isValue(tokens[index - 1]) ? [] : [[token]];
  });
}

/** The builder keeps the last of each spelling of a flag, and every word that it takes for no flag's value. */
export function deduplicated(tokens: string[]): string[] {
  const units = unitsOf(tokens.filter(Boolean));
  const last = new Map(units.map((unit) => [unit[0], unit]));
  return units.filter((unit) => isValue(unit[0]) || last.get(unit[0]) === unit).flat();
}

export function without(tokens: string[], flags: string[]): string[] {
  const names = flags.map(hyphenated);
  return unitsOf(tokens)
    .filter(([flag = ""]) => !names.includes(hyphenated(flag)))
    .flat();
}

export function flagsOf(tokens: string[]): Flag[] {
  const flags: Flag[] = [];
  for (const token of tokens) {
    const [, name = token, value] = token.match(/^(--?[A-Za-z][^=]*)(?:=(.*))?$/s) ?? [];
    const previous = flags.at(-1);
    if (previous && !/^--?[A-Za-z]/.test(token)) previous.values.push(token);
    else flags.push({ token, name: hyphenated(name), values: value === undefined ? [] : [value] });
  }
  return flags;
}

export function valueOfFlag(tokens: string[], name: string): string | undefined {
  return flagsOf(tokens).findLast((flag) => flag.name === name)?.values[0];
}
