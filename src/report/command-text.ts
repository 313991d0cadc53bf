import { fileText } from "../launch/shell/file-text.ts";
import { processText } from "../launch/shell-text.ts";
import type { Point } from "../model/page.ts";
import { processesOf } from "./diff/launches.ts";

/** A point's submitted launch, to read beside another: its image, files and commands, without the guidance of `show`. */
export function comparableText({ image, launch }: Point): string {
  const commands = processesOf(launch).map(
    ([title, process]) => `# ${title}${process.count > 1 ? ` ×${process.count}` : ""}\n${processText(process)}`,
  );
  return [[`# Image: ${image}`, ...launch.install].join("\n"), ...launch.files.map(fileText), ...commands].join("\n\n");
}
