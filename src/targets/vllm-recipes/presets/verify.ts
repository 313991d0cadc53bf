import { LaneError } from "../../../model/errors.ts";
import { placeholdersIn, splitAtPlaceholders } from "../../../model/placeholders.ts";
import { isPrintable } from "../../../model/plain-text.ts";
import { shownCommand } from "../builder/build.ts";
import type { BuilderCommand, Delta } from "../builder/preset.ts";
import type { BuilderScope } from "../builder/scope.ts";
import { type Flag, flagsOf, isValue, WIRED } from "../builder/tokens.ts";
import { agrees, isOwnAddress } from "./draft.ts";
import type { Worker } from "./workers.ts";

const BARE = /^[\w@%+=:,./-]*$/;
/** Variables that differ by node or by worker, or that a preamble computes. */
const PER_PROCESS = /\$(NODE_RANK|LOCAL_\w+|PORT|BOOTSTRAP_PORT|KV_EVENTS_CONFIG)\b/;

/** The builder quotes only the first value of a flag, and leaves a lone `$NAME` for the shell to expand. */
function isPastedIntact(token: string, previous: string | undefined): boolean {
  const hasStrayPort = token.replaceAll('"http_port":"{port}"', "").includes("{port}");
  if (PER_PROCESS.test(token) || hasStrayPort || !isPrintable(token)) return false;
  if (/^\$[A-Z_][A-Z0-9_]*$/.test(token)) return placeholdersIn(token).size > 0;
  return BARE.test(token) || (isValue(token) && previous !== undefined && !isValue(previous));
}

/** The builder does not quote the value of a variable. */
function isPlainValue(value: string): boolean {
  return !PER_PROCESS.test(value) && splitAtPlaceholders(value).every((part, at) => at % 2 === 1 || BARE.test(part));
}

function requireIntact(shown: BuilderCommand, { args, env, image }: Worker): void {
  const flag = flagsOf(shown.args).find(({ token, values }) =>
    [token, ...values].some((each, at, all) => args.includes(each) && !isPastedIntact(each, all[at - 1])),
  );
  const variable = Object.keys(env).find((name) => shown.env[name] === env[name] && !isPlainValue(env[name] ?? ""));
  const culprit = flag?.token ?? variable ?? (BARE.test(image) ? undefined : "the image");
  if (culprit) throw new LaneError(`the builder cannot pass the value of ${culprit} to the shell as it is meant`);
}

function requireSameFlags(shown: Flag[], wanted: Flag[]): void {
  const missing = wanted.find((flag) => !shown.some((each) => agrees(each, flag)));
  if (missing) throw new LaneError(`the builder would drop or change ${missing.token}`);
  const extra = shown.find((flag) => !wanted.some((each) => agrees(flag, each)) && !isOwnAddress(flag, wanted));
  if (extra) throw new LaneError(`a preset cannot remove the recipe's ${extra.token}`);
}

function variableCaveats(shown: BuilderCommand, { env, role }: Worker): string[] {
  const worker = role === "agg" ? "the worker" : `the ${role} workers`;
  const listed = (entries: string[][]): string => entries.map(([name, value]) => `\`${name}=${value}\``).join(", ");
  const added = Object.entries(shown.env).filter(([name, value]) => value !== WIRED && !Object.hasOwn(env, name));
  const lost = Object.entries(env).filter(([name, value]) => shown.env[name] !== value && shown.env[name] !== WIRED);
  return [
    added.length > 0 && `The recipe adds ${listed(added)} to ${worker}, which a preset cannot unset. Leave that out.`,
    lost.length > 0 && `The builder drops ${listed(lost)} from ${worker}. Set that by hand.`,
  ].filter((caveat) => caveat !== false);
}

function quotingCaveats({ args }: BuilderCommand): string[] {
  return flagsOf(args)
    .filter(({ values }) => values.some((value) => !/^\$\w+$/.test(value) && placeholdersIn(value).size > 0))
    .map(({ token }) => `The builder quotes the value of ${token}, so fill in its placeholders by hand.`);
}

/**
 * Applies the delta to the recipe, and compares. A differing flag throws. What remains are the caveats: the
 * differences that the format cannot avoid, and that a reader can undo.
 */
export function verify(scope: BuilderScope, delta: Delta, workers: Worker[]): string[] {
  return workers.flatMap((worker) => {
    const shown = shownCommand(scope, delta, worker.role);
    requireSameFlags(flagsOf(shown.args), flagsOf(worker.args));
    requireIntact(shown, worker);
    return [...variableCaveats(shown, worker), ...quotingCaveats(shown)];
  });
}
