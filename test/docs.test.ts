import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCli } from "./support/cli.ts";
import { tempFolder } from "./support/temp.ts";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

describe("the manual", () => {
  // In a `console` block, a line with `$` is a command and the rest is its output, where `…` stands for any lines.
  it.each(pages.filter((page) => blocksOf(page, "console").length > 0))("shows real output in %s", async (page) => {
    const cwd = tempFolder();
    for (const session of blocksOf(page, "console").flatMap((block) => block.split(/^\$ agentx-mirror /m).slice(1))) {
      const [command, ...output] = session.split("\n");
      const { code, stdout } = await runCli(command.split(" "), { cwd });
      expect(code, command).toBeLessThan(2);
      for (const passage of output.join("\n").split(/^…\n/m)) expect(stdout, command).toContain(passage);
    }
  });

  it.each(["maintainer", "submitter", "deploy"])("has output to check in the %s's guide", (reader) => {
    expect(blocksOf(`docs/${reader}.md`, "console")).not.toEqual([]);
  });

  it("gives commands only the options that they have", async () => {
    const lines = pages
      .flatMap((page) => blocksOf(page, "sh"))
      .flatMap((block) => block.replaceAll("\\\n", "").match(/(?<=^|&& )agentx-mirror [^#&\n]*/gm) ?? []);
    const helps = new Map();
    for (const line of lines) {
      const command = /^agentx-mirror ((?:export|publish) [a-z][\w-]*|\w+)/.exec(line)[1];
      if (!helps.has(command)) helps.set(command, (await runCli([...command.split(" "), "--help"])).stdout);
      const options = line.replace(/--flag \S+/, "--flag").match(/--[a-z-]+/g) ?? [];
      expect(
        options.filter((option) => !helps.get(command).includes(`${option} `)),
        line,
      ).toEqual([]);
    }
    expect(helps.size).toBeGreaterThan(8);
  });

  it("links only to files and headings that exist", () => {
    const anchorsOf = (page) =>
      textOf(page)
        .match(/(?<=^#+ ).*/gm)
        .map((heading) =>
          heading
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
        );
    const broken = pages.flatMap((page) =>
      [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
        .map(([link, path, anchor]) => ({ link, anchor, file: path ? join(dirname(page), path) : page }))
        .filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))
        .map(({ link }) => `${page}: ${link}`),
    );
    expect(broken).toEqual([]);
  });

  it("has every page that a comment in the code names", () => {
    const named = ["src", "scripts", "pipeline", "templates"]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .flatMap((file) => textOf(join(file.parentPath, file.name)).match(/(?<![\w/])docs\/[a-z-]+\.md\b/g) ?? []);
    expect(named).not.toEqual([]);
    expect(named.filter((page) => !pages.includes(page))).toEqual([]);
  });
});
