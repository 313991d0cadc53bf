// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are bash

import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, vi } from "vitest";
import { createPool } from "../../../src/launch/script/pool.ts";
import { Budget } from "../../../src/model/budget.ts";
import { LaneError, TransientLaneError, UnreachableError } from "../../../src/model/errors.ts";
import { tempFolder } from "../../support/temp.ts";
import {
  aRow,
  BENCHMARK,
  flagOf,
  launchOf,
  poolOptions,
  render,
  SCRIPT,
  SERVE,
  treeWith,
  workerOf,
} from "./support.ts";

async function expectNextLaneToRender(options = {}) {
  expect((await workerOf(`${SERVE} &`, options)).gpus).toBe(4);
}

describe("a hostile script", () => {
  it.each([
    ["loops", "while :; do :; done", /exceeds a limit/],
    ["polls", "while :; do sleep 1; done", /waits in a loop/],
    ["recurses", "f() { f; }; f", /exceeds a limit/],
    ["starts itself", 'exec bash "$0"', /more than 32 shells/],
    ["doubles a string", "s=x; while :; do s=$s$s; done", /exceeds a limit/],
    ["expands a huge range", "a=({1..99999}{1..99999})", /exceeds a limit/],
    [
      "fills the disk",
      "s=$(printf '%1000000s' x); for i in {1..99}; do echo \"$s\" > f$i || exit 1; done",
      /limit|status 1|ENOSPC/,
    ],
    ["runs program after program", "for i in {1..999}; do acme $i; done", /more than 500 programs/],
    ["looks at file after file", "for i in {1..999}; do [[ -f f$i ]]; done", /more than 400/],
    ["nests deeply", `${"( ".repeat(5000)}:${" )".repeat(5000)}`, /./],
  ])("that %s is refused, and the next lane renders", async (_, body, reason) => {
    const error = await render(`${body}\n${SERVE} &`).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(LaneError);
    expect(error.message).toMatch(reason);
    await expectNextLaneToRender();
  });

  it("that outlasts the time limit loses its thread, and a waiting lane gets another", async () => {
    const workerFile = join(tempFolder(), "stuck.mjs");
    writeFileSync(
      workerFile,
      `import { parentPort } from "node:worker_threads";
      parentPort.on("message", ({ job }) => { while (job.checkpoint === "stuck"); parentPort.postMessage({ ok: true, value: [] }); });`,
    );
    const evaluate = createPool({ ...poolOptions, workerFile, laneSeconds: 3 });
    const [stuck, next] = await Promise.allSettled(
      ["stuck", "fine"].map((checkpoint) => evaluate({ checkpoint, points: [] }, "launches", vi.fn(), new Budget())),
    );
    expect(stuck.reason).toBeInstanceOf(TransientLaneError);
    expect(stuck.reason.message).toMatch(/ran for more than 3 s/);
    expect(next.value).toEqual([]);
  });

  it("that exhausts the heap loses its thread, and the next lane renders", async () => {
    const evaluate = createPool({ ...poolOptions, heapMb: 48 });
    const hoard = "s=$(printf '%900000s' x); for i in {1..900}; do printf -v v$i %s \"$i$s\"; done";
    await expect(render(`${hoard}\n${SERVE} &`, { evaluate })).rejects.toThrow(
      /more than 48 MB of memory|exceeds a limit/,
    );
    await expectNextLaneToRender({ evaluate });
  });

  it("that crashes its locked-down thread costs its own lane alone", async () => {
    const workerFile = join(tempFolder(), "crashing.mjs");
    writeFileSync(
      workerFile,
      `import { parentPort } from "node:worker_threads";
      import "${pathToFileURL(poolOptions.workerFile)}";
      parentPort.on("message", ({ job }) => { if (job?.checkpoint === "crash") throw new Error("boom"); });`,
    );
    const evaluate = createPool({ ...poolOptions, workerFile });
    await expect(render(`${SERVE} &`, { evaluate, lane: { checkpoint: "crash" } })).rejects.toThrow(
      /could not be evaluated: boom/,
    );
    await expectNextLaneToRender({ evaluate });
  });

  it("can neither read nor write the host's files", async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, "secret"), "swordfish");
    for (const read of [`$(cat ${folder}/secret)`, `$(< ${folder}/secret)`, `$(cat ../..${folder}/secret)`]) {
      await expect(render(`${SERVE} --n "${read}" &`)).rejects.toThrow(/--n depends on .*only upstream's host/);
    }
    await launchOf(`echo x > ${folder}/planted; rm -rf ${folder}\n${SERVE} &`);
    expect(readdirSync(folder)).toEqual(["secret"]);
  });

  it("does not see the host's environment", async () => {
    vi.stubEnv("TEST_SECRET", "swordfish");
    const evaluate = createPool(poolOptions);
    const worker = await workerOf(`${SERVE} --n "<$TEST_SECRET$(env | grep -c swordfish)>" &`, { evaluate });
    vi.unstubAllEnvs();
    expect(flagOf(worker, "--n")).toBe("<0>");
  });

  it("cannot reach a server", async () => {
    const requests = vi.fn((_, response) => response.end());
    const server = createServer(requests).on("connection", requests);
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const { port } = server.address();
    await launchOf(`curl http://127.0.0.1:${port}/; echo x > /dev/tcp/127.0.0.1/${port}\n${SERVE} &`);
    await expect(render(`${SERVE} --n "$(wget -O- http://127.0.0.1:${port}/)" &`)).rejects.toThrow(
      /--n depends on `wget/,
    );
    server.close();
    expect(requests).not.toHaveBeenCalled();
  });

  it("leaves nothing behind for the next lane", async () => {
    await launchOf(`export LEFT=1; echo x > /workspace/left; python3() { :; }; unset -f python3\n${SERVE} &`);
    const worker = await workerOf(`${SERVE} --n "<$LEFT$([ -f left ] && echo file)>" &`);
    expect(flagOf(worker, "--n")).toBe("<>");
  });

  it("keeps __proto__ and shell text as plain data", async () => {
    const worker = await workerOf(`export constructor='$(id); <b>'; env __proto__=x toString 1\n${SERVE} &`);
    expect(Object.entries(worker.env)).toEqual([["constructor", "$(id); <b>"]]);
  });
});

describe("a failure of git during a lane", () => {
  it("is not taken for the lane's fault", async () => {
    const whole = treeWith({ [SCRIPT]: `${SERVE} &\n${BENCHMARK}` });
    const read = (path) => (path === SCRIPT ? Promise.reject(new UnreachableError("git is down")) : whole.read(path));
    await expect(render("", { tree: { ...whole, read } })).rejects.toBeInstanceOf(UnreachableError);
    await expectNextLaneToRender();
  });
});

describe("a lane's budget", () => {
  const lane = { rows: [aRow({ concs: [1, 2, 3, 4, 5, 6] })] };

  it("bounds the launches that a script multiplies", async () => {
    const body = `${SERVE} --n "$CONC$(printf '%900000s' x)" &`;
    await expect(render(body, { lane })).rejects.toThrow(/over the budget of .* characters of launches/);
  });

  it("is charged for the work of a script that fails", async () => {
    const budget = new Budget();
    await expect(render("for i in {1..500}; do x=$i; done; exit 1", { budget })).rejects.toThrow(/status 1/);
    expect(budget.spent.steps).toBeGreaterThan(500);
  });
});
