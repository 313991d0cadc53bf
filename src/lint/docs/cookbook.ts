import { sglang } from "../../launch/engines/sglang.ts";
import { processTitle } from "../../model/args.ts";
import { groupBy } from "../../model/collections.ts";
import { type CommandSet, commandSets } from "../../model/command-set.ts";
import { sglangCookbook } from "../../targets/sglang-cookbook/index.ts";
import { asCookbook, isCookbook, readCookbook } from "../../targets/sglang-cookbook/read.ts";
import type { DocsReader, DocumentedCommand } from "./reader.ts";

export const cookbookReader: DocsReader = {
  target: sglangCookbook.id,
  engine: sglang.id,
  recognizes: isCookbook,
  async compare(folder, output, pipeline) {
    const submitted = commandSets(asCookbook(output, pipeline).pages).filter(({ derived }) => !derived);
    const shown = commandSets((await readCookbook(folder)).pages);
    return { wanted: submitted.map(commandOf), shown: shown.map(commandOf), refused: [] };
  },
};

function commandOf({ lane, hardware, checkpoint, concs, image, processes, files }: CommandSet): DocumentedCommand {
  const ofProcesses = processes.flatMap((process) => {
    const flags = [...groupBy(process.args, ([flag]) => flag)].map(([flag, same]) => [
      flag,
      same.flatMap(([, ...values]) => values).join(" "),
    ]);
    return [["command", process.cmd], ["count", String(process.count)], ...flags, ...Object.entries(process.env)].map(
      ([name, value = ""]): [string, string] => [`${processTitle(process)} ${name}`, value],
    );
  });
  const ofFiles = files.map(({ name, content }): [string, string] => [`file ${name}`, content]);
  return {
    ...{ lane, concs, scope: `${hardware} ${checkpoint}` },
    settings: new Map([["image", image], ...ofProcesses, ...ofFiles]),
  };
}
