import { isScalar, type Pair, parseDocument, visit } from "yaml";
import { groupBy } from "../../model/collections.ts";
import type { Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { type ChangeRule, findingAt, joinResults, type LintResults } from "../change.ts";
import { lineAt } from "../lines.ts";

interface RepeatedKey {
  /** From the top of the file, without list indexes. */
  path: string;
  lines: number[];
  /** Unless they are maps or lists. */
  values: string[];
}

/** In the master configs, the runner table and the recipes that the change edits. */
export const duplicateKey: ChangeRule = async ({ base, head }) => {
  const { root, configDir } = layoutOf(head);
  const edited = [configDir, `${root}benchmarks`]
    .flatMap((folder) => head.list(folder))
    .filter((file) => /\.ya?ml$/.test(file) && !file.includes("/deprecated/"))
    .filter((file) => head.blobId(file) !== base.blobId(file));
  return joinResults(await Promise.all(edited.map((file) => judge(base, head, file))));
};

async function judge(base: Tree, head: Tree, file: string): Promise<Partial<LintResults>> {
  const repeated = await repeatedKeys(head, file);
  const before = repeated.length > 0 ? (await repeatedKeys(base, file)).map(({ path }) => path) : [];
  return joinResults(
    repeated.map(({ path, lines, values }) => {
      const kept =
        values.length === lines.length && values[0] !== values.at(-1) ? `: ${values.at(-1)}, not ${values[0]}` : "";
      const message = `${path} is a duplicate key, at lines ${lines.join(" and ")}. PyYAML silently keeps the last${kept}.`;
      const finding = { code: "duplicate-key", lane: "", message, fix: "Merge them into one, or rename one." };
      return { [before.includes(path) ? "existing" : "findings"]: [findingAt({ file, line: lines.at(-1) }, finding)] };
    }),
  );
}

async function repeatedKeys(tree: Tree, file: string): Promise<RepeatedKey[]> {
  if (!tree.blobId(file)) return [];
  const text = await tree.read(file);
  const nameOf = ({ key }: Pair): string => String(isScalar(key) ? key.source : key);
  const repeated: RepeatedKey[] = [];
  visit(parseDocument(text, { uniqueKeys: false, logLevel: "error" }), {
    Map(_, map, ancestors) {
      for (const [name, pairs] of groupBy(map.items, nameOf)) {
        if (pairs.length === 1 || name === "<<") continue;
        const parents = ancestors.flatMap((node) => ("key" in node ? nameOf(node) : []));
        const lines = pairs.map(({ key }) => lineAt(text, (isScalar(key) && key.range?.[0]) || 0));
        const values = pairs.flatMap(({ value }) => (isScalar(value) ? String(value.source) : []));
        repeated.push({ path: [...parents, name].join("."), lines, values });
      }
    },
  });
  return repeated;
}
