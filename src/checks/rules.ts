import { namesOf } from "../launch/variants/settings.ts";
import { groupBy, unique } from "../model/collections.ts";
import { allLanes } from "../model/lanes.ts";
import type { Finding } from "../model/outcome.ts";
import type { Lane } from "../model/page.ts";
import { ruleIdsOf } from "../model/pipeline/index.ts";
import { type CheckInput, type OfflineCheck, tally, type Verdict } from "./check.ts";

const SUSPECT = /(?:^|[_-])(?:sim|simulat[a-z]*|synthetic|fake|dummy|mock|debug|launch[_-]blocking)(?:[_-]|$)/i;

export const rulesCheck: OfflineCheck = {
  name: "rules",
  description:
    "Each of the workspace's rules matches something, and each kept setting whose name suggests simulation or " +
    "debugging has a note. Counts rules and such settings.",
  run(input) {
    const lanes = allLanes(input.output);
    const { verdicts, remarks } = ruleUse(input);
    return { ...tally([...verdicts, ...suspectSettings(lanes)]), remarks };
  },
};

/** The packaged rules cover upstream's past too, so one that matches nothing today is no fault. */
function ruleUse({ pipeline, rulesUsed }: CheckInput): { verdicts: Verdict[]; remarks: string[] } {
  if (!rulesUsed)
    return { verdicts: [{ subject: "unused rules", reason: "not every lane was rendered" }], remarks: [] };
  const packaged = pipeline.packagedRules;
  const unused = ruleIdsOf(pipeline).filter((id) => !rulesUsed.has(id));
  const idle = unused.filter((id) => packaged.includes(id));
  const stale = unused
    .filter((id) => !packaged.includes(id))
    .map(
      (id): Finding => ({
        code: "rule-unused",
        lane: "",
        message: `The rule ${id} matches nothing.`,
        fix: "Check its spelling in pipeline/, or delete it if upstream no longer has the setting.",
      }),
    );
  return {
    verdicts: [...[...rulesUsed].map((): Verdict => "passed"), ...stale.map((finding) => ({ findings: [finding] }))],
    remarks: idle.length > 0 ? [`Packaged rules that match nothing here: ${idle.join(", ")}.`] : [],
  };
}

function suspectSettings(lanes: Lane[]): Verdict[] {
  const uses = lanes.flatMap(({ key, points }) =>
    points.flatMap(({ launch }) =>
      launch.processes
        .flatMap(namesOf)
        .filter((name) => SUSPECT.test(name))
        .map((name) => ({ lane: key, name, hasNote: launch.notes.some(({ text }) => text.includes(name)) })),
    ),
  );
  return [...groupBy(uses, ({ name }) => name)].map(([name, same]) => {
    const findings = unique(same.filter(({ hasNote }) => !hasNote).map(({ lane }) => lane)).map((lane) => ({
      code: "suspect-setting",
      lane,
      message: `${name} is kept, and its name suggests simulation or debugging.`,
      fix: "Add a rule to pipeline/settings.yaml that removes it, or that keeps it with a note which names it.",
    }));
    return findings.length > 0 ? { findings } : "passed";
  });
}
