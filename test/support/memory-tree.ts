import { createHash } from "node:crypto";
import { LaneError } from "../../src/model/errors.ts";

/** A Tree over `{path: text}`. */
export function memoryTree(files, commit = "0".repeat(40)) {
  const has = (path) => Object.hasOwn(files, path);
  return {
    commit,
    blobId: (path) => (has(path) ? createHash("sha1").update(files[path]).digest("hex") : undefined),
    list: (folder) =>
      Object.keys(files)
        .filter((path) => folder === "" || path.startsWith(`${folder.replace(/\/$/, "")}/`))
        .sort(),
    read: async (path) => {
      if (!has(path)) throw new LaneError(`${path} does not exist`);
      return files[path];
    },
  };
}
