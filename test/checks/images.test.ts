import { expect, test, vi } from "vitest";
import { commitsOf } from "../../src/checks/images/commits.ts";
import { imageVerdicts } from "../../src/checks/images/verdicts.ts";
import { imagesCheck } from "../../src/checks/images.ts";
import { parseImage } from "../../src/model/image-name.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, aLaunch, anOutput, aPoint, aWorker } from "../support/builders.ts";
import { engineSource, mockHosts, SGLANG_FILE, serve } from "./mock-hosts.ts";

const ABSENT = `sha256:${"f".repeat(64)}`;
const built = (commit) => ({ Labels: { "ai.sglang.build.commit": commit } });

async function verdictOn(image, { http, pipeline }, previous = [], launch = aLaunch()) {
  return (
    await imageVerdicts({ lanes: [aLane({ points: [aPoint({ image, launch })] })], previous, http, pipeline })
  )[0];
}

test.each([
  ["ubuntu", { registry: "docker.io", name: "library/ubuntu", tag: "latest" }],
  ["docker.io/acme/engine:v1", { registry: "docker.io", name: "acme/engine", tag: "v1" }],
  ["nvcr.io#acme/a/b:1.0", { registry: "nvcr.io", name: "acme/a/b", tag: "1.0" }],
  [`registry.test:5000/a@${ABSENT}`, { registry: "registry.test:5000", name: "a", digest: ABSENT }],
  ["/data/engine.sqsh", undefined],
  ["--privileged", undefined],
  ["acme/../../token", undefined],
  ["acme/engine:v1?x=1", undefined],
])("the image %s", (image, reference) => {
  expect(parseImage(image)).toEqual(reference);
});

test.each([
  ["lmsysorg/sglang:v0.5.22-cu130", { any: "v0.5.22" }],
  ["lmsysorg/sglang:nightly-dev-cu13-20261107-e45e1d0c", { any: "e45e1d0c" }],
  ["lmsysorg/sglang:v0.5.22-rocm720-mi35x-20261107", {}],
  ["acme/sglang:v0.5.22", {}],
  ["lmsysorg/sglang:dev-heron", {}],
])("the commit in the tag of %s", (image, commits) => {
  expect(commitsOf(image, undefined, loadPipeline().images.engines.sglang)).toEqual(commits);
});

test("the status follows from the tag and the pinned digest", async () => {
  const hosts = await mockHosts();
  const [[index, child], [other]] = [hosts.push("v1"), hosts.push("v2")];
  const expected = {
    ":v1": "ok",
    [`:v1@${index}`]: "ok",
    [`:v1@${child}`]: "ok",
    [`@${index}`]: "ok",
    [`:v1@${other}`]: "tag-moved",
    [`:gone@${index}`]: "digest-only",
    [`:v1@${ABSENT}`]: "pruned",
    ":gone": "pruned",
  };
  for (const [reference, status] of Object.entries(expected)) {
    expect([reference, (await verdictOn(`acme/engine${reference}`, hosts)).status]).toEqual([reference, status]);
  }
});

test("commits come from labels by platform, and a tier's flag must be known on each", async () => {
  const hosts = await mockHosts();
  hosts.push("dev-ccccccc", { amd64: built("aaaaaaa"), arm64: built("../unknown") });
  hosts.files[`aaaaaaa/${SGLANG_FILE}`] = engineSource("--enable-hierarchical-cache", "--page-size", "--hicache-new");
  hosts.files[`ccccccc/${SGLANG_FILE}`] = engineSource("--enable-hierarchical-cache");
  const donor = aLaunch({ kv: "hicache", processes: [aWorker({ args: [["--hicache-new"], ["--port", "1"]] })] });
  const verdict = await verdictOn("acme/engine:dev-ccccccc", hosts, [], donor);
  expect(verdict.commits).toEqual({ "linux/amd64": "aaaaaaa", "linux/arm64": "ccccccc" });
  expect(verdict.flags).toMatchObject({
    "--enable-hierarchical-cache": true,
    "--page-size": false,
    "--hicache-new": false,
  });

  hosts.requests.length = 0;
  expect(await verdictOn("acme/engine:dev-ccccccc", hosts, [], donor)).toEqual(verdict);
  expect(hosts.requests.map(({ method, url }) => `${method} ${url.split(/[/?]/)[1]}`)).toEqual([
    "HEAD v2",
    "GET token",
    "HEAD v2",
  ]);
});

test("a platform that names no commit is not judged by another's", async () => {
  const hosts = await mockHosts();
  hosts.push("dev", { amd64: built("aaaaaaa"), arm64: built("unknown") });
  hosts.files[`aaaaaaa/${SGLANG_FILE}`] = engineSource("--enable-hierarchical-cache");
  const commits = { "linux/amd64": "aaaaaaa", "linux/arm64": "unknown" };
  expect(await verdictOn("acme/engine:dev", hosts)).toEqual({ image: "acme/engine:dev", status: "ok", commits });
});

test("the flags of a donor that no page shows are looked up, but its image is not", async () => {
  const hosts = await mockHosts();
  hosts.push("dev", { amd64: built("aaaaaaa") });
  hosts.files[`aaaaaaa/${SGLANG_FILE}`] = engineSource();
  const launch = aLaunch({ kv: "mooncake", processes: [aWorker({ args: [["--linker-backend", "x"]] })] });
  const lanes = [aLane({ points: [aPoint({ image: "acme/engine:dev" })] })];
  const donors = [aLane({ key: "donor", points: [aPoint({ launch })] })];
  expect(await imageVerdicts({ ...hosts, lanes, donors, previous: [] })).toMatchObject([
    { image: "acme/engine:dev", flags: { "--linker-backend": false } },
  ]);
});

test.each([429, 503, 403])("a registry that answers %i keeps the last verdict, or gives unknown", async (status) => {
  const hosts = await mockHosts();
  hosts.intercept = () => [status];
  const before = {
    image: "acme/engine:v1",
    status: "ok",
    commits: { "linux/amd64": "aaaaaaa" },
    flags: { "--a": true },
  };
  expect(await verdictOn(before.image, hosts, [before])).toEqual(before);
  expect(await verdictOn(before.image, hosts)).toMatchObject({
    status: "unknown",
    detail: expect.stringContaining(`${status}`),
  });
});

test("only listed hosts are contacted, and none gets the GitHub token", async () => {
  const hosts = await mockHosts();
  const stranger = await serve(() => [200, "{}"]);
  vi.stubEnv("GITHUB_TOKEN", "github-token-0123456789");
  hosts.push("v1", { amd64: built("aaaaaaa") });
  const unlisted = await verdictOn(`${new URL(stranger.url).host}/acme/engine:v1`, hosts);
  expect(unlisted).toMatchObject({ status: "unknown", detail: expect.stringContaining("does not list") });

  hosts.intercept = ({ url }) => (url.includes("/blobs/") ? [307, "", { location: stranger.url }] : undefined);
  expect(await verdictOn("acme/engine:v1", hosts)).toEqual({ image: "acme/engine:v1", status: "ok", commits: {} });
  hosts.realm = stranger.url;
  expect((await verdictOn("acme/engine:v1", hosts)).detail).toContain("does not list");

  expect(stranger.requests).toEqual([]);
  expect(JSON.stringify(hosts.requests.map(({ headers }) => headers))).not.toContain("github-token");
});

test.each([
  ["ok", { passed: 1, findings: [] }],
  ["pruned", { passed: 0, failed: 1, findings: [{ code: "image-pruned", lane: "heron-b300-sglang" }] }],
  ["unknown", { passed: 0, failed: 0, unchecked: [{ subject: aPoint().image }] }],
  [undefined, { passed: 0, notRun: expect.any(String) }],
])("the check of an image that is %s", (status, outcome) => {
  const images = status ? [{ image: aPoint().image, status, commits: {} }] : [];
  expect(imagesCheck.run({ output: anOutput({ images }) })).toMatchObject(outcome);
});

test("a token that expires during a sync is renewed", async () => {
  const hosts = await mockHosts();
  hosts.push("dev", { amd64: built("aaaaaaa") });
  hosts.intercept = ({ method, url }) => {
    if (method === "GET" && url.includes("/manifests/")) hosts.token = "a-later-token";
  };
  expect((await verdictOn("acme/engine:dev", hosts)).commits).toEqual({ "linux/amd64": "aaaaaaa" });
});
