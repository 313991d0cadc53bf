// A cell has one list of remarks. It takes whatever the component has no field or sentence for.

import { dynamo, INSTALL_DYNAMO } from "../../launch/routers/dynamo.ts";
import { stepsOf } from "../../launch/shell/steps.ts";
import { tierLabel } from "../../launch/variants/tiers.ts";
import { canonicalJson, groupBy, unique } from "../../model/collections.ts";
import type { Launch, Note, SetupStep } from "../../model/launch.ts";
import type { Point } from "../../model/page.ts";
import type { NoteChoices } from "../../model/pipeline/targets.ts";
import { evenlyQuoted } from "../../model/shell-quote.ts";
import { notesFor } from "../notes.ts";
import type { Cell } from "./cookbook.ts";
import type { CookbookDialect } from "./dialect.ts";
import { TRANSLATED_KIND } from "./router-translation.ts";
import { isTabNote } from "./tab-notes.ts";

type Remark = Cell["setup"][number];

/** The notes that the component has its own sentences for. */
const DISCLOSURES = ["synthetic-acceptance", "chat-template"];
/** The placeholders that it explains. */
const EXPLAINED =
  /^(?:NODE_RANK|LOCAL_WORKER_RANK|(?:NODE|ETCD|NATS|MOONCAKE_MASTER|FRONTEND_\d+)_IP|\w+_HEAD_IP|(?:IB|EFA)_DEVICES|DRAFT_MODEL_DIR)$/;

const INSTALLS_PYTHON_ROUTER = /\bpip install (?:-\S+ )*["']?sglang[-_]router\b\S*$/;

const APPROXIMATE: Note = {
  code: "approximate",
  text: "The run's own commit is gone; these commands are those of its merge into main.",
};
const DYNAMO_UNKNOWN: Note = {
  code: "dynamo-install",
  text: "if `import dynamo.runtime` fails in this image, install the ai-dynamo release built for its SGLang version.",
};

/** The component's own sentence gives way where the target drops or rewords the note. */
function isOverruled(code: string, choices: NoteChoices = {}): boolean {
  return (choices[code] ?? true) !== true;
}

function isDisclosure({ code }: Note, launch: Launch): boolean {
  return DISCLOSURES.includes(code) && (code !== "synthetic-acceptance" || launch.syntheticAcceptance !== undefined);
}

export function disclosuresOf(points: Point[], choices?: NoteChoices): string[] {
  const codes = points.flatMap(({ launch }) => [
    ...(launch.syntheticAcceptance === undefined ? [] : ["synthetic-acceptance"]),
    ...launch.notes.filter((note) => isDisclosure(note, launch)).map(({ code }) => code),
  ]);
  return DISCLOSURES.filter((code) => codes.includes(code) && !isOverruled(code, choices));
}

/** The component calls every install line Dynamo's, so it gets only those that the other router does without. */
export function installOf({ router, install }: Launch, point: Point): string[] {
  if (router !== dynamo.id) return [];
  const general = [point.launch, ...point.variants].find((each) => each.router !== dynamo.id)?.install ?? [];
  return install.filter((line) => !general.includes(line));
}

/** Beside a derived install command, the component says that the image lacks Dynamo. That is not known, so it gets a note. */
export function shownInstall(launch: Launch, point: Point, choices?: NoteChoices): string[] {
  return installOf(launch, point).flatMap((line) =>
    line === INSTALL_DYNAMO ? notesFor([DYNAMO_UNKNOWN], choices).map(({ text }) => `# ${text}`) : [line],
  );
}

/** The component calls every `command` something to run on each worker node before the launch. */
function stepRemark({ command, script, reason, recordOnly }: SetupStep): Remark {
  return recordOnly ? { script: command, reason } : { command, script, reason };
}

function noteRemark({ code, text, subject = code.replaceAll("-", " ") }: Note & { subject?: string }): Remark {
  return { note: code, script: subject, reason: text };
}

function placeholderNotes(launch: Launch): (Note & { subject: string })[] {
  return stepsOf(launch)
    .flatMap(({ placeholders }) => [...placeholders])
    .filter(([name]) => !EXPLAINED.test(name))
    .map(([subject, meaning]) => ({ code: "placeholder", subject, text: `Set it to ${meaning}.` }));
}

function remarksOf(launch: Launch, point: Point, dialect: CookbookDialect, choices?: NoteChoices): Remark[] {
  const isUnused = (line: string): boolean =>
    dialect.routerKind === TRANSLATED_KIND && INSTALLS_PYTHON_ROUTER.test(line);
  const install = launch.install.filter((line) => !installOf(launch, point).includes(line) && !isUnused(line));
  const notes = [
    ...(point.provenance.approximate ? [APPROXIMATE] : []),
    ...install
      .filter((line) => line.startsWith("#"))
      .map((line) => ({ code: "install", text: line.replace(/^#\s*/, "") })),
    ...launch.notes
      .filter((note) => (!isDisclosure(note, launch) || isOverruled(note.code, choices)) && !isTabNote(note))
      .map((note) => (note.kv ? { ...note, text: `With ${tierLabel(note.kv)}: ${note.text}` } : note)),
    ...placeholderNotes(launch),
  ];
  return [
    ...launch.setup.map(stepRemark),
    ...install.filter((line) => !line.startsWith("#")).map((command) => ({ command, reason: "the launch needs it." })),
    ...notesFor(notes, choices).map(noteRemark),
  ];
}

/** A remark that holds for only some points, or for only one router, says so. */
export function setupOf(
  points: { point: Point; launches: Launch[] }[],
  dialect: CookbookDialect,
  choices?: NoteChoices,
): Remark[] {
  const uses = points.flatMap(({ point, launches }) =>
    launches.flatMap((launch) =>
      remarksOf(launch, point, dialect, choices).map((remark) => ({ remark, point, launch })),
    ),
  );
  return [...groupBy(uses, ({ remark }) => canonicalJson(remark)).values()].map((group) => {
    const [{ remark }] = group;
    const users = unique(group.map(({ point }) => point));
    const routers = unique(group.map(({ launch }) => launch.router));
    const scope = [
      users.length < points.length && `at c${users.flatMap(({ concs }) => concs).join(", c")}`,
      points.some(({ launches }) => launches.length > routers.length) && `with the ${routers.join()} router`,
    ].filter(Boolean);
    return scope.length > 0 ? { ...remark, reason: `${remark.reason} (Only ${scope.join(" ")}.)` } : remark;
  });
}

/** What ran before the launch, and what is disclosed. Our own remarks, marked `note`, are no part of a launch. */
export function readSetup({ setup, disclosures }: Cell): Pick<Launch, "setup" | "notes"> {
  const steps = setup
    .filter(({ note }) => !note)
    .map(({ command, script, reason = "" }) => ({ command: command && evenlyQuoted(command), script, reason }));
  const disclosed = disclosures.filter((code) => code !== "synthetic-acceptance");
  return { setup: steps, notes: disclosed.map((code) => ({ code, text: "disclosed" })) };
}
