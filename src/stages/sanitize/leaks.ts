import { processTitle } from "../../model/args.ts";
import type { Process, RawLaunch } from "../../model/launch.ts";
import type { Finding } from "../../model/outcome.ts";

type Leak = Omit<Finding, "lane">;

const ABSOLUTE_PATH = /(?<=^|[\s"'=:,[(]|:\/\/)\/[A-Za-z_.][^\s"',:;)\]}]*/g;
const PRIVATE_ADDRESS =
  /(?<![\w.-])(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(?:\.\d{1,3}){2}(?![\w.])/;
const DEVICE =
  /(?<![\w./-])(?:(?:mlx[45]_(?:bond_)?|ionic_|bnxt_re|rdmap?|rocep|ibp?|eth|bond|en[ops]|enP)\d\w*|@fabric\.[\w-]+)/;
/** Most values are numbers or plain words. */
const WORTH_A_LOOK = /[/@]|[a-zP_]\d|\.\d+\./;

const RULE_FIX = "Add a rule to pipeline/settings.yaml that removes the setting or gives it a placeholder.";

function clusterPathIn(text: string, portablePaths: string[]): string | undefined {
  return text.match(ABSOLUTE_PATH)?.find((path) => !portablePaths.some((root) => `${path}/`.startsWith(`${root}/`)));
}

function leaksIn(text: string, where: () => string, portablePaths: string[]): Leak[] {
  if (!WORTH_A_LOOK.test(text)) return [];
  const found = [
    ["cluster-path", "the path", clusterPathIn(text, portablePaths)],
    ["cluster-address", "the private address", PRIVATE_ADDRESS.exec(text)?.[0]],
    ["cluster-device", "the device", DEVICE.exec(text)?.[0]],
  ] as const;
  return found
    .filter(([, , value]) => value !== undefined)
    .map(([code, what, value]) => ({
      code,
      message: `${where()} still holds ${what} ${value}, which readers will not have.`,
      fix: code === "cluster-path" ? `${RULE_FIX} If the path is in the image, add it to portablePaths.` : RULE_FIX,
    }));
}

function leaksOfProcess(process: Process, portablePaths: string[]): Leak[] {
  const title = processTitle(process);
  const settings = [...process.args, ...(process.otherRanks?.add ?? []), ...Object.entries(process.env)];
  const leaks = leaksIn(process.cmd, () => `The command of the ${title}`, portablePaths);
  for (const setting of settings) {
    const text = setting.length === 2 ? setting[1] : setting.slice(1).join(" ");
    leaks.push(...leaksIn(text ?? "", () => `${setting[0]} of the ${title}`, portablePaths));
  }
  if (process.rawShell?.length) {
    leaks.push({
      code: "raw-shell",
      message: `The ${title} runs shell lines copied from upstream: ${process.rawShell.join("; ")}`,
      fix: "Read them before publishing: readers will run them as they are.",
    });
  }
  return leaks;
}

/** What the rules left in a launch that belongs to InferenceX's clusters, or that a person must read. */
export function leaksOf({ processes, files }: RawLaunch, portablePaths: string[]): Leak[] {
  return [
    ...processes.flatMap((process) => leaksOfProcess(process, portablePaths)),
    ...files.flatMap(({ name, content }) => leaksIn(content, () => `The file ${name}`, portablePaths)),
  ];
}
