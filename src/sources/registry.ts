import * as z from "zod";
import { lookUp, remember } from "../model/collections.ts";
import { type ImageReference, parseImage } from "../model/image-name.ts";
import type { ImageVerdict } from "../model/page.ts";
import type { ImageSettings, RegistrySettings } from "../model/pipeline/images.ts";
import { attempt, failure, type Result, success } from "../model/result.ts";
import { factCache } from "./disk-cache.ts";
import type { Http } from "./http.ts";
import { type RegistryClient, RegistryError, registryClient } from "./registry-client.ts";

/** One platform of an image. */
export interface Build {
  platform: string;
  labels: Record<string, string>;
  /** The names of the variables that the image sets. */
  variables: string[];
}

export interface ImageFacts extends Pick<ImageVerdict, "status" | "detail"> {
  /** Absent where they could not be read. */
  builds?: Build[];
}

const MAX_PLATFORMS = 8;
const DIGEST = /^sha256:[0-9a-f]{64}$/;
const digest = z.string().regex(DIGEST);
const word = z.string().regex(/^\w{1,20}$/);

const manifestSchema = z.object({
  manifests: z.array(z.object({ digest, platform: z.object({ os: z.string() }).nullish() })).default([]),
  config: z.object({ digest }).optional(),
});
const configSchema = z.object({
  os: word,
  architecture: word,
  config: z
    .object({ Labels: z.record(z.string(), z.string()).nullish(), Env: z.array(z.string()).nullish() })
    .nullish(),
});

/** The image's reference and registry, or why it may not be looked up. */
export function locateImage(
  image: string,
  { registries }: ImageSettings,
): Result<{ reference: ImageReference; registry: RegistrySettings }> {
  const reference = parseImage(image);
  if (!reference) return failure("It is not the name of an image in a registry.");
  const registry = lookUp(registries, reference.registry);
  return registry
    ? success({ reference, registry })
    : failure(`pipeline/images.yaml does not list ${reference.registry}.`);
}

/** Looks each image up once. A registry's failure is not thrown: it gives the status `unknown`. */
export function imageInspector(http: Http, settings: ImageSettings): (image: string) => Promise<ImageFacts> {
  const clients = new Map<string, RegistryClient>();
  const answers = new Map<string, Promise<ImageFacts>>();

  async function inspect(image: string): Promise<ImageFacts> {
    const place = locateImage(image, settings);
    if (!place.ok) return { status: "unknown", detail: place.reason };
    const { reference, registry } = place.value;
    const client = remember(clients, `${registry.url}/${reference.name}`, () =>
      registryClient(http, registry, reference.name),
    );
    const found = await attempt(() => presenceOf(reference, client), RegistryError);
    if (!found.ok) return { status: "unknown", detail: `${found.reason}.` };
    const { pullable = "", ...facts } = found.value;
    if (!DIGEST.test(pullable)) return facts;
    const builds = await attempt(() => buildsOf(pullable, client), RegistryError);
    return builds.ok ? { ...facts, builds: builds.value } : facts;
  }

  return (image) => remember(answers, image, () => inspect(image));
}

async function presenceOf(
  { tag, digest: pinned }: ImageReference,
  client: RegistryClient,
): Promise<ImageFacts & { pullable?: string }> {
  const tagged = tag === undefined ? undefined : await client.head(tag);
  if (tagged !== undefined && (!pinned || tagged === pinned)) return { status: "ok", pullable: tagged };
  if (!pinned || (await client.head(pinned)) === undefined) {
    const detail = tagged === undefined ? "It was pruned, or was never public." : "Its tag now names another image.";
    return { status: "pruned", detail };
  }
  if (tag === undefined) return { status: "ok", pullable: pinned };
  if (tagged === undefined) return { status: "digest-only", pullable: pinned };
  if (!DIGEST.test(tagged)) throw new RegistryError("the registry does not say which image the tag names");
  const isPlatformOfTag = (await manifestOf(tagged, client)).manifests.some((child) => child.digest === pinned);
  return { status: isPlatformOfTag ? "ok" : "tag-moved", pullable: pinned };
}

/** Registries meter these requests, so whatever a digest names is read once. */
function readOnce<T>(kind: string, id: string, schema: z.ZodType<T>, client: RegistryClient): Promise<T> {
  return factCache<T>("registry").lookUp([kind, id], async () => {
    const { data } = schema.safeParse(await client.json(`${kind}/${id}`));
    if (!data) throw new RegistryError(`${id} cannot be read`);
    return data;
  });
}

function manifestOf(id: string, client: RegistryClient): Promise<z.infer<typeof manifestSchema>> {
  return readOnce("manifests", id, manifestSchema, client);
}

async function buildsOf(id: string, client: RegistryClient): Promise<Build[]> {
  const top = await manifestOf(id, client);
  // Attestations are listed as a platform named "unknown".
  const children = top.manifests.filter(({ platform }) => platform?.os !== "unknown").slice(0, MAX_PLATFORMS);
  const manifests = top.config ? [top] : await Promise.all(children.map((child) => manifestOf(child.digest, client)));
  const configs = manifests.flatMap(({ config }) =>
    config ? readOnce("blobs", config.digest, configSchema, client) : [],
  );
  return (await Promise.all(configs)).map(({ os, architecture, config }) => ({
    platform: `${os}/${architecture}`,
    labels: config?.Labels ?? {},
    variables: (config?.Env ?? []).map((line) => line.replace(/=.*/s, "")),
  }));
}
