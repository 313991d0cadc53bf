import { expect, test } from "vitest";
import { holdsFor } from "../../src/model/notes.ts";
import { notesFor } from "../../src/targets/notes.ts";
import { aLaunch, aWorker } from "../support/builders.ts";

const notes = [
  { code: "a", text: "For readers." },
  { code: "constructor", text: "For maintainers.", audience: "maintainer" },
];

test.each([
  [undefined, ["For readers."]],
  [{ a: false }, []],
  [{ constructor: true }, ["For readers.", "For maintainers."]],
  [{ a: "Reworded." }, ["Reworded."]],
  [{ a: "Note: {text}" }, ["Note: For readers."]],
])("a target that chooses %j shows %j", (choices, texts) => {
  expect(notesFor(notes, choices).map(({ text }) => text)).toEqual(texts);
});

test.each([
  [{}, true],
  [{ router: "sglang", kv: "none", process: "worker", file: "a.json" }, true],
  [{ process: "prefill worker" }, true],
  [{ process: "decode worker" }, false],
  [{ router: "dynamo" }, false],
  [{ kv: "hicache" }, false],
  [{ file: "b.json" }, false],
])("a note about %j holds for the launch: %s", (scope, holds) => {
  const launch = aLaunch({ processes: [aWorker({ role: "prefill" })], files: [{ name: "a.json", content: "" }] });
  expect(holdsFor({ code: "a", text: "", ...scope }, launch)).toBe(holds);
});
