import { remember } from "../../model/collections.ts";
import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";
import type { Decision } from "../../report/decisions.ts";

/** The id of the element that carries the packed payload. */
export const PAYLOAD_ID = "payload";

export interface Catalog extends Output {
  engines: { id: string; label: string }[];
}

/** A point's launch beside the one that it is compared with. They are lists of lines, which pack well. */
export interface CommandPair {
  deploymentId: string;
  conc: number;
  before: string[];
  after: string[];
}

/** A report with what only Node can work out. */
export interface Review extends Report {
  decisions: Decision[];
  commands: CommandPair[];
}

/** What a page shows: the explorer, the diff view, or both. */
export interface Payload {
  repoUrl: string;
  pin: string;
  catalog?: Catalog;
  review?: Review;
  /** The data is the packaged example's, and so invented. */
  example?: boolean;
}

/**
 * JSON data with every distinct value stored once. Command sets share nearly all of their flags, so this keeps a page
 * small. An entry is a scalar, `[0, ...items]` or `[1, keys, ...values]`, where each number is an earlier entry's index.
 */
type Packed = (string | number | boolean | null | number[])[];

const LIST = 0;
const MAP = 1;

export function pack(data: unknown): Packed {
  const entries: Packed = [];
  const indexes = new Map<string, number>();

  function entryOf(value: unknown): Packed[number] {
    if (Array.isArray(value)) return [LIST, ...value.map(store)];
    if (value === null || typeof value !== "object") return value as Packed[number];
    const fields = Object.entries(value).filter(([, each]) => each !== undefined);
    return [MAP, store(fields.map(([key]) => key)), ...fields.map(([, each]) => store(each))];
  }

  function store(value: unknown): number {
    const entry = entryOf(value);
    return remember(indexes, JSON.stringify(entry), () => entries.push(entry) - 1);
  }

  store(data);
  return entries;
}

/** Equal parts of the result are one object, so it must not be changed. */
export function unpack(entries: Packed): unknown {
  const values: unknown[] = [];
  for (const entry of entries) values.push(Array.isArray(entry) ? assemble(entry, values) : entry);
  return values.at(-1);
}

function assemble([kind, ...indexes]: number[], values: unknown[]): unknown {
  const parts = indexes.map((index) => values[index]);
  if (kind === LIST) return parts;
  const [keys, ...fields] = parts as [string[], ...unknown[]];
  return Object.fromEntries(keys.map((key, index) => [key, fields[index]]));
}
