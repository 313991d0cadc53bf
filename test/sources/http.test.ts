import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createHttp, ServiceError } from "../../src/sources/http.ts";
import { loopback } from "../support/loopback.ts";
import { readFiles, tempFolder } from "../support/temp.ts";

const SECRET = "an-invented-secret";
const headers = { authorization: `Bearer ${SECRET}` };

function client(options = {}) {
  const pauses = [];
  return { pauses, ...createHttp({ sleep: async (ms) => pauses.push(ms), ...options }) };
}

/** Gives the replies in turn, and then the last one for ever. */
function serving(...replies) {
  return loopback(() => (replies.length > 1 ? replies.shift() : replies[0]));
}

test.each([
  ["a 503", [503, "<html>Down</html>"], 200],
  ["a 429 with Retry-After", [429, "", { "retry-after": "7" }], 7000],
  ["a 403 with Retry-After", [403, "", { "retry-after": "2" }], 2000],
  ["a Retry-After date that has passed", [503, "", { "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }], 200],
  ["an HTML page with status 200", [200, "<!doctype html>"], 200],
  ["JSON that is cut short", [200, '{"ok": tr'], 200],
])("tries again after %s", async (_, fault, pause) => {
  const http = client();
  expect(await http.json((await serving(fault, [200, { ok: true }])).url)).toEqual({ ok: true });
  expect(http.pauses).toEqual([pause]);
});

test("gives up after four attempts, and names the service and the cause", async () => {
  const server = await serving([502, "<html>Bad gateway</html>"]);
  const error = await client()
    .json(`${server.url}/rows?key=private`)
    .catch((each) => each);
  expect(error).toBeInstanceOf(ServiceError);
  expect(error).toMatchObject({ status: 502, message: `${new URL(server.url).host}/rows: HTTP 502 with an HTML page` });
  expect(server.requests).toHaveLength(4);
});

test("does not wait for an hour, nor ask that server again", async () => {
  const server = await serving([429, { message: "slow down" }, { "retry-after": "3600" }]);
  const http = client();
  for (const path of ["/a", "/b"]) await expect(http.json(server.url + path)).rejects.toThrow("long pause: HTTP 429");
  expect([server.requests.length, http.pauses]).toEqual([1, []]);
});

test("gives up on a server that never answers", async () => {
  const server = await loopback(() => new Promise(() => {}));
  await expect(client({ timeoutMs: 20 }).text(server.url)).rejects.toThrow("no reply in time");
  expect(server.requests.length).toBeLessThanOrEqual(2);
});

test("returns a 401 with its headers from request, and throws it from json", async () => {
  const server = await serving([401, { error: "Who are you" }, { "www-authenticate": "Bearer realm=x" }]);
  const reply = await client().request(server.url, { method: "HEAD" });
  expect([reply.status, reply.headers.get("www-authenticate")]).toEqual([401, "Bearer realm=x"]);
  await expect(client().json(server.url)).rejects.toMatchObject({ status: 401, message: /Who are you/ });
  expect(server.requests).toHaveLength(2);
});

test("unpacks gzip that was not announced", async () => {
  expect(await client().json((await serving([200, gzipSync("[1]")])).url)).toEqual([1]);
});

test("a token follows a redirect only within its origin", async () => {
  const other = await serving([200, "blob"]);
  const home = await serving([307, "", { location: "/moved" }], [302, "", { location: other.url }]);
  expect(await client().text(home.url, { headers })).toBe("blob");
  const sent = [...home.requests, ...other.requests].map((request) => request.headers.authorization);
  expect(sent).toEqual([headers.authorization, headers.authorization, undefined]);
  expect((await client().request(home.url, { redirect: "manual" })).status).toBe(302);
});

test("a loop of redirects ends", async () => {
  await expect(client().text((await serving([302, "", { location: "/" }])).url)).rejects.toThrow("too many redirects");
});

test("a token that the server repeats reaches neither errors nor the cache", async () => {
  const cacheDir = tempFolder();
  const server = await serving([200, { you: SECRET }, { etag: '"1"' }], [400, { message: `bad ${SECRET}` }]);
  await client({ cacheDir }).json(server.url, { headers });
  await expect(client().json(server.url, { headers })).rejects.toThrow("bad ***");
  expect(Object.values(readFiles(cacheDir))).toEqual([expect.not.stringContaining(SECRET)]);
});

test("confirms a kept reply by its ETag, and asks afresh when the cache is damaged", async () => {
  const cacheDir = tempFolder();
  const server = await loopback((request) => (request.headers["if-none-match"] ? [304] : [200, [1], { etag: '"v1"' }]));
  const ask = () => client({ cacheDir }).json(server.url);
  expect([await ask(), await ask()]).toEqual([[1], [1]]);
  const [name] = readdirSync(cacheDir);
  writeFileSync(join(cacheDir, name), readFiles(cacheDir)[name].replace("[1]", "[2]"));
  expect(await ask()).toEqual([1]);
  expect(server.requests.map((request) => request.headers["if-none-match"])).toEqual([undefined, '"v1"', undefined]);
});

test("keeps at most eight requests open to a host", async () => {
  const open = { now: 0, most: 0 };
  const server = await loopback(async () => {
    open.most = Math.max(open.most, ++open.now);
    await delay(10);
    open.now--;
    return [200, "ok"];
  });
  const http = client();
  await Promise.all(Array.from({ length: 30 }, () => http.text(server.url)));
  expect(open.most).toBeLessThanOrEqual(8);
});
