import { existsSync } from "node:fs";
import { join } from "node:path";
import { sglang } from "../../launch/engines/sglang.ts";
import { workersOf } from "../../model/args.ts";
import { type CommandSet, commandSets } from "../../model/command-set.ts";
import { UsageError } from "../../model/errors.ts";
import { allLanes } from "../../model/lanes.ts";
import type { Arg } from "../../model/launch.ts";
import { attempt } from "../../model/result.ts";
import { filesOf } from "../../targets/checkout.ts";
import { ownerOf, parseDataFile } from "../../targets/sglang-cookbook/data-file.ts";
import { LEGACY_LINKER_CONFIG, LINKER_CONFIG } from "../../targets/sglang-cookbook/dialect.ts";
import { sglangCookbook } from "../../targets/sglang-cookbook/index.ts";
import { SNIPPETS } from "../../targets/sglang-cookbook/paths.ts";
import { asCookbook } from "../../targets/sglang-cookbook/read.ts";
import { outputOf } from "../../targets/sglang-cookbook/to-output.ts";
import { launchSettings } from "../settings.ts";
import type { DocsComparison, DocsReader, DocumentedCommand } from "./reader.ts";

/** The requirement names these. Generators write nginx, etcd and the like in their own ways. */
const SERVING_KINDS = ["worker", "router", "frontend"];

export const cookbookReader: DocsReader = {
  target: sglangCookbook.id,
  engine: sglang.id,
  recognizes: (folder) => existsSync(join(folder, SNIPPETS)),
  /** Files that are kept by hand count too, although an export leaves them alone. */
  async compare(folder, output, pipeline) {
    const submitted = commandSets(asCookbook(output, pipeline).pages).filter(({ derived }) => !derived);
    const comparison: DocsComparison = { wanted: submitted.map(commandOf), shown: [], doubts: [] };
    const checkout = filesOf(folder);
    for (const path of checkout.list(`${SNIPPETS}/agentx`).filter((each) => each.endsWith(".jsx"))) {
      const text = (await checkout.read(path)) ?? "";
      const read = await attempt(() => parseDataFile(text, join(folder, path)), UsageError);
      if (read.ok) comparison.shown.push(...commandSets(outputOf([read.value.cookbook]).pages).map(commandOf));
      else if (ownerOf(text) !== "separate") throw new UsageError(read.reason);
      else {
        const named = allLanes(output).filter(({ key }) => text.includes(JSON.stringify(key)));
        const reason = `${path} names it, but is kept by hand in a form that cannot be read.`;
        comparison.doubts.push(...named.map(({ key }) => ({ lane: key, reason })));
      }
    }
    return comparison;
  },
};

function commandOf({ lane, hardware, checkpoint, concs, image, processes, files }: CommandSet): DocumentedCommand {
  const serving = processes
    .filter(({ kind }) => SERVING_KINDS.includes(kind))
    .map((process) => ({ ...process, args: process.args.map(withOneLinkerFlag) }));
  const roles = workersOf({ processes }).map(({ role }) => role);
  return {
    lane,
    concs,
    image,
    scope: `${hardware} ${checkpoint} ${roles.sort()}`,
    settings: launchSettings(serving, files),
  };
}

/** Published files have stored this flag under either name. */
function withOneLinkerFlag([flag, ...values]: Arg): Arg {
  return [flag === LINKER_CONFIG ? LEGACY_LINKER_CONFIG : flag, ...values];
}
