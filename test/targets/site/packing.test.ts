import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "../../../src/targets/site/payload.ts";
import { aWorker } from "../../support/builders.ts";

function throughText(value) {
  return JSON.stringify(unpack(JSON.parse(JSON.stringify(pack(value)))));
}

test("any JSON comes back as it was", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => throughText(value) === JSON.stringify(value)),
    { seed: 1 },
  );
});

test.each(['{"__proto__":{"a":1}}', '[[],{},0,"0",[0],[1,0],null,"null"]'])("keeps %s", (text) => {
  expect(throughText(JSON.parse(text))).toBe(text);
});

test("stores equal parts once", () => {
  expect(pack([aWorker(), aWorker(), aWorker()])).toHaveLength(pack([aWorker()]).length);
});
