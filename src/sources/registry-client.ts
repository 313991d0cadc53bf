import * as z from "zod";
import { remember } from "../model/collections.ts";
import { parseJson } from "../model/json-value.ts";
import type { RegistrySettings } from "../model/pipeline/images.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import { type Http, type HttpReply, ServiceError } from "./http.ts";

/** A registry did not say whether the image exists. */
export class RegistryError extends Error {}

/** One repository of a registry, read anonymously. Undefined means 404. */
export interface RegistryClient {
  /** The digest of a manifest; empty if the registry does not say. Registries do not meter this request. */
  head(reference: string): Promise<string | undefined>;
  json(path: string): Promise<unknown>;
}

const MAX_REDIRECTS = 3;
const ACCEPT = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

const tokenSchema = z.object({ token: z.string(), access_token: z.string() }).partial().catch({});

export function registryClient(http: Http, settings: RegistrySettings, name: string): RegistryClient {
  const home = new URL(settings.url);
  const tokens = new Map<string, Promise<string>>();

  function allowed(location: string, base: URL): URL {
    const url = URL.canParse(location, base.href) ? new URL(location, base) : undefined;
    const isListed = url?.protocol === "https:" && settings.hosts.some((host) => matchesWildcard(host, url.host));
    if (url && (url.origin === home.origin || isListed)) return url;
    throw new RegistryError(`${home.host} sent us to ${url?.origin}, which pipeline/images.yaml does not list for it`);
  }

  async function send(method: "GET" | "HEAD", url: URL, token?: string, redirects = 0): Promise<HttpReply> {
    const headers = {
      accept: ACCEPT,
      ...(token && url.origin === home.origin && { authorization: `Bearer ${token}` }),
    };
    const reply = await http.request(url.href, { method, headers, redirect: "manual" }).catch((error) => {
      if (!(error instanceof ServiceError)) throw error;
      throw new RegistryError(`${url.host} ${error.status ? `answered ${error.status}` : "could not be reached"}`);
    });
    const location = reply.status >= 300 && reply.status < 400 && reply.headers.get("location");
    if (!location || redirects === MAX_REDIRECTS) return reply;
    return send(method, allowed(location, url), token, redirects + 1);
  }

  async function tokenFor(challenge: string): Promise<string> {
    const parameter = (key: string): string | undefined => new RegExp(`\\b${key}="([^"]*)"`).exec(challenge)?.[1];
    const [realm, service] = [parameter("realm"), parameter("service")];
    if (!realm || !/^Bearer\b/i.test(challenge)) throw new RegistryError(`${home.host} asks for a login`);
    const url = allowed(realm, home);
    if (service) url.searchParams.set("service", service);
    url.searchParams.set("scope", `repository:${name}:pull`);
    const { token, access_token = token } = tokenSchema.parse(parseJson(succeeded(await send("GET", url)).text));
    if (!access_token || !/^[!-~]+$/.test(access_token)) throw new RegistryError(`${url.host} gave no token`);
    return access_token;
  }

  async function ask(method: "GET" | "HEAD", path: string): Promise<HttpReply | undefined> {
    const url = new URL(`${settings.url}/v2/${name}/${path}`);
    const [known] = tokens.values();
    let reply = await send(method, url, await known);
    if (reply.status === 401) {
      // A token expires within minutes. Of the requests that find that out together, only the first renews it.
      if (tokens.get(name) === known) tokens.delete(name);
      const challenge = reply.headers.get("www-authenticate") ?? "";
      reply = await send(method, url, await remember(tokens, name, () => tokenFor(challenge)));
    }
    return reply.status === 404 ? undefined : succeeded(reply);
  }

  function succeeded(reply: HttpReply): HttpReply {
    if (reply.status === 200) return reply;
    const hint = reply.status === 401 || reply.status === 403 ? ": the repository is private, or does not exist" : "";
    throw new RegistryError(`${home.host} answered ${reply.status}${hint}`);
  }

  return {
    async head(reference) {
      const reply = await ask("HEAD", `manifests/${reference}`);
      return reply && (reply.headers.get("docker-content-digest") ?? "");
    },
    async json(path) {
      const reply = await ask("GET", path);
      return reply && parseJson(reply.text);
    },
  };
}
