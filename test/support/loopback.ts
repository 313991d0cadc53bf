import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const servers = [];

export function closeLoopbacks() {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
}

/** A server that lasts for the test file. `reply({method, url, headers, body})` gives `[status, body, headers]`. */
export async function loopback(reply) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const request = { method, headers, url: new URL(incoming.url, url), body: await text(incoming) };
    requests.push(request);
    const [status, body = "", replyHeaders] = await reply(request);
    response
      .writeHead(status, replyHeaders)
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests };
}
