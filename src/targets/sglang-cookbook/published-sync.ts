import { compareText, uniqueBy } from "../../model/collections.ts";
import { isCommitPrefix } from "../../model/commit-id.ts";
import { UsageError } from "../../model/errors.ts";
import { printable } from "../../model/plain-text.ts";
import { isRecord } from "../../model/same-data.ts";
import { type PublishedFile, readPublished } from "./read.ts";

interface PublishedSync {
  ref: string;
  /** Each as `N@SHA`, or as `N` where the file names no commit. */
  overlays: string[];
  warnings: string[];
}

function pinOf({ cookbook }: PublishedFile): string {
  return cookbook.source.main ?? "";
}

/** A file at an older pin also lists pull requests of other pages, which may have ended since. */
function overlaysOf(file: PublishedFile, ref: string): { pr: string; sha?: unknown }[] {
  const { source, cells } = file.cookbook;
  const isShown = (pr: string): boolean =>
    cells.some(({ points }) => points.some(({ prov }) => prov.pr === pr && prov.status !== "verified"));
  return Object.entries(source.prs ?? {})
    .filter(([pr]) => pinOf(file) === ref || isShown(pr))
    .map(([pr, facts]) => ({ pr, sha: isRecord(facts) ? facts.sha : undefined }));
}

/** The pin and overlays that a cookbook's files were made from. Where they differ, the newest file decides. */
export async function publishedSync(path: string): Promise<PublishedSync> {
  const pinned = (await readPublished(path)).filter((file) => isCommitPrefix(pinOf(file)));
  const filesAt = (file: PublishedFile): number => pinned.filter((other) => pinOf(other) === pinOf(file)).length;
  const files = pinned.toSorted(
    (a, b) => compareText(b.cookbook.generatedOn ?? "", a.cookbook.generatedOn ?? "") || filesAt(b) - filesAt(a),
  );
  if (!files[0]) {
    throw new UsageError(
      `--like ${path}: no generated data file there names a commit of InferenceX. Give a checkout of SGLang, or use --ref.`,
    );
  }
  const ref = pinOf(files[0]);
  const overlays = uniqueBy(
    files.flatMap((file) => overlaysOf(file, ref)),
    ({ pr }) => pr,
  ).map(({ pr, sha }) => (typeof sha === "string" && isCommitPrefix(sha) ? `${pr}@${sha}` : pr));
  const warnings = files
    .filter((file) => pinOf(file) !== ref)
    .map(
      (file) =>
        `${printable(file.path)} was made at ${pinOf(file).slice(0, 12)}, not ${ref.slice(0, 12)}. To match it, give that file to --like.`,
    );
  return { ref, overlays, warnings };
}
