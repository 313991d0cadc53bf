// A cell has one list of remarks. It takes whatever the component has no field or sentence for.
import { stepsOf } from "../../launch/shell/steps.ts";
import { processTitle } from "../../model/args.ts";
import { canonicalJson, groupBy, unique } from "../../model/collections.ts";
import type { Launch, Note } from "../../model/launch.ts";
import type { Point } from "../../model/page.ts";
import type { Cell } from "./cookbook.ts";

type Remark = Cell["setup"][number];

/** The notes that the component has its own sentences for. */
const DISCLOSURES = ["synthetic-acceptance", "chat-template"];
/** The kinds that it has directions for (it also puts a Mooncake store on the decode nodes), and the placeholders that it explains. */
const PLACED_KINDS = ["worker", "router", "frontend", "nginx", "etcd", "nats", "mooncake-master"];
const EXPLAINED =
  /^(?:NODE_RANK|LOCAL_WORKER_RANK|(?:NODE|ETCD|NATS|MOONCAKE_MASTER|FRONTEND_\d+)_IP|\w+_HEAD_IP|(?:IB|EFA)_DEVICES|DRAFT_MODEL_DIR)$/;

const APPROXIMATE: Remark = {
  note: "approximate",
  script: "approximate",
  reason: "The run's own commit is gone; these commands are those of its merge into main.",
};

function isDisclosure({ code }: Note, launch: Launch): boolean {
  return DISCLOSURES.includes(code) && (code !== "synthetic-acceptance" || launch.syntheticAcceptance !== undefined);
}

export function disclosuresOf(points: Point[]): string[] {
  const codes = points.flatMap(({ launch }) => [
    ...(launch.syntheticAcceptance === undefined ? [] : ["synthetic-acceptance"]),
    ...launch.notes.filter((note) => isDisclosure(note, launch)).map(({ code }) => code),
  ]);
  return DISCLOSURES.filter((code) => codes.includes(code));
}

/** The component calls every install line Dynamo's, so it gets only those that the other router does without. */
export function installOf({ router, install }: Launch, point: Point): string[] {
  if (router !== "dynamo") return [];
  const general = [point.launch, ...point.variants].find((each) => each.router !== "dynamo")?.install ?? [];
  return install.filter((line) => !general.includes(line));
}

function installRemark(line: string): Remark {
  if (!line.startsWith("#")) return { command: line, reason: "the launch needs it." };
  return { note: "install", script: "install", reason: line.replace(/^#\s*/, "") };
}

function stepRemarks(launch: Launch): Remark[] {
  return stepsOf(launch).flatMap(({ process, where, placeholders }) => {
    const title = processTitle(process);
    const isPlaced = PLACED_KINDS.includes(process.kind) || process.placement?.endsWith("decode node");
    const unexplained = [...placeholders].filter(([name]) => !EXPLAINED.test(name));
    return [
      ...(process.placement && !isPlaced ? [{ note: "placement", script: title, reason: where }] : []),
      ...(process.image ? [{ note: "image", script: title, reason: `It runs in the image ${process.image}.` }] : []),
      ...unexplained.map(([name, meaning]) => ({ note: "placeholder", script: name, reason: `Set it to ${meaning}.` })),
    ];
  });
}

function remarksOf(launch: Launch, point: Point): Remark[] {
  const notes = launch.notes.filter((note) => !isDisclosure(note, launch));
  return [
    ...(point.provenance.approximate ? [APPROXIMATE] : []),
    ...launch.setup,
    ...launch.install.filter((line) => !installOf(launch, point).includes(line)).map(installRemark),
    ...notes.map(({ code, text }) => ({ note: code, script: code.replaceAll("-", " "), reason: text })),
    ...stepRemarks(launch),
  ];
}

/** A remark that holds for only some points, or only for the derived router, says so. */
export function setupOf(points: { point: Point; launches: Launch[] }[]): Remark[] {
  const uses = points.flatMap(({ point, launches }) =>
    launches.flatMap((launch) => remarksOf(launch, point).map((remark) => ({ remark, point, launch }))),
  );
  return [...groupBy(uses, ({ remark }) => canonicalJson(remark)).values()].map((group) => {
    const [{ remark, launch }] = group;
    const users = unique(group.map(({ point }) => point));
    const scope = [
      users.length < points.length && `at c${users.flatMap(({ concs }) => concs).join(", c")}`,
      group.every((use) => use.launch !== use.point.launch) && `with the ${launch.router} router`,
    ].filter(Boolean);
    return scope.length > 0 ? { ...remark, reason: `${remark.reason} (Only ${scope.join(" ")}.)` } : remark;
  });
}

/** What ran before the launch, and what is disclosed. Our own remarks, marked `note`, are no part of a launch. */
export function readSetup({ setup, disclosures }: Cell): Pick<Launch, "setup" | "notes"> {
  const steps = setup
    .filter(({ note }) => !note)
    .map(({ command, script, reason = "" }) => ({ command, script, reason }));
  const disclosed = disclosures.filter((code) => code !== "synthetic-acceptance");
  return { setup: steps, notes: disclosed.map((code) => ({ code, text: "disclosed" })) };
}
