import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { isPrintable } from "../../src/model/plain-text.ts";
import { quoteLiteral, quoteWord } from "../../src/model/shell-quote.ts";

const piece = fc.oneof(
  fc.constantFrom(
    ..." '\"\\`$!*?~#&|;<>(){}[]=\n\r\t\u001b\u0001\u007f\u0085\u202eé",
    "$(echo x)",
    "$HOME",
    "$NODE_IP:",
    "$NODE_IPS",
  ),
  fc.string({ unit: "grapheme", maxLength: 3 }),
);
const texts = fc.sample(
  fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join("").replaceAll("\0", "")),
  { seed: 1, numRuns: 1500 },
);

function throughBash(words, locale) {
  const input = words.map((word) => `printf '%s\\0' ${word}\n`).join("");
  const env = { PATH: process.env.PATH, LC_ALL: locale, NODE_IP: "10.0.0.1 *" };
  return execFileSync("bash", { input, env, encoding: "utf8" }).split("\0").slice(0, -1);
}

it.each(["C", "C.UTF-8"])("any text comes back from bash as it was, in the locale %s", (locale) => {
  expect(throughBash(texts.map(quoteLiteral), locale)).toEqual(texts);
});

it("placeholders expand, and nothing else does", () => {
  expect(throughBash(texts.map(quoteWord), "C")).toEqual(
    texts.map((text) => text.replace(/\$NODE_IP(?!\w)/g, "10.0.0.1 *")),
  );
});

it("a quoted word is one printable line", () => {
  expect(texts.map(quoteWord).filter((word) => !isPrintable(word))).toEqual([]);
});
