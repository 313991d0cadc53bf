import { expect, test } from "vitest";
import { openRenderCache } from "../../src/lanes/cache.ts";
import { LaneError, SubmissionError } from "../../src/model/errors.ts";
import { memoryTree } from "../support/memory-tree.ts";

test.each([LaneError, SubmissionError])("a cached failure keeps its type: %o", async (Refusal) => {
  let renders = 0;
  const render = () =>
    openRenderCache("failures")(memoryTree({}), Refusal.name, async () => {
      renders++;
      throw new Refusal("no");
    }).catch((error) => error.constructor);
  expect([await render(), await render(), renders]).toEqual([Refusal, Refusal, 1]);
});
