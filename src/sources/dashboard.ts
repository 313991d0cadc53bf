import pLimit from "p-limit";
import type * as z from "zod";
import { remember } from "../model/collections.ts";
import { attempt, type Result } from "../model/result.ts";
import {
  type DashboardRow,
  logChunkSchema,
  logFilesSchema,
  optionsSchema,
  reproduceSchema,
  rowListSchema,
  rowRemainsSchema,
  rowSchema,
  type StoredLogs,
  type WorkflowInfo,
  workflowInfoSchema,
} from "./dashboard-replies.ts";
import { type Http, ServiceError } from "./http.ts";

/** The dashboard gave no answer that can be used. */
export class DashboardError extends Error {
  /** The request failed, rather than its reply being odd. */
  readonly isOutage: boolean;

  constructor(message: string, { isOutage = false } = {}) {
    super(message);
    this.isOutage = isOutage;
  }
}

/** A request that fails costs only the work that needs it. */
export function askDashboard<T>(work: () => Promise<T>): Promise<Result<T>> {
  return attempt(work, DashboardError, "unavailable");
}

export interface UnreadableRow extends z.infer<typeof rowRemainsSchema> {
  problem: string;
}

/** AgentX rows only. */
export interface Rows {
  rows: DashboardRow[];
  unreadable: UnreadableRow[];
}

/** Every method throws a DashboardError. Rows and runs are asked for once. */
export interface Dashboard {
  /** The name that the other routes want, by the `model` of a row. */
  displayNames(): Promise<Map<string, string>>;
  rows(displayName: string): Promise<Rows>;
  /** Every state that the model's curves have had, the current one included. */
  history(displayName: string): Promise<Rows>;
  workflowInfo(day: string): Promise<WorkflowInfo>;
  logs(rowId: string): Promise<StoredLogs>;
  /** The start of a stored file. */
  logText(rowId: string, file: string): Promise<string>;
}

const AGENTIC = "agentic_traces";
const REQUESTS_AT_ONCE = 6;
/** After so many failures in a row, the remaining requests fail without their retries. */
const MAX_OUTAGES = 24;
const LOG_CHUNK = 262_144;
/** Launch lines come before the benchmark's output. */
const MAX_LOG_CHUNKS = 8;

type Get = <T>(route: string, query: Record<string, string>, schema: z.ZodType<T>, ifUnknown?: T) => Promise<T>;

export function createDashboard(http: Http, baseUrl: string): Dashboard {
  const get = getter(http, baseUrl.replace(/\/+$/, ""));
  const rowLists = new Map<string, Promise<Rows>>();
  const days = new Map<string, Promise<WorkflowInfo>>();
  const rowsOf = (route: string, model: string, filter = {}): Promise<Rows> =>
    remember(rowLists, `${route} ${model}`, async () =>
      readRows(await get(route, { model, ...filter }, rowListSchema, [])),
    );
  return {
    async displayNames() {
      const { models } = await get("/views/options", {}, optionsSchema);
      return new Map(models.flatMap(({ name, dbKeys }) => dbKeys.map((key) => [key, name])));
    },
    rows: (name) => rowsOf("/benchmarks", name),
    history: (name) => rowsOf("/benchmarks/history", name, { benchmarkType: AGENTIC }),
    workflowInfo: (date) =>
      remember(days, date, () => get("/workflow-info", { date, benchmarkType: AGENTIC }, workflowInfoSchema)),
    async logs(id) {
      const { logs } = await get("/reproduce", { id }, reproduceSchema, {});
      // The reproduce route is newer than the log routes.
      if (logs === undefined) return { files: await get("/server-log-files", { id }, logFilesSchema, []) };
      return logs ?? { files: [] };
    },
    logText: (id, file) => readLog(get, id, file),
  };
}

function getter(http: Http, baseUrl: string): Get {
  const limit = pLimit(REQUESTS_AT_ONCE);
  let outages = 0;

  async function fetchJson(url: string): Promise<unknown> {
    if (outages >= MAX_OUTAGES) throw new ServiceError("too many requests in a row have failed");
    const body = await http.json(url).catch((error) => {
      outages = error instanceof ServiceError && isUnknown(error, url) ? 0 : outages + 1;
      throw error;
    });
    outages = 0;
    return body;
  }

  return async (route, query, schema, ifUnknown) => {
    const url = `${baseUrl}${route}?${new URLSearchParams(query)}`.replace(/\?$/, "");
    try {
      const { data, error } = schema.safeParse(await limit(fetchJson, url));
      if (error) throw new DashboardError(`the dashboard's ${route} has changed shape (${problemOf(error)})`);
      return data;
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      if (ifUnknown && isUnknown(error, url)) return ifUnknown;
      const cause = error.status ? `HTTP ${error.status}` : error.message;
      throw new DashboardError(`the dashboard's ${route} failed (${cause})`, { isOutage: true });
    }
  };
}

/** The dashboard answered that it has no such model or row. */
function isUnknown({ status, message }: ServiceError, url: string): boolean {
  return url.includes("?id=") ? status === 404 : status === 400 && message.includes("Unknown model");
}

function problemOf({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
}

function readRows(list: unknown[]): Rows {
  const result: Rows = { rows: [], unreadable: [] };
  for (const item of list) {
    const remains = rowRemainsSchema.parse(item);
    if ((remains.benchmark_type ?? AGENTIC) !== AGENTIC) continue;
    const { data, error } = rowSchema.safeParse(item);
    if (error) result.unreadable.push({ ...remains, problem: problemOf(error) });
    else result.rows.push(data);
  }
  return result;
}

async function readLog(get: Get, id: string, file: string): Promise<string> {
  const chunks: string[] = [];
  let offset: number | null | undefined = 0;
  while (typeof offset === "number" && chunks.length < MAX_LOG_CHUNKS) {
    const query: Record<string, string> = { id, file, offset: String(offset), limit: String(LOG_CHUNK) };
    const chunk = await get("/server-log", query, logChunkSchema);
    chunks.push(chunk.serverLog);
    offset = chunk.nextOffset;
  }
  return chunks.join("");
}
