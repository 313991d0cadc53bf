/** The parts of an image's name. */
export interface ImageReference {
  registry: string;
  name: string;
  /** Absent where only a digest is given. */
  tag?: string;
  digest?: string;
}

const HUB = "docker.io";
const HUB_ALIASES = ["registry-1.docker.io", "index.docker.io"];
const REGISTRY = /^([a-z0-9][a-z0-9.:-]*)([#/])(.*)$/;
const REST = /^([a-z0-9][a-z0-9._-]*(?:\/[a-z0-9][a-z0-9._-]*)*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}))?$/;

/** Docker's spelling of a name. Enroot writes `registry#path`, and a digest after a colon. */
export function dockerImage(image: string): string {
  return image.replace("#", "/").replace(":sha256:", "@sha256:");
}

/** Enroot's spelling, as upstream gives it to srun. */
export function enrootImage(image: string): string {
  const parts = parseImage(image);
  if (!parts || (parts.registry === HUB && !parts.digest)) return shortImage(image);
  return `${parts.registry === HUB ? HUB_ALIASES[0] : parts.registry}#${parts.name}:${parts.digest ?? parts.tag}`;
}

/** Docker's spelling without Docker Hub's host, so that two names of one image are equal. */
export function shortImage(image: string): string {
  return dockerImage(image).replace(/^(registry-1\.)?docker\.io\//, "");
}

/** Compares the digests where both names have one, and otherwise the rest of the names. */
export function isSameImage(a: string, b: string): boolean {
  const [nameA, digestA] = dockerImage(a).split("@");
  const [nameB, digestB] = dockerImage(b).split("@");
  return digestA && digestB ? digestA === digestB : nameA === nameB;
}

/** Undefined for text that names no image in a registry, such as the path of a squash file. */
export function parseImage(image: string): ImageReference | undefined {
  const [, host = "", separator, path = ""] = REGISTRY.exec(image) ?? [];
  const hasHost = separator === "#" || /[.:]/.test(host);
  const [, name, tag, digest] = REST.exec(dockerImage(hasHost ? path : image)) ?? [];
  if (!name) return undefined;
  const registry = hasHost && !HUB_ALIASES.includes(host) ? host : HUB;
  const isOfficial = registry === HUB && !name.includes("/");
  return { registry, name: isOfficial ? `library/${name}` : name, tag: tag ?? (digest ? undefined : "latest"), digest };
}

/** The full name, with its registry. */
export function imageText({ registry, name, tag, digest }: ImageReference): string {
  return `${registry}/${name}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}
