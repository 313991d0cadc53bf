import { spawnSync } from "node:child_process";
import { relative, sep } from "node:path";
import { DATA_FOLDER, REPORT_PATH } from "../model/data-file-format.ts";
import { UnreachableError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";
import { parseListing } from "../sources/git/checkout.ts";
import { type OutputFiles, refuseNewerFolder } from "./output-files.ts";

/** The workspace's output folder at a revision of its own repository; undefined if there is no such revision. */
export function outputFilesAt(workspace: Workspace, revision: string): OutputFiles | undefined {
  const folder = relative(workspace.root, workspace.outputDir).replaceAll(sep, "/");
  const listing = git(workspace, ["ls-tree", "-r", "-z", "--end-of-options", revision, `${folder}/`]);
  if (!listing) return undefined;
  const entries = Array.from(parseListing(listing.toString()), ([path, id]) => ({
    id,
    path: path.slice(folder.length + 1),
  }));
  const wanted = entries.filter(({ path }) => path === REPORT_PATH || path.startsWith(`${DATA_FOLDER}/`));
  const texts = readBlobs(workspace, wanted);
  const nameOf = (path: string): string => `${revision}:${folder}/${path}`;
  const topNames = entries.map(({ path }) => path.split("/")[0] ?? "");
  return { read: (path) => texts.get(path), nameOf, settle: () => refuseNewerFolder(topNames, nameOf) };
}

function readBlobs(workspace: Workspace, blobs: { id: string; path: string }[]): Map<string, string> {
  const texts = new Map<string, string>();
  if (blobs.length === 0) return texts;
  const reply = git(workspace, ["cat-file", "--batch"], blobs.map(({ id }) => `${id}\n`).join("")) ?? Buffer.alloc(0);
  let position = 0;
  for (const { path } of blobs) {
    const start = reply.indexOf("\n", position) + 1;
    const size = Number(reply.toString("latin1", position, start).split(" ")[2]);
    if (Number.isNaN(size)) {
      throw new UnreachableError(
        `git cannot read the committed ${path} in ${workspace.root}. Check it with \`git fsck\`.`,
      );
    }
    texts.set(path, reply.toString("utf8", start, start + size));
    position = start + size + 1;
  }
  return texts;
}

function git({ root }: Workspace, args: string[], input = ""): Buffer | undefined {
  const { status, stdout } = spawnSync("git", ["-C", root, ...args], { input, maxBuffer: 2 ** 30 });
  return status === 0 ? stdout : undefined;
}
