import { groupBy, remember } from "../model/collections.ts";
import { LaneError, SubmissionError } from "../model/errors.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { blocksOf, OLD_BLOCKS, parseLaneConfig, type Scenario } from "./lane-config.ts";
import { layoutOf, masterConfigsIn } from "./layout.ts";
import { isMap, parsePythonYaml } from "./python/yaml.ts";

export interface MasterConfig {
  /** The keys that have rows in the scenario, unreadable ones included. */
  keys: string[];
  /** Those of every scenario. */
  allKeys: string[];
  /** Throws a LaneError for a key that is absent or unreadable. */
  lane(key: string): LaneConfig;
}

interface MasterConfigEntry {
  key: string;
  path: string;
  /** Whether it has rows in the scenario, or may have. */
  isLane: boolean;
  lane(): LaneConfig;
}

const MAX_FILES = 20;
const KEY_LINE = /^([\w][\w.+-]*):[ \t]*(?:#.*)?\r?\n/;
const TOP_LEVEL_LINE = /^(?=[^\s#])/m;
const ALIAS = /(?:^|[\s[,{])\*[\w-]/m;
const COMMENT = /(?:^|[ \t])#.*/gm;

const mastersByBlobs = new Map<string, MasterConfig>();
const entriesByBlob = new Map<string, MasterConfigEntry[]>();
const entriesBySlice = new Map<string, Map<string, MasterConfigEntry | undefined>>();

/** A sync reads the master configs at dozens of commits, which share most of their keys, so each text is read once. */
export async function readMasterConfig(tree: Tree, scenario: Scenario = "agentic-coding"): Promise<MasterConfig> {
  const files = masterConfigsIn(tree, layoutOf(tree));
  if (files.length > MAX_FILES) throw new LaneError(`there are more than ${MAX_FILES} master configs`);
  const idOf = ({ path }: MasterFile): string => `${tree.blobId(path)} ${path} ${scenario}`;
  const perFile = await Promise.all(
    files.map(async (file) => {
      const id = idOf(file);
      const text = entriesByBlob.has(id) ? "" : await tree.read(file.path);
      return remember(entriesByBlob, id, () => {
        const entries = slicedEntries(text, file, scenario) ?? wholeEntries(text, file, scenario);
        // Of a key that a file repeats, PyYAML keeps the last.
        return [...new Map(entries.map((entry) => [entry.key, entry])).values()];
      });
    }),
  );
  return remember(mastersByBlobs, String([scenario, ...files.map(idOf)]), () => masterOf(perFile, scenario));
}

function masterOf(perFile: MasterConfigEntry[][], scenario: Scenario): MasterConfig {
  const entries: MasterConfigEntry[] = perFile.flat().filter((entry) => entry.isLane);
  const byKey = groupBy(entries, ({ key }) => key);
  return {
    keys: [...byKey.keys()],
    allKeys: perFile.flat().map(({ key }) => key),
    lane: (key) => laneOf(byKey.get(key) ?? [], key, scenario),
  };
}

function laneOf([entry, twin]: MasterConfigEntry[], key: string, scenario: Scenario): LaneConfig {
  if (!entry) throw new LaneError(`the master configs have no ${scenario} key ${key}`);
  if (twin) throw new SubmissionError(`the key is in both ${entry.path} and ${twin.path}`);
  return entry.lane();
}

interface MasterFile {
  path: string;
  vendor: string;
}

function entryOf(
  key: string,
  value: () => unknown,
  isLane: boolean,
  { path, vendor }: MasterFile,
  scenario: Scenario,
): MasterConfigEntry {
  let lane: LaneConfig | undefined;
  return {
    key,
    path,
    isLane,
    lane: () => (lane ??= parseLaneConfig(value(), { key, masterConfig: path, vendor }, scenario)),
  };
}

/** Undefined where the keys cannot be read one by one: an alias, or a top-level line that is not a plain key. */
function slicedEntries(text: string, file: MasterFile, scenario: Scenario): MasterConfigEntry[] | undefined {
  const [head = "", ...rest] = text.split(TOP_LEVEL_LINE);
  const slices = head.replace(COMMENT, "").trim() === "" ? rest : [head, ...rest];
  const known = remember(entriesBySlice, `${file.path} ${scenario}`, () => new Map());
  const entries = slices.map((slice): MasterConfigEntry | undefined => {
    if (known.has(slice)) return known.get(slice);
    // A copy, since a slice would keep its whole file in memory.
    const copy = structuredClone(slice);
    return remember(known, copy, () => sliceEntry(copy, file, scenario));
  });
  return entries.every((entry) => entry !== undefined) ? entries : undefined;
}

function sliceEntry(slice: string, file: MasterFile, scenario: Scenario): MasterConfigEntry | undefined {
  const code = slice.replace(COMMENT, "");
  const key = KEY_LINE.exec(slice)?.[1];
  if (!key || ALIAS.test(code)) return undefined;
  const value = (): unknown =>
    onlyValue(parsePythonYaml(slice, `${key} in ${file.path} (counting lines from the key)`));
  const opensList = code.includes("scenarios:") && new RegExp(`^ +${scenario}:\\s+- `, "m").test(code);
  const namesList = code.includes(scenario) || (scenario === "fixed-seq-len" && code.includes(OLD_BLOCKS));
  return entryOf(key, value, opensList || (namesList && mayHaveRows(value, scenario)), file, scenario);
}

function wholeEntries(text: string, file: MasterFile, scenario: Scenario): MasterConfigEntry[] {
  const all = parsePythonYaml(text, file.path) ?? {};
  if (!isMap(all)) throw new SubmissionError(`${file.path} is not a map of keys`);
  return Object.entries(all).map(([key, value]) => entryOf(key, () => value, hasRows(value, scenario), file, scenario));
}

function onlyValue(map: unknown): unknown {
  return isMap(map) ? Object.values(map)[0] : undefined;
}

function hasRows(value: unknown, scenario: Scenario): boolean {
  const blocks = blocksOf(value, scenario);
  return Array.isArray(blocks) && blocks.length > 0;
}

/** A key that does not parse counts as a lane, so that it is reported and not taken for deleted. */
function mayHaveRows(value: () => unknown, scenario: Scenario): boolean {
  try {
    return hasRows(value(), scenario);
  } catch {
    return true;
  }
}
