import { parse } from "yaml";
import { matchesWildcard } from "../model/wildcard.ts";
import { exampleText } from "./repository.ts";

/** An exchange of `replies.yaml`. */
interface Recording {
  /** The end of the address; `*` is any text. */
  url: string;
  /** Text that the request's body must hold. */
  asks?: string[];
  status?: number;
  headers?: Record<string, string>;
  reply?: unknown;
}

/** Answers from the recorded replies, in which `<name>` stands for a commit of the invented history. */
export function recordedFetch(commits: Map<string, string>): typeof fetch {
  const text = exampleText("replies.yaml").replace(/<([\w-]+)>/g, (whole, name) => commits.get(name) ?? whole);
  const { recordings }: { recordings: Recording[] } = parse(text, { merge: true, maxAliasCount: -1 });
  return async (input, init) => {
    const request = new Request(input, init);
    const body = await request.text();
    const found = recordings.find(
      ({ url, asks = [] }) => matchesWildcard(`*${url}`, request.url) && asks.every((part) => body.includes(part)),
    );
    const { status = 200, headers, reply } = found ?? { status: 404, reply: { error: "Not found" } };
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    return new Response(content, { status, headers: { "content-type": "application/json", ...headers } });
  };
}
