import type { Tree } from "../model/upstream.ts";
import { changelogPath } from "../upstream/changelog.ts";
import { layoutOf } from "../upstream/layout.ts";
import type { LintFinding, NewEntry } from "./change.ts";
import { type EntryRules, lintEntry } from "./changelog-entry.ts";
import { compareChangelogs } from "./changelog-file.ts";

/** Reads both forms: entries appended to the one file, and a file per pull request. */
export async function lintChangelog(
  base: Tree,
  head: Tree,
  rules: EntryRules,
): Promise<{ entries: NewEntry[]; findings: LintFinding[] }> {
  const textOf = async (tree: Tree): Promise<string> => {
    const path = changelogPath(tree);
    return path ? tree.read(path) : "";
  };
  const file = compareChangelogs(changelogPath(head) ?? "perf-changelog.yaml", await textOf(base), await textOf(head));
  const ownFiles = head
    .list(`${layoutOf(head).root}perf-changelog`)
    .filter((path) => path.endsWith(".yaml") && !base.blobId(path));
  const entries = [
    ...file.added.map((entry) => lintEntry(entry, rules)),
    ...(await Promise.all(
      ownFiles.map(async (path) =>
        lintEntry({ text: await head.read(path), at: { file: path, line: 1 } }, { ...rules, link: undefined }),
      ),
    )),
  ];
  return {
    entries: entries.map(({ entry }) => entry),
    findings: [...file.findings, ...entries.flatMap(({ findings }) => findings)],
  };
}
