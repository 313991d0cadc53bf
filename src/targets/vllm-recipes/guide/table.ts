import { groupBy, remember } from "../../../model/collections.ts";
import type { Point } from "../../../model/page.ts";
import { blocks, bullets, code, escapeText, table } from "../../../report/markdown-text.ts";
import { concurrencies, deploymentName, isMeasured } from "../wording.ts";
import type { Setting } from "./settings.ts";

const LONGEST_CELL_VALUE = 32;
/** With more settings than this, they are the rows. */
const MOST_COLUMNS = 6;

/** Long values, with the names that stand for them in the table. */
type Footnotes = Map<string, string>;

function valueText(value: string | undefined, footnotes: Footnotes): string {
  if (value === undefined) return "unset";
  if (value === "") return "set";
  if (value.length <= LONGEST_CELL_VALUE) return code(value);
  return remember(footnotes, value, () => `value ${footnotes.size + 1}`);
}

/** One value, or each with its concurrencies. */
function cellOf({ values }: Setting, points: Point[], deployment: Point[], footnotes: Footnotes): string {
  const groups = [...groupBy(deployment, (point) => values[points.indexOf(point)])];
  return groups
    .map(([value, group]) => valueText(value, footnotes) + (groups.length > 1 ? ` at ${concurrencies(group)}` : ""))
    .join("; ");
}

function concurrencyCell(deployment: Point[]): string {
  const [measured, others] = [deployment.filter(isMeasured), deployment.filter((point) => !isMeasured(point))];
  return [concurrencies(measured), others.length > 0 && `${concurrencies(others)} (not measured)`]
    .filter(Boolean)
    .join("; ");
}

export function settingName({ role, name, key }: Setting): string {
  return [role, code(key === undefined ? name : `${name}.${key}`)].filter(Boolean).join(" ");
}

/** By name. Twins, which share a name and a concurrency, also carry their detail and their row. */
export function deploymentsOf(points: Point[]): Map<string, Point[]> {
  const clashes = (a: Point, b: Point): boolean =>
    a !== b && deploymentName(a) === deploymentName(b) && a.concs.some((conc) => b.concs.includes(conc));
  const twins = points.filter((a) => points.some((b) => clashes(a, b))).map(deploymentName);
  return groupBy(points, (point) => {
    const name = deploymentName(point);
    return twins.includes(name) ? `${name} (${point.detail}, row ${point.provenance.row})` : name;
  });
}

export function settingsTable(points: Point[], settings: Setting[]): string {
  const footnotes: Footnotes = new Map();
  const header = ["Deployment", "Concurrency", ...settings.map(settingName)];
  const rows = [...deploymentsOf(points)].map(([name, deployment]) => [
    escapeText(name),
    concurrencyCell(deployment),
    ...settings.map((setting) => cellOf(setting, points, deployment, footnotes)),
  ]);
  const [first = [], ...turned] = header.map((title, column) => [title, ...rows.map((row) => row[column] ?? "")]);
  return blocks(
    settings.length > MOST_COLUMNS ? table(first, turned) : table(header, rows),
    bullets([...footnotes].map(([value, name]) => `${name}: ${code(value)}`)),
  );
}
