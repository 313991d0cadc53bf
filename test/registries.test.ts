import { describe, expect, test } from "vitest";
import { CHECKS } from "../src/checks/index.ts";
import { ENGINES, engineById, engineFor } from "../src/launch/engines/index.ts";
import { ROUTERS, routerIdOf, routerOfRecipe } from "../src/launch/routers/index.ts";
import { TARGETS } from "../src/targets/index.ts";

const NAME = /^[a-z][a-z0-9 -]*$/;
const processOf = (kind, cmd) => ({ kind, cmd, count: 1, args: [], env: {}, removed: [] });

test.each([
  ["engines", ENGINES.map(({ id }) => id)],
  ["routers", ROUTERS.map(({ id }) => id)],
  ["checks", CHECKS.map(({ name }) => name)],
  ["targets", TARGETS.map(({ id }) => id)],
])("%s have distinct lower-case names", (_, names) => {
  expect(names).toEqual([...new Set(names)]);
  for (const name of names) expect(name).toMatch(NAME);
});

/** Engines that offload unless a flag says otherwise. */
const DEFAULT_TIERS = { tokenspeed: "kvstore" };

describe.each(ENGINES)("the engine $id", (engine) => {
  test("is found by each of its frameworks", () => {
    expect(engine.frameworks).not.toEqual([]);
    for (const framework of engine.frameworks) expect(engineFor(framework)).toBe(engine);
  });

  test("reads a worker without flags as one GPU, with its default tier and no speculation or router", () => {
    const worker = processOf("worker", engine.programs.find(({ kind }) => kind === "worker").entry);
    expect({ rankTp: 1, ...engine.topology(worker, []) }).toEqual({
      tp: 1,
      rankTp: 1,
      ep: 1,
      dp: 1,
      pp: 1,
      dcp: 1,
      gpus: 1,
    });
    expect(engine.speculation(worker, [])).toBeUndefined();
    expect(engine.withoutAcceptance(worker)).toEqual({ worker });
    expect(engine.kvTier({ processes: [worker], files: [] })).toBe(DEFAULT_TIERS[engine.id] ?? "none");
    expect(routerIdOf([worker], engine.id)).toBe(engine.id);
  });
});

describe.each(ROUTERS)("the router $id", (router) => {
  test.each(router.engines)("is found from a recipe and from a command of %s", (id) => {
    const { programs } = engineById(id);
    expect(routerOfRecipe(router.recipe.frontend, id)).toBe(router);
    const processes = router.program
      ? [processOf("router", router.program)]
      : programs.map(({ kind, entry }) => processOf(kind, `python3 -m ${entry}`));
    expect(routerIdOf(processes, id)).toBe(router.id);
    if (router.program) expect(programs.find(({ entry }) => router.program.includes(entry)).kind).toBe("router");
  });
});

test.each(CHECKS)("the check $name says what it does, and how to run it if a sync does not", (check) => {
  expect(check.description).toMatch(/\w+ \w+/);
  if ("command" in check) expect(check.command).toMatch(/\bcheck\b/);
});

test.each(TARGETS)("the target $id describes itself and its options", ({ description, options }) => {
  for (const text of [description, ...options.map((option) => option.description)]) expect(text).toMatch(/\w+ \w+/);
  for (const { flags } of options) expect(flags).toMatch(/^--[a-z]/);
});
