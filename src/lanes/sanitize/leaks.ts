import { processTitle } from "../../model/args.ts";
import type { Process } from "../../model/launch.ts";
import type { Finding } from "../../model/outcome.ts";

/** Something in a value that belongs to InferenceX's clusters. */
export interface Leak {
  kind: "path" | "address" | "device";
  text: string;
}

export type LaneFinding = Omit<Finding, "lane">;

const ABSOLUTE_PATH = /(?<=^|[\s"'=:,[(]|:\/\/)\/[A-Za-z_.][^\s"',:;)\]}]*/g;
const PRIVATE_ADDRESS =
  /(?<![\w.-])(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(?:\.\d{1,3}){2}(?![\w.])/;
const DEVICE =
  /(?<![\w./-])(?:(?:mlx[45]_(?:bond_)?|ionic_|bnxt_re|rdmap?|rocep|ibp?|eth|bond|en[ops]|enP)\d\w*|@fabric\.[\w-]+)/;
const HUGGING_FACE_ID = /^\w[\w.-]*\/[\w.-]+$/;

const RULE_FIX = "Add a rule to pipeline/settings.yaml that removes the setting or gives it a placeholder.";

export function leaksIn(value: string, portablePaths: string[]): Leak[] {
  const isPortable = (path: string): boolean => portablePaths.some((root) => `${path}/`.startsWith(`${root}/`));
  const path = value.match(ABSOLUTE_PATH)?.find((each) => !isPortable(each));
  const address = PRIVATE_ADDRESS.exec(value)?.[0];
  const device = DEVICE.exec(value)?.[0];
  const leaks: Leak[] = [];
  if (path) leaks.push({ kind: "path", text: path });
  if (address) leaks.push({ kind: "address", text: address });
  if (device) leaks.push({ kind: "device", text: device });
  return leaks;
}

export function leakFinding({ kind, text }: Leak, where: string): LaneFinding {
  return {
    code: `cluster-${kind}`,
    message: `${where} still holds the ${kind} ${text}, which readers will not have.`,
    fix: kind === "path" ? `${RULE_FIX} If the path is in the image, add it to portablePaths.` : RULE_FIX,
  };
}

/** A cluster finds a staged checkpoint by its bare name, so upstream never notices that the name is no id. */
export function checkpointFindings(checkpoint: string): LaneFinding[] {
  if (HUGGING_FACE_ID.test(checkpoint)) return [];
  return [
    {
      code: "cluster-checkpoint",
      message: `The master config's model is ${checkpoint}, which is no Hugging Face id, so readers cannot download it.`,
      fix: "Ask the submitter to write the key's model as OWNER/NAME.",
    },
  ];
}

export function rawShellFinding(process: Process): LaneFinding {
  return {
    code: "raw-shell",
    message: `The ${processTitle(process)} runs shell lines copied from upstream: ${process.rawShell?.join("; ")}`,
    fix: "Read them before publishing: readers will run them as they are.",
  };
}
