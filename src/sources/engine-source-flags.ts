import type { FlagSource } from "../model/pipeline/images.ts";
import { matchesWildcard } from "../model/wildcard.ts";

type FlagSyntax = Pick<FlagSource, "flagClasses" | "flexible" | "syntax">;

const COMMENT_OR_STRING =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/g;
const FLAG_STRING = /^["'](--?[A-Za-z][\w-]*)["']$/;
const FLAGS = /(?<=")-[\w-]+(?=")/g;
/** A field of a class: its name, and the rest of its statement. */
const FIELD = /^ {4}([a-z]\w*): (.*(?:\n(?: {5}| {4}[\])]).*)*)/gm;

/** The flags that a program's source declares, read as text: the source is never run. */
export function declaredFlags(source: string, dialect: FlagSyntax): string[] {
  if (dialect.syntax === "clap") return clapFlags(source);
  return dialect.syntax === "strings" ? flagStrings(source) : argparseFlags(source, dialect);
}

/** For Python that declares its flags through helpers of its own: every string that is a flag, and its `--no-` form. */
function flagStrings(source: string): string[] {
  const flags = withoutProse(source.replace(/(?<=["']--)\{\w+\}/g, "")).match(FLAGS) ?? [];
  return [...flags, ...flags.flatMap(negated)];
}

/** The fields of Rust structs that have `#[arg(long)]`, with their aliases. */
function clapFlags(source: string): string[] {
  const fields = source
    .replace(/^\s*\/\/.*/gm, "")
    .split(/#\[(?:arg|clap)\(/)
    .slice(1);
  return fields.flatMap((text) => {
    const [, options = "", field] = /^(.*?)\)\]\s*(?:pub(?:\(\w+\))? )?(\w+):/s.exec(text) ?? [];
    const named = [...options.matchAll(/\b(?:long|(?:visible_)?alias)\s*=\s*"([\w-]+)"/g)].map(
      ([, name]) => `--${name}`,
    );
    return field && /\blong\s*(?:,|$)/.test(options) ? [dashed(field), ...named] : named;
  });
}

function argparseFlags(source: string, dialect: FlagSyntax): string[] {
  const code = withoutProse(source);
  const fields = classFields(code);
  const flags = [
    ...code
      .split(/\badd_argument\(/)
      .slice(1)
      .flatMap(flagsOfCall),
    ...fields.filter((field) => isFlag(field, dialect)).flatMap(flagsOfField),
  ];
  if (!dialect.flexible) return flags;
  const booleans = fields.filter(({ rest }) => /^[^=]*\bbool\b/.test(rest)).map(({ name }) => dashed(name));
  return [...flags, ...flags.filter((flag) => booleans.includes(flag)).flatMap(negated)];
}

/** The modules of a package that the source imports. */
export function importedModules(source: string, packageName: string): string[] {
  return [...withoutProse(source).matchAll(/^\s*from ([\w.]+)\.(\w+) import\b/gm)].flatMap(([, from, module]) =>
    from === packageName && module ? [module] : [],
  );
}

/** Drops comments, and empties every string that is not a flag, so that help text declares nothing. */
function withoutProse(source: string): string {
  return source.replace(COMMENT_OR_STRING, (text) => (text[0] === "#" ? "" : `"${FLAG_STRING.exec(text)?.[1] ?? ""}"`));
}

function flagsOfCall(afterParenthesis: string): string[] {
  const call = upToClosing(afterParenthesis);
  // SGLang keeps a removed flag only to refuse it with this message.
  if (/\berror_message\s*=/.test(call)) return [];
  return withNegations(/^(?:\s*"[\w-]*"\s*,?)*/.exec(call)?.[0].match(FLAGS) ?? [], call);
}

function upToClosing(text: string): string {
  let depth = 1;
  for (const { 0: parenthesis, index } of text.matchAll(/[()]/g)) {
    depth += parenthesis === "(" ? 1 : -1;
    if (depth === 0) return text.slice(0, index);
  }
  return text;
}

interface Field {
  className: string;
  name: string;
  rest: string;
}

function classFields(code: string): Field[] {
  return code.split(/^(?=[A-Za-z_@])/m).flatMap((block) => {
    const className = /^class (\w+)/.exec(block)?.[1];
    if (!className) return [];
    return [...block.matchAll(FIELD)].map(([, name = "", rest = ""]) => ({ className, name, rest }));
  });
}

function isFlag({ className, rest }: Field, { flagClasses }: FlagSyntax): boolean {
  if (flagClasses.some((pattern) => matchesWildcard(pattern, className))) return true;
  return /^(?:A|Annotated)\[/.test(rest) && !/\bno_cli\s*=\s*True|\bDerived\(/.test(rest);
}

function flagsOfField({ name, rest }: Field): string[] {
  const cliName = /\bcli_name\s*=\s*"(-[\w-]+)"/.exec(rest)?.[1];
  const aliases = /\baliases\s*=\s*[[(]([^\])]*)/.exec(rest)?.[1]?.match(FLAGS) ?? [];
  return withNegations([cliName ?? dashed(name), ...aliases], rest);
}

function withNegations(flags: string[], declaration: string): string[] {
  return declaration.includes("BooleanOptionalAction") ? [...flags, ...flags.flatMap(negated)] : flags;
}

function negated(flag: string): string[] {
  return flag.startsWith("--") ? [`--no-${flag.slice(2)}`] : [];
}

function dashed(field: string): string {
  return `--${field.replaceAll("_", "-")}`;
}
