// Random outputs whose points resemble each other, as real ones do, and hold awkward names and values.
import fc from "fast-check";
import { aLane, anOutput, aPage, aPoint, aProvenance } from "./builders.ts";

const oneOf = fc.constantFrom;
const few = (item, maxLength = 3) => fc.array(item, { maxLength });
const text = fc.oneof(
  oneOf("", "1", "a b", '{"a":1}', '{"a":2,"b":[1]}', "x\ny\n"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const name = oneOf("--a", "--b", "--c", "--d", "--a #2", "7", "2", "", "$after", "__proto__", "constructor", "args");
const arg = fc.tuple(name, few(text, 2)).map(([flag, values]) => [flag, ...values]);
const record = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });

const process = record(
  {
    kind: oneOf("worker", "router", "env"),
    count: oneOf(1, 2),
    cmd: text,
    args: few(arg, 7),
    env: few(fc.tuple(name, text)).map(Object.fromEntries),
    removed: few(record({ name, reason: text })),
  },
  {
    role: oneOf("prefill", "decode"),
    preamble: few(text),
    otherRanks: record({ add: few(arg), drop: few(name) }),
    instances: few(record({ localRank: oneOf(0, 1), devices: text })),
  },
);

const launch = record(
  {
    router: oneOf("sglang", "dynamo"),
    kv: oneOf("none", "hicache"),
    processes: few(process),
    files: few(record({ name, content: text })),
    install: few(text),
    setup: few(record({ reason: text }, { command: text })),
    notes: few(fc.oneof(record({ code: name, text }), record({ code: name, text, router: name, process: name }))),
  },
  {
    syntheticAcceptance: oneOf(0, 2.99),
    donor: record({ lane: text, hardware: text, commit: text, settings: few(name) }, { lastResort: fc.boolean() }),
  },
);

const point = record({
  deploymentId: oneOf("a#0", "a#1"),
  deployment: oneOf("Agg TP4", "Agg TP8"),
  concs: fc.uniqueArray(oneOf(1, 2, 4, 8), { minLength: 1, maxLength: 2 }),
  provenance: record({ run: oneOf(null, "1"), pr: oneOf(null, 2) }, { override: text }).map(aProvenance),
  measurements: few(record({ conc: oneOf(1), rowId: text, metrics: oneOf({}, { tput: 1.5e-7, p90: 3 }) }), 1),
  launch,
  variants: few(launch),
  unavailable: few(record({ reason: text }, { kv: text }), 1),
}).map(aPoint);

const lane = record({ points: few(point, 5) }, { held: text, overlay: oneOf(7) });

export const arbitraryOutput = few(few(lane, 2), 2).map((pages) =>
  anOutput({
    pages: pages.map((lanes, page) =>
      aPage({ id: `page${page}`, lanes: lanes.map((each, index) => aLane({ ...each, key: `lane${page}-${index}` })) }),
    ),
  }),
);
