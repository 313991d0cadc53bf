import { compareText } from "../../model/collections.ts";
import { isCommitPrefix } from "../../model/commit-id.ts";
import { parseImage } from "../../model/image-name.ts";
import type { EngineSourceSettings } from "../../model/pipeline/images.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import type { Build } from "../../sources/registry.ts";

/** Stands for every platform, where the registry did not list them. */
const ANY_PLATFORM = "any";
/** For a platform that names no commit while another does, so that the other does not speak for it. */
export const UNKNOWN_COMMIT = "unknown";
const REVISION_LABEL = "org.opencontainers.image.revision";
const RELEASE = /^(v\d+\.\d+\.\d+(?:rc\d+|\.post\d+)?)(?:-(?:cu\d+|ubuntu\d+|amd64|arm64|x86_64|aarch64|runtime))*$/;

/** The engine's commit or release, by platform: from the image's labels, else from its tag. */
export function commitsOf(
  image: string,
  builds: Build[] | undefined,
  engine: EngineSourceSettings | undefined,
): Record<string, string> {
  const ofTag = revisionInTag(image, engine);
  const pairs = (builds ?? [{ platform: ANY_PLATFORM, labels: {} as Build["labels"] }]).map(({ platform, labels }) => {
    const labelled = [labels[engine?.label ?? REVISION_LABEL], labels[REVISION_LABEL]];
    return [platform, labelled.find((value) => isCommitPrefix(value ?? "")) ?? ofTag ?? UNKNOWN_COMMIT] as const;
  });
  if (pairs.every(([, commit]) => commit === UNKNOWN_COMMIT)) return {};
  return Object.fromEntries(pairs.sort(([a], [b]) => compareText(a, b)));
}

function revisionInTag(image: string, engine: EngineSourceSettings | undefined): string | undefined {
  const { registry, name, tag = "" } = parseImage(image) ?? {};
  // A date looks like hex, so a commit needs a letter.
  const commit = tag.split(/[-_.]/).findLast((part) => isCommitPrefix(part) && /[a-f]/.test(part));
  const isRelease = engine?.releaseImages.some((pattern) => matchesWildcard(pattern, `${registry}/${name}`));
  return commit ?? (isRelease ? RELEASE.exec(tag)?.[1] : undefined);
}
