import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { anOutput } from "../../support/builders.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";
import { aStored, DATA, exported, fullPoint, HERON, heronOutput, laneOf, previousFile } from "./fixtures.ts";
import { IBIS, ibisPage, setUp, twoPages } from "./set-up.ts";

describe("ownership", () => {
  test("an edited file stops the whole export and shows the loss, until --force", async () => {
    const edited = { [HERON]: exported(heronOutput()).text.replace('"0.0.0.0"', '"10.9.8.7"') };
    const { run, files } = setUp(edited);
    expect(await run(twoPages(), { adopt: true })).toMatchObject({
      code: 4,
      text: expect.stringMatching(/- \d+: .*10\.9\.8\.7.*--force/s),
    });
    expect((await run(twoPages(), { check: true })).code).toBe(1);
    expect(files()).toEqual(edited);
    expect((await run(twoPages(), { force: true })).code).toBe(0);
    expect(files()[HERON]).toBe(exported(heronOutput()).text);
  });

  test("the previous generator's file is found by its lanes, and taken over only with --adopt, after the diff", async () => {
    const previous = { [`${DATA}/other/name.jsx`]: previousFile(aStored()) };
    const { run, files } = setUp(previous);
    expect(await run(heronOutput(), { force: true })).toMatchObject({
      code: 4,
      text: expect.stringMatching(/--max-running-requests.*--adopt/s),
    });
    expect(files()).toEqual(previous);
    expect(await run(heronOutput(), { adopt: true })).toMatchObject({
      code: 0,
      text: expect.stringContaining("--max-running-requests"),
    });
    expect(files()).toEqual({ [`${DATA}/other/name.jsx`]: exported(heronOutput()).text });
  });

  test("separately maintained files and files of other pages stay, even with --force", async () => {
    const others = {
      [IBIS]: "export const agentx = { cells: make() };",
      [`${DATA}/acme/heron-mi355x.jsx`]: "export const agentxMi355x = {};",
      [`${DATA}/acme/retired.jsx`]: previousFile(aStored({ cells: [] })),
    };
    const { run, files } = setUp(others);
    expect(await run(twoPages(), { force: true, adopt: true })).toMatchObject({
      code: 1,
      text: expect.stringContaining("someone else maintains it"),
    });
    expect(files()).toEqual({ ...others, [HERON]: exported(heronOutput()).text });
  });

  test("a frozen page is written only where the checkout has no file for it", async () => {
    const output = twoPages({ frozen: "Main deleted its last key." });
    const [present, absent] = [setUp({ [IBIS]: previousFile(aStored({ cells: [] })) }), setUp()];
    expect(await present.run(output, { adopt: true })).toMatchObject({
      code: 0,
      text: expect.stringContaining(`Left alone: ${IBIS}`),
    });
    expect(present.files()[IBIS]).toContain("sa-infx-cookbook");
    await absent.run(output);
    expect(Object.keys(absent.files())).toEqual([HERON, IBIS]);
  });

  test("a malformed file is an error and stays, even with --force", async () => {
    const broken = { [HERON]: exported(heronOutput()).text.slice(0, 2000) };
    const { run, files } = setUp(broken);
    expect(await run(twoPages(), { force: true })).toMatchObject({
      code: 2,
      text: expect.stringContaining(`${HERON} is not a cookbook data file`),
    });
    expect(files()).toEqual(broken);
  });
});

describe("paths", () => {
  test("a title or checkpoint cannot leave the data folder", async () => {
    const { run, files } = setUp();
    await run(
      anOutput({
        pages: [ibisPage({ title: '../../"x"', lanes: [laneOf("ibis-a", [fullPoint(4, { checkpoint: "../.." })])] })],
      }),
    );
    expect(Object.keys(files())).toEqual([`${DATA}/model/x.jsx`]);
  });

  test.each(["../../x.jsx", "/tmp/x.jsx", "acme/x.mdx"])("the setting %s is refused", async (path) => {
    const { workspace, run } = setUp();
    writeFiles(workspace.pipelineDir, { "targets.yaml": `sglang-cookbook:\n  files: { heron: ${path} }\n` });
    expect(await run(heronOutput())).toMatchObject({ code: 2, text: expect.stringContaining("files.heron") });
  });

  test.each([`${DATA}/acme`, HERON])("a link out of the checkout at %s is not followed", async (link) => {
    const { to, run } = setUp();
    const outside = tempFolder();
    mkdirSync(join(to, link, ".."), { recursive: true });
    symlinkSync(link === HERON ? join(outside, "new.jsx") : outside, join(to, link));
    expect((await run(heronOutput())).code).toBe(2);
    expect(readFiles(outside)).toEqual({});
  });

  test("two pages never share a file", async () => {
    expect(await setUp().run(twoPages({ title: "Heron" }))).toMatchObject({
      code: 2,
      text: expect.stringContaining("would both be"),
    });
  });

  test("a file is no checkout", async () => {
    const { run, to } = setUp({ README: "text" });
    expect(await run(heronOutput(), { to: join(to, "README") })).toMatchObject({
      code: 2,
      text: expect.stringContaining("is not a folder"),
    });
  });
});
