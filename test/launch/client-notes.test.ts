import { expect, it } from "vitest";
import { withClientNotes } from "../../src/launch/client-notes.ts";
import { aLane, aLaunch, aPoint, aProcess, aWorker } from "../support/builders.ts";

const parsers = [
  { models: ["heron*"], names: { sglang: { tool: "beak" }, vllm: { tool: "bill" }, dynamo: { tool: "neb" } } },
];
const parsing = aWorker({ args: [["--tool-call-parser", "beak"]] });

function notesOf(launch, lane = {}) {
  const noted = withClientNotes(aLane({ points: [aPoint({ variants: [aLaunch(launch)] })], ...lane }), parsers);
  return withClientNotes(noted, parsers).points[0].variants[0].notes.map(({ code, text }) => `${code}: ${text}`);
}

it.each([
  [{}, {}, /^no-tool-parser: .*`--tool-call-parser beak`/],
  [{ router: "vllm" }, { engine: "vllm" }, /`--enable-auto-tool-choice --tool-call-parser bill`/],
  [{ router: "dynamo" }, {}, /`--dyn-tool-call-parser neb`/],
  [{}, { modelPrefix: "wren" }, /as plain text\.$/],
  [
    { processes: [parsing, aProcess({ args: [["--policy", "consistent_hashing"]] })] },
    {},
    /^session-affinity: .*x-smg-routing-key/,
  ],
  [
    {
      router: "dynamo",
      processes: [parsing, aProcess({ kind: "frontend", args: [["--router-session-affinity-ttl-secs", "9"]] })],
    },
    {},
    /header x-dynamo-session-id,/,
  ],
  [
    { processes: [parsing], files: [{ name: "nginx.conf", content: "map $http_x_own $session {" }] },
    {},
    /header x-own,/,
  ],
])("notes once what the clients of launch %# must know", (launch, lane, note) => {
  expect(notesOf(launch, lane)).toEqual([expect.stringMatching(note)]);
});

it("says nothing of a launch that parses tool calls and routes by prefix", () => {
  expect(notesOf({ processes: [parsing, aProcess({ args: [["--policy", "cache_aware"]] })] })).toEqual([]);
});
