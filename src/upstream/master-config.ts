import { remember, unique } from "../model/collections.ts";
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
  vendor: string;
  /** Whether it has rows in the scenario, or may have. */
  isLane: boolean;
  value(): unknown;
}

const KEY_LINE = /^([\w][\w.+-]*):[ \t]*(?:#.*)?\r?\n/;
const TOP_LEVEL_LINE = /^(?=[^\s#])/m;
const ALIAS = /(?:^|[\s[,{])\*[\w-]/m;
const COMMENT = /(?:^|[ \t])#.*/gm;

const parsedSlices = new Map<string, unknown>();

/** A sync reads the master configs at dozens of commits, so a key is parsed only when asked for, and only once. */
export async function readMasterConfig(tree: Tree, scenario: Scenario = "agentic-coding"): Promise<MasterConfig> {
  const perFile = await Promise.all(
    masterConfigsIn(tree, layoutOf(tree)).map(async (file) => {
      const text = await tree.read(file.path);
      const entries = slicedEntries(text, file.path, scenario) ?? wholeEntries(text, file.path, scenario);
      // Of a key that a file repeats, PyYAML keeps the last.
      return [...new Map(entries.map((entry) => [entry.key, { ...entry, ...file }])).values()];
    }),
  );
  const entries: MasterConfigEntry[] = perFile.flat().filter((entry) => entry.isLane);
  const lanes = new Map<string, LaneConfig>();
  return {
    keys: unique(entries.map(({ key }) => key)),
    allKeys: perFile.flat().map(({ key }) => key),
    lane: (key) => remember(lanes, key, () => laneOf(entries, key, scenario)),
  };
}

function laneOf(entries: MasterConfigEntry[], key: string, scenario: Scenario): LaneConfig {
  const [entry, twin] = entries.filter((each) => each.key === key);
  if (!entry) throw new LaneError(`the master configs have no ${scenario} key ${key}`);
  if (twin) throw new SubmissionError(`the key is in both ${entry.path} and ${twin.path}`);
  return parseLaneConfig(entry.value(), { key, masterConfig: entry.path, vendor: entry.vendor }, scenario);
}

type FileEntry = Omit<MasterConfigEntry, "path" | "vendor">;

/** Undefined where the keys cannot be read one by one: an alias, or a top-level line that is not a plain key. */
function slicedEntries(text: string, path: string, scenario: Scenario): FileEntry[] | undefined {
  const entries: FileEntry[] = [];
  const listOfScenario = new RegExp(`^ +${scenario}:\\s+- `, "m");
  for (const slice of text.split(TOP_LEVEL_LINE)) {
    const code = slice.replace(COMMENT, "");
    if (code.trim() === "") continue;
    const key = KEY_LINE.exec(slice)?.[1];
    if (!key || ALIAS.test(code)) return undefined;
    const value = (): unknown =>
      remember(parsedSlices, slice, () =>
        onlyValue(parsePythonYaml(slice, `${key} in ${path} (counting lines from the key)`)),
      );
    const opensList = code.includes("scenarios:") && listOfScenario.test(code);
    const namesList = code.includes(scenario) || (scenario === "fixed-seq-len" && code.includes(OLD_BLOCKS));
    entries.push({
      key,
      value,
      isLane: opensList || (namesList && mayHaveRows(value, scenario)),
    });
  }
  return entries;
}

function wholeEntries(text: string, path: string, scenario: Scenario): FileEntry[] {
  const all = parsePythonYaml(text, path) ?? {};
  if (!isMap(all)) throw new SubmissionError(`${path} is not a map of keys`);
  return Object.entries(all).map(([key, value]) => ({
    key,
    value: () => value,
    isLane: hasRows(value, scenario),
  }));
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
