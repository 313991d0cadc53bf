import { compareText } from "../../model/collections.ts";

/** Fields are written in this order and any other by name after them, so that equal data gives equal bytes. */
const FIELDS =
  `$schema format sequence parent tool rules repoUrl pin gitOnly id key page use label title frozen modelPrefix
  engine framework precision hardware vendor overlay held file sha256 conc concs deployment detail kind role name code
  count nodes gpus checkpoint image status commit run attempt pr date provenance declared router kv donor
  syntheticAcceptance placement preamble rawShell cmd args env processes files install setup notes launch variants
  unavailable origin shared`.split(/\s+/);

const RANKS = new Map(FIELDS.map((field, rank) => [field, rank]));

/** The defined fields of an object, in the order of the files. */
export function fieldsOf(object: object): [string, unknown][] {
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (RANKS.get(a) ?? FIELDS.length) - (RANKS.get(b) ?? FIELDS.length) || compareText(a, b));
}
