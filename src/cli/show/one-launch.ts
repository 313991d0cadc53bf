import { launchText } from "../../launch/shell-text.ts";
import { unique } from "../../model/collections.ts";
import type { CommandSet } from "../../model/command-set.ts";
import type { Point } from "../../model/page.ts";
import { alignColumns, counted } from "../../model/plain-text.ts";
import { deploymentNumber, deploymentTitle, type Filters, type Match, optionsOf, usage } from "./select.ts";

/** The script of the one launch that the filters mean. What they leave open is as submitted. */
export function oneLaunchText(matches: Match[], filters: Filters, repoUrl: string): string {
  const match = onlyMatch(matches, filters);
  const { point, sets } = match;
  const set = sets.find(({ router, kv }) => router === point.launch.router || kv === point.launch.kv) ?? sets[0];
  if (!set) throw new Error("A match has at least one command set.");
  const twins = matches.filter((other) => other !== match).map((other) => choiceOf(other.point).join(": "));
  return launchText(set, repoUrl, [...otherSets(point, set), ...twins]);
}

/** Of twins that differ in their measured tier, the one that ran what was asked for is meant. */
function onlyMatch(matches: Match[], { lane, conc }: Filters): Match {
  const areTwins = unique(matches.map(({ point }) => point.deployment)).length === 1;
  const ran = matches.filter(({ sets }) => sets.some(({ derived }) => !derived));
  const [match, ...others] = areTwins && ran.length > 0 ? ran : matches;
  if (match && others.length === 0) return match;
  throw usage(
    `${lane} serves concurrency ${conc} in ${counted(matches.length, "deployment")}. Choose one:`,
    alignColumns(matches.map(({ point }) => choiceOf(point))),
  );
}

function choiceOf(point: Point): string[] {
  return [`--deployment ${deploymentNumber(point)}`, deploymentTitle(point)];
}

function otherSets({ launch, variants, unavailable }: Point, shown: CommandSet): string[] {
  const others = [
    `${optionsOf(launch)} (submitted)`,
    ...variants.map((variant) => `${optionsOf(variant)} (derived, not run)`),
  ].filter((line) => !line.startsWith(`${optionsOf(shown)} (`));
  const missing = unavailable.map(({ router, kv, reason }) => {
    const options = [router && `--router ${router}`, kv && `--kv ${kv}`].filter(Boolean).join(" ");
    return `${options} is unavailable: ${reason}`;
  });
  return [...others, ...missing];
}
