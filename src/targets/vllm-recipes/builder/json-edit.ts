import { type JsonObject, parseJsonObject } from "../../../model/json-value.ts";
import { isRecord, sameData } from "../../../model/same-data.ts";

/** Objects merge, and anything else replaces. */
export function merged(base: unknown, edit: unknown): unknown {
  if (!isRecord(base) || !isRecord(edit)) return edit === undefined ? base : edit;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(edit).map(([key, value]) => [key, merged(base[key], value)])),
  };
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, each]) => (each === null ? [] : [[key, withoutNulls(each)]])),
  );
}

/** The value of a flag after its `json_args`. */
export function edited(json: string, edit: JsonObject): string {
  return JSON.stringify(withoutNulls(merged(JSON.parse(json), edit)));
}

/** JSON is compared by meaning, where 30.0 is not 30. */
export function sameValues(a: string[], b: string[]): boolean {
  const opened = (values: string[]): unknown[] => values.map((value) => parseJsonObject(value) ?? value);
  return sameData(opened(a), opened(b));
}

function difference(base: JsonObject, wanted: JsonObject): JsonObject {
  const changed = Object.entries(wanted).flatMap(([key, value]) => {
    const old = base[key];
    if (sameData(old, value)) return [];
    return [[key, isRecord(old) && isRecord(value) ? difference(old, value) : value]];
  });
  const deleted = Object.keys(base).filter((key) => !Object.hasOwn(wanted, key));
  return Object.fromEntries([...changed, ...deleted.map((key) => [key, null])]);
}

/** The builder reads such a key as the name of a KV connector. */
const CONNECTOR_KEY = /^[A-Z][A-Za-z0-9]*Connector/;

/** The `json_args` that turn one value into the other. They cannot express a null, or a float such as 30.0. */
export function editBetween([base, ...rest]: string[], wanted: string[]): JsonObject | undefined {
  const [json] = wanted;
  if (!base || !json || rest.length > 0 || !parseJsonObject(base) || !parseJsonObject(json)) return undefined;
  const edit = difference(JSON.parse(base), JSON.parse(json));
  if (Object.keys(edit).some((key) => CONNECTOR_KEY.test(key))) return undefined;
  return sameValues([edited(base, edit)], wanted) ? edit : undefined;
}
