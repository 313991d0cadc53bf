// An invented registry and engine source on loopback.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";
import { createHttp } from "../../src/sources/http.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { tempFolder } from "../support/temp.ts";

const TOKEN = "registry-token-0123456789";

export const SGLANG_FILE = "python/sglang/srt/server_args.py";

/** Python that declares the flags which every version has, and some more. */
export function engineSource(...flags) {
  const always = ["--model-path", "--host", "--port", "--tp-size", "--tensor-parallel-size", "--mem-fraction-static"];
  return [...always, ...flags].map((flag) => `parser.add_argument("${flag}")\n`).join("");
}

/** A server that records its requests. `answer` gives `[status, body, headers]`. */
export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [status, body = "", headers = {}] = answer(request);
    response.writeHead(status, headers).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Stands in for Docker Hub and for the engines' sources, with an empty cache. */
export async function mockHosts() {
  vi.stubEnv("XDG_CACHE_HOME", tempFolder());
  onTestFinished(() => vi.unstubAllEnvs());
  const hosts = { objects: new Map(), tags: new Map(), files: {}, token: TOKEN };
  const { url, requests } = await serve((request) => hosts.intercept?.(request) ?? answer(request));

  function answer({ url: path, headers }) {
    if (path.startsWith("/source/")) {
      const text = hosts.files[path.slice("/source/".length)];
      return text === undefined ? [404] : [200, text];
    }
    if (path.startsWith("/token")) return [200, JSON.stringify({ token: hosts.token })];
    if (headers.authorization !== `Bearer ${hosts.token}`) {
      return [401, "", { "www-authenticate": `Bearer realm="${hosts.realm ?? `${url}/token`}",service="mock"` }];
    }
    const reference = path.split("/").at(-1);
    const digest = hosts.tags.get(reference) ?? reference;
    return hosts.objects.has(digest) ? [200, hosts.objects.get(digest), { "docker-content-digest": digest }] : [404];
  }

  function store(value) {
    const text = JSON.stringify(value);
    const digest = `sha256:${createHash("sha256").update(text).digest("hex")}`;
    hosts.objects.set(digest, text);
    return digest;
  }

  /** Pushes an image with these configs by architecture. Gives the digest of its index, and those of its platforms. */
  function push(tag, configs = { amd64: {} }) {
    const children = Object.entries(configs).map(([architecture, config]) =>
      store({ config: { digest: store({ os: "linux", architecture, config, tag }) } }),
    );
    const manifests = children.map((digest) => ({ digest, platform: { os: "linux" } }));
    const attestation = { digest: `sha256:${"0".repeat(64)}`, platform: { os: "unknown" } };
    hosts.tags.set(tag, store({ manifests: [...manifests, attestation] }));
    return [hosts.tags.get(tag), ...children];
  }

  const pipeline = structuredClone(loadPipeline());
  pipeline.images.registries = { "docker.io": { url, hosts: [] } };
  for (const engine of Object.values(pipeline.images.engines)) engine.source = `${url}/source`;
  return Object.assign(hosts, { url, requests, push, pipeline, http: createHttp({ sleep: async () => {} }) });
}
