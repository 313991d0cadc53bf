import { groupBy, unique } from "../../../model/collections.ts";
import { isMeasured } from "../../../model/command-set.ts";
import type { Point } from "../../../model/page.ts";
import { blocks, code, escapeText, table } from "../../../report/markdown-text.ts";
import { deploymentName, tierName, topologyOf } from "../wording.ts";
import type { GuideSetting } from "./settings.ts";

const LONGEST_CELL_VALUE = 32;
/** With more settings than this, they are the rows. */
const MOST_COLUMNS = 6;

/** Undefined for a value that is too long for a cell. */
function valueText(value: string | undefined, { values }: GuideSetting): string | undefined {
  if (value === undefined) return values.includes("") ? "no" : "default";
  if (value === "") return "yes";
  if (value.length > LONGEST_CELL_VALUE) return undefined;
  return /^[\d.]+$/.test(value) ? value : code(value);
}

function settingName({ role, name, key }: GuideSetting): string {
  return [role, key !== undefined && `${code(key)} in`, code(name)].filter(Boolean).join(" ");
}

/** Groups points by deployment. Those of one name and concurrency are told apart by their detail, or else numbered. */
function deploymentsOf(points: Point[]): Map<string, Point[]> {
  const nameOf = unique(points.map(tierName)).length > 1 ? deploymentName : topologyOf;
  const twinsOf = (a: Point): Point[] =>
    points.filter((b) => nameOf(a) === nameOf(b) && a.concs.some((conc) => b.concs.includes(conc)));
  const ambiguous = points.filter((point) => twinsOf(point).length > 1).map(nameOf);
  return groupBy(points, (point) => {
    const name = nameOf(point);
    if (!ambiguous.includes(name)) return name;
    const at = twinsOf(point)
      .filter(({ detail }) => detail === point.detail)
      .indexOf(point);
    return [name, point.detail, at > 0 && `alternative ${at}`].filter(Boolean).join(", ");
  });
}

/** A deployment's cells. Each lists its values in the order of the concurrencies, or one if it is constant. */
function rowOf(deployment: Point[], points: Point[], settings: GuideSetting[]): string[] {
  const runs = deployment
    .flatMap((point) => point.concs.map((conc) => ({ point, conc })))
    .sort((a, b) => a.conc - b.conc);
  const cells = settings.map((setting) => {
    const texts = runs.map(({ point }) => valueText(setting.values[points.indexOf(point)], setting));
    return (unique(texts).length > 1 ? texts : texts.slice(0, 1)).join(", ");
  });
  return [runs.map(({ point, conc }) => `${conc}${isMeasured(point) ? "" : " (not measured)"}`).join(", "), ...cells];
}

/** One table of what varies. Settings with long values are only named, below it. */
export function settingsTable(points: Point[], varying: GuideSetting[]): string {
  const settings = varying.filter((setting) => setting.values.every((value) => valueText(value, setting)));
  const long = varying.filter((setting) => !settings.includes(setting));
  const header = ["Deployment", "Concurrency", ...settings.map(settingName)];
  const rows = [...deploymentsOf(points)].map(([name, deployment]) => [
    escapeText(name),
    ...rowOf(deployment, points, settings),
  ]);
  const [first = [], ...turned] = header.map((title, column) => [title, ...rows.map((row) => row[column] ?? "")]);
  return blocks(
    settings.length > MOST_COLUMNS ? table(first, turned) : table(header, rows),
    long.length > 0 && `The presets also vary ${long.map(settingName).join(", ")}.`,
  );
}
