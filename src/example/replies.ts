import { parse } from "yaml";
import { matchesWildcard } from "../model/wildcard.ts";
import { exampleText } from "./repository.ts";

/** An exchange of `replies.yaml`. */
interface Recording {
  /** The end of the address; `*` is any text. */
  url: string;
  /** Text that the request's body must hold. */
  asks?: string[];
  /** It answers only the sync that the example starts from. */
  atBaseline?: boolean;
  reply: unknown;
}

/** Answers from the recorded replies, in which `<name>` stands for a commit of the invented history. */
export function recordedFetch(commits: Map<string, string>, isBaseline: boolean): typeof fetch {
  const text = exampleText("replies.yaml").replace(/<([\w-]+)>/g, (whole, name) => commits.get(name) ?? whole);
  const { recordings }: { recordings: Recording[] } = parse(text, { merge: true, maxAliasCount: -1 });
  return async (input, init) => {
    const request = new Request(input, init);
    const body = await request.text();
    const found = recordings
      .filter(({ atBaseline }) => isBaseline || !atBaseline)
      .find(
        ({ url, asks = [] }) => matchesWildcard(`*${url}`, request.url) && asks.every((part) => body.includes(part)),
      );
    if (!found) return Response.json({ error: "Not found" }, { status: 404 });
    return typeof found.reply === "string" ? new Response(found.reply) : Response.json(found.reply);
  };
}
