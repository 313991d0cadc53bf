/** For each of just-bash's commands that has known faults, whether a use of it runs into one. */
const FAULTS: Record<string, (args: string[], lines: string[], output: string) => boolean> = {
  awk: (args, lines, output) =>
    /^(-v)?OFS=|^-F\n?[.|*+?^$]$|%[-\d.]*[eg]|[<>]=? *"\d/m.test(args.join("\n")) ||
    printsLargeNumber(args, lines, output),
  basename: splitsPathWrongly,
  dirname: splitsPathWrongly,
  cut: cutsWrongly,
  expr: (args) => args.some((arg) => /^(:|match|substr|index)$/.test(arg)),
  grep: (args) =>
    (args.some((arg) => /^-\w*[co]$/.test(arg)) && args.some((arg) => /^-[mABC]/.test(arg))) ||
    (!args.some((arg) => /^-\w*P/.test(arg)) && /\\[+?<>dt]/.test(args.join(" "))) ||
    (args.some((arg) => /^-\w*o/.test(arg)) && args.join("").includes("|")),
  sed: (args) => /\\[ULulEd<>\\]|\d[gI]$/m.test(args.join("\n")) || hasAlternatives(args),
  sort: sortsWrongly,
  uniq: (args) => args.some((arg) => /^-(\w*|-)c/.test(arg)),
  printf: printsWrongly,
  wc: (args) => !/^-[lwc]$/.test(args.filter((arg) => arg.startsWith("-")).join()),
  tr: (args) => args.some((arg) => /\\\d|\[.\*/.test(arg)),
};

/** Whether just-bash's command may give another result than the real one, for this input. */
export function isUnreliable([name = "", ...args]: string[], input: string, output: string): boolean {
  return FAULTS[name]?.(args, input.replace(/\n$/, "").split("\n"), output) ?? false;
}

/** Except with `%f`, mawk and gawk print a number from 2^31 on differently. */
function printsLargeNumber(args: string[], lines: string[], output: string): boolean {
  const isComputed = (digits: string): boolean => !lines.some((line) => line.includes(digits));
  const isLarge = output.match(/\d{10,}/g)?.some((digits) => Number(digits) >= 2 ** 31 && isComputed(digits));
  return /\de[-+]\d/.test(output) || (isLarge === true && !/%[\d.]*f/.test(args.join()));
}

function splitsPathWrongly(args: string[]): boolean {
  return args.some((arg) => /^(\/|-\w)$|\/\/[^/]*$/.test(arg));
}

/** It drops a line without the delimiter, and keeps the order of a list. */
function cutsWrongly(args: string[], lines: string[]): boolean {
  const text = args.join("\0");
  const list = /(?:^|\0)-[fc]\0?([\d,-]+)/.exec(text)?.[1];
  const numbers = list?.match(/\d+/g)?.map(Number) ?? [];
  if (!list || text.includes("--") || numbers.some((each, index) => each <= (numbers[index - 1] ?? 0))) return true;
  const delimiter = /(?:^|\0)-d\0?(.)/s.exec(text)?.[1] ?? "\t";
  return /(^|\0)-f/.test(text) && lines.some((line) => !line.includes(delimiter));
}

/** POSIX takes the longest alternative that matches, and JavaScript the first. */
function hasAlternatives(args: string[]): boolean {
  const isExtended = args.some((arg) => /^-\w*[Er]/.test(arg));
  return args.some((arg) => !arg.startsWith("s|") && arg.includes(isExtended ? "|" : "\\|"));
}

/** Beyond numbers and plain words, the order depends on the locale. */
function sortsWrongly(args: string[], lines: string[]): boolean {
  const options = args.filter((arg) => arg.startsWith("-")).join("");
  if (/[^-nruV]/.test(options)) return true;
  const plain = options.includes("n") ? /^\d+$/ : options.includes("V") ? /^\d+(\.\d+)*$/ : /^[a-z\d ]*$/;
  return !lines.every((line) => plain.test(line));
}

/** Bash rounds a long double, so a decimal that ends in 5 may go either way unless it is exact in binary. */
function printsWrongly(args: string[]): boolean {
  const [format = "", ...values] = args[0] === "-v" ? args.slice(2) : args;
  if (/^-v./.test(format) || /%[-+\d.]*[eguEG]|%'/.test(format)) return true;
  if (/%\d*[oxX]/.test(format) && values.some((value) => value.startsWith("-"))) return true;
  const precisions = [...format.matchAll(/%[-+\d]*\.(\d+)f/g)].map(([, digits]) => Number(digits));
  const isTie = (value: string): boolean =>
    precisions.includes(/\.(\d*)50*$/.exec(value)?.[1]?.length ?? -1) && !Number.isInteger(Number(value) * 1024);
  return values.some(isTie);
}

/** just-bash's printf and awk round with `toFixed`, which takes an exact half up where C takes it to the even digit. */
export function roundHalvesToEven(): void {
  const { toFixed } = Number.prototype;
  Number.prototype.toFixed = function (this: number, digits = 0): string {
    const [, kept] = new RegExp(`^(-?\\d+\\.\\d{${digits}})50*$`).exec(toFixed.call(this, 100)) ?? [];
    const truncated = kept?.replace(/\.$/, "");
    return truncated && /[02468]$/.test(truncated) ? truncated : toFixed.call(this, digits);
  };
}
