import { groupBy, remember } from "../../model/collections.ts";
import { DashboardError, type Rows, type UnreadableRow } from "../../sources/dashboard.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { AttributeInputs } from "../attribute.ts";
import { type Assignment, assignRows, type RowMatch, type SetAside } from "./assign.ts";
import { hasRunAfterPin, rowsAtPin, statesOf } from "./curves.ts";
import { type Curve, familyOf } from "./names.ts";
import { parseRunUrl, type RunFinder } from "./runs.ts";

/** What the dashboard says about one model, hardware, precision and engine, as of the pin. */
export interface Family {
  rows: DashboardRow[];
  matches: RowMatch[];
  setAside: SetAside[];
  /** Rows of runs merged after the pin. */
  later: DashboardRow[];
  unreadable: UnreadableRow[];
  /** The replies for its whole model. */
  model: ModelRows;
  /** Every row that it ever showed. Throws a DashboardError. */
  history(): Promise<DashboardRow[]>;
  /** What its curves showed at other times before the pin, newest first. Throws a DashboardError. */
  otherStates(): Promise<[DashboardRow, ...DashboardRow[]][]>;
  assign(rows: DashboardRow[]): Promise<Assignment[]>;
}

export interface ModelRows {
  current: Rows;
  history(): Promise<Rows>;
}

export async function readFamily(
  curve: Curve,
  model: ModelRows,
  findRun: RunFinder,
  inputs: AttributeInputs,
): Promise<Family> {
  const isOurs = (row: DashboardRow): boolean => familyOf(row) === familyOf(curve);
  const mayBeOurs = ({ model = curve.model, hardware = curve.hardware }: UnreadableRow): boolean =>
    model === curve.model && hardware === curve.hardware;
  const history = async (): Promise<DashboardRow[]> => (await model.history()).rows.filter(isOurs);
  const assigned = new Map<string, Promise<Assignment[]>>();
  const assign = (rows: DashboardRow[]): Promise<Assignment[]> =>
    remember(assigned, rows.map(({ id }) => id).join(), () => assignAll(rows, findRun, inputs));

  const curves = await Promise.all(
    [...groupBy(model.current.rows.filter(isOurs), (row) => row.framework)].map(([framework, current]) =>
      rowsAtPin(current, async () => (await history()).filter((row) => row.framework === framework), findRun),
    ),
  );
  const rows = curves.flatMap((each) => each.rows);
  const later = curves.flatMap((each) => each.later);
  const replies = later.length > 0 ? [model.current, await model.history()] : [model.current];
  const unreadable = replies.flatMap((reply) => reply.unreadable).filter(mayBeOurs);
  const assignments = await assign(rows);
  const matches = assignments.filter((each) => "key" in each);
  const setAside = assignments.filter((each) => "kind" in each);

  async function otherStates(): ReturnType<Family["otherStates"]> {
    const shown = new Set(rows.map(({ id }) => id));
    const states = statesOf(await history()).filter((state) => state.some(({ id }) => !shown.has(id)));
    const isLater = await Promise.all(states.map((state) => hasRunAfterPin(state, findRun)));
    return states.filter((_, index) => !isLater[index]);
  }
  return { rows, matches, setAside, later, unreadable, model, history, otherStates, assign };
}

async function assignAll(rows: DashboardRow[], findRun: RunFinder, inputs: AttributeInputs): Promise<Assignment[]> {
  const perRun = [...groupBy(rows, (row) => row.run_url).values()].map(async (ofRun): Promise<Assignment[]> => {
    try {
      const run = await findRun(ofRun[0]);
      return run ? await assignRows(ofRun, run, inputs) : ofRun.map(notFromUpstream);
    } catch (error) {
      if (!(error instanceof DashboardError)) throw error;
      return ofRun.map((measured) => ({ measured, kind: "unresolved", reason: error.message }));
    }
  });
  return (await Promise.all(perRun)).flat();
}

function notFromUpstream(measured: DashboardRow): SetAside {
  const link = parseRunUrl(measured.run_url);
  if (link) return { measured, kind: "elsewhere", reason: `run ${link.id} belongs to ${link.repository}` };
  return { measured, kind: "unmatched", reason: "the dashboard links to no GitHub Actions run" };
}
