import { join } from "node:path";
import { encodeDataFiles } from "../../src/workspace/data-files.ts";
import { tempFolder, writeFiles } from "./temp.ts";

/** A workspace folder that holds the output's data files. */
export function workspaceWith(output, root = tempFolder()) {
  writeFiles(join(root, "output"), Object.fromEntries(encodeDataFiles(output)));
  return root;
}
