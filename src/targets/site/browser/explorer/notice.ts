import { type Child, code, joined } from "../dom.ts";
import { callout } from "../widgets.ts";
import { type Choice, FIELDS, fieldsOf } from "./choices.ts";
import { FIELD_TITLES } from "./labels.ts";

/** Warns where the launch shown may not be the one that a link was made for. */
export function linkNotice(address: Record<string, string>, choices: Choice[], shown: Choice): Child {
  const lostBy = (choice: Choice) =>
    FIELDS.filter((field) => address[field] !== undefined && address[field] !== fieldsOf(choice)[field]);
  const names = lostBy(shown).map((field) => [`${FIELD_TITLES[field]} `, code(address[field] ?? "")]);
  if (names.length > 0) {
    return callout("warn", "This is not the launch that your link names.", "Not found: ", joined(names, ", "), ".");
  }
  if (address.deployment !== undefined) {
    return askToCheck(
      "Your link names it by upstream's row number, which may have passed to another deployment since.",
    );
  }
  const fitting = address.shape && address.conc ? choices.filter((choice) => lostBy(choice).length === 0) : [];
  const hasRival = fitting.some(({ point, set }) => point !== shown.point && set.derived === shown.set.derived);
  return hasRival && askToCheck("The lane has several deployments that fit your link.");
}

function askToCheck(reason: string): Child {
  return callout("warn", "Check that this is the deployment you meant.", reason);
}
