import { laneInputs } from "../../lanes/reader.ts";
import { ENGINES } from "../../launch/engines/index.ts";
import { unique } from "../../model/collections.ts";
import { shortImage } from "../../model/image-name.ts";
import { atMost } from "../../model/plain-text.ts";
import type { LaneConfig, Tree } from "../../model/upstream.ts";
import {
  type ChangeRule,
  findingAt,
  type LintFinding,
  lanesAt,
  type NewEntry,
  namesKey,
  type ReviewedChange,
} from "../change.ts";
import { keySlice, withoutComments } from "../lines.ts";

const RELEASE = /\d+\.\d+\.\d+/;
/** Words that can be an image, a tag or a version, without the punctuation that ends them. */
const WORD = /\w[\w./#:+-]*\w/g;
/** An entry that names more keys is about the infrastructure. */
const MAX_KEYS = 50;

/** What the master config labels with a version, and the words by which prose introduces that version. */
interface Versioned {
  value: string;
  names: string[];
}

export const changelogText: ChangeRule = async (change) => ({
  findings: (await Promise.all(change.entries.map((entry) => judge(change, entry)))).flat(),
});

async function judge(change: ReviewedChange, entry: NewEntry): Promise<LintFinding[]> {
  const { at, text } = entry;
  const isNamed = (key: string): boolean => namesKey(entry, key);
  const [before, after] = [await lanesAt(change, change.base, isNamed), await lanesAt(change, change.head, isNamed)];
  if (!after[0] || after.length > MAX_KEYS) return [];
  const known = `${await textOf(change.base, before)}\n${await textOf(change.head, after)}`;
  const versioned = after.flatMap(versionedOf);
  const master = await change.head.read(after[0].masterConfig);
  return withoutComments(text)
    .split("\n")
    .flatMap((line, index) =>
      [...line.matchAll(WORD)].flatMap(({ 0: word, index: column }) => {
        const meant = versioned.filter((each) => standsFor(word, line.slice(0, column), each));
        const version = versionIn(word);
        if (meant.length === 0 || known.includes(version)) return [];
        // An entry that names its own version may compare it with another key's.
        if (master.includes(version) && meant.some(({ value }) => text.includes(versionIn(value)))) return [];
        const right = atMost(unique(meant.map(({ value }) => value)), 3);
        const message = `The entry names ${word}, which its keys have neither before nor after (right: ${right}).`;
        const finding = { code: "changelog-text", lane: "", message, fix: "Correct the description, or the key." };
        return [findingAt({ ...at, line: (at.line ?? 1) + index }, finding)];
      }),
    );
}

function versionIn(word: string): string {
  return word.replace(/^.*:|^v(?=\d)/, "");
}

/** The keys, recipes and scripts of the lanes. A version that occurs there is one that they use. */
async function textOf(tree: Tree, lanes: LaneConfig[]): Promise<string> {
  const texts = lanes.map(async (lane) => [
    keySlice(await tree.read(lane.masterConfig), lane.key)?.text ?? "",
    ...(await Promise.all(
      (await laneInputs(tree, lane)).own.filter((path) => tree.blobId(path)).map((path) => tree.read(path)),
    )),
  ]);
  return withoutComments((await Promise.all(texts)).flat().join("\n"));
}

function versionedOf({ image, framework, rows }: LaneConfig): Versioned[] {
  const engine = ENGINES.find(({ frameworks }) => frameworks.includes(framework));
  const components = rows.flatMap(({ router, kvBackend }) => [router, kvBackend]);
  return [
    { value: shortImage(image).replace(/@.*/, ""), names: ["image", ...(engine ? [engine.title] : [])] },
    ...components.flatMap((each) =>
      each?.version ? [{ value: each.version, names: [each.name, each.name.replace(/^dynamo-.*/, "dynamo")] }] : [],
    ),
  ];
}

/** Whether a word is the same repository's image, a tag of the same form, or a release that follows the name. */
function standsFor(word: string, lead: string, { value, names }: Versioned): boolean {
  const [, repository, tag = value] = /^(.*):(.*)$/.exec(value) ?? [];
  if (word.includes(":")) return shortImage(word).startsWith(`${repository}:`);
  const formOf = (text: string): string => text.replace(/[0-9a-f]{7,}|\d+/g, "0");
  if (/[a-z]{2}/.test(formOf(tag)) && /\d/.test(word) && formOf(word) === formOf(tag)) return true;
  const name = lead.toLowerCase().replace(/( +(version|from|to|v?\d\S*))* +$/, "");
  const isRelease = /^v?\d+\.\d+\.\d+/.test(word) && RELEASE.test(tag);
  return isRelease && names.some((each) => name.endsWith(` ${each.toLowerCase()}`));
}
