import { expect, test } from "vitest";
import { reconcile } from "../../../src/launch/script/capture/reconcile.ts";
import { aLaunch } from "../../support/builders.ts";

test("the probe that decides on a step is its condition, and stays out of the reader's sentence", () => {
  const probe = { kind: "status", question: "`sed -n /a/,/b…`" };
  const patched = aLaunch({ setup: [{ command: "patch-it", reason: "Ran." }] });
  expect(reconcile(patched, [{ probe, launch: aLaunch() }], { asked: [], words: new Set() }).setup).toEqual([
    {
      command: "patch-it",
      reason: "Ran. The script first checks whether its host needs it.",
      condition: probe.question,
    },
  ]);
});
