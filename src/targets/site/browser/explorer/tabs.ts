// What each tab of a launch holds. All of its text comes from the functions that `show` uses.
import { installLines } from "../../../../launch/deploy/install.ts";
import { whereInPlan } from "../../../../launch/deploy/plan-text.ts";
import { type Trial, trialsOf } from "../../../../launch/deploy/trial.ts";
import type { Wiring } from "../../../../launch/deploy/wiring.ts";
import { deployScript, SCRIPT_FORMATS, type ScriptFormat } from "../../../../launch/deploy.ts";
import type { LaunchStep } from "../../../../launch/shell/steps.ts";
import { stepText, trialText } from "../../../../launch/shell-text.ts";
import type { CommandSet } from "../../../../model/command-set.ts";
import { type Result, success } from "../../../../model/result.ts";
import { type Child, code, html } from "../dom.ts";
import { callout, copyButton, prose } from "../widgets.ts";
import type { Choice } from "./choices.ts";

export interface Tab {
  id: string;
  group: "step" | "trial" | "script";
  label: Child;
  about: Child;
  /** What to run first, in the step's container. */
  installation?: Child;
  prerequisites?: Child;
  takesHosts?: boolean;
  text(hosts: string[] | undefined): Result<string>;
}

const TRIALS: Record<Trial["id"], { label: string; about: string }> = {
  check: { label: "Check", about: "One request shows that it works." },
  replay: { label: "Measure", about: "Upstream's replay client repeats the measurement." },
};

const SCRIPTS: Record<ScriptFormat, { id: string; label: string; about: string }> = {
  shell: {
    id: "launch.sh",
    label: "Whole script",
    about: "Every step in one file. With hosts, each machine runs `bash launch.sh N`.",
  },
  docker: {
    id: "docker.sh",
    label: "Docker",
    about: "Each process in a container. Each machine runs `bash launch.sh N`.",
  },
  slurm: { id: "slurm.sh", label: "Slurm", about: "One `sbatch` script, which takes addresses from its allocation." },
};

/** The processes in start order, what to do once they are up, and then the whole launch in each format. */
export function tabsOf({ set, conc }: Choice, wiring: Wiring, repoUrl: string): Tab[] {
  const { steps, nodes, entry } = wiring;
  const trials = trialsOf(set, repoUrl, conc).map(
    (trial): Tab => ({
      id: trial.id,
      group: "trial",
      label: TRIALS[trial.id].label,
      about: [TRIALS[trial.id].about, prose(` Run it on node ${entry.node}, or export \`URL\` first.`)],
      text: () => success(trialText(trial, set, entry.port)),
    }),
  );
  const scripts = SCRIPT_FORMATS.map(
    (format): Tab => ({
      ...SCRIPTS[format],
      group: "script",
      about: prose(SCRIPTS[format].about),
      takesHosts: format !== "slurm",
      text: (hosts) => deployScript(set, { repoUrl, conc, format, hosts }),
    }),
  );
  return [...steps.map((step) => stepTab(step, set, whereInPlan(nodes, step.id))), ...trials, ...scripts];
}

function stepTab(step: LaunchStep, set: CommandSet, where: string): Tab {
  const { id, process } = step;
  const label = [
    id.replace(/(?<=prefill|decode)-worker/, "").replaceAll("-", " "),
    process.count > 1 && html("small", {}, `×${process.count}`),
  ];
  return {
    id,
    group: "step",
    label,
    about: where,
    installation: installation(installLines(set, [step]).join("\n")),
    prerequisites: prerequisites(step),
    text: () => success(stepText(step, set)),
  };
}

function installation(text: string): Child {
  if (!text) return undefined;
  const lines = html("div", {}, html("h3", {}, "Install first"), html("pre", {}, code(text)));
  return html(
    "section",
    { class: "install" },
    lines,
    copyButton("Copy", () => text),
  );
}

function prerequisites({ placeholders, process: { instances = [], rawShell = [] } }: LaunchStep): Child {
  const ranks = instances.map(({ localRank, devices }, index): [string, string] => [
    `LOCAL_WORKER_RANK=${localRank}`,
    `worker ${index}, on GPUs ${devices}`,
  ]);
  const named = [...placeholders].map(([name, meaning]): [string, string] => [`$${name}`, meaning]);
  const rows = [...named, ...ranks].map(([name, meaning]) => [html("dt", {}, code(name)), html("dd", {}, meaning)]);
  return [
    rawShell.length > 0 && callout("warn", "Review the commented lines.", "Upstream ran them as its own shell code."),
    rows.length > 0 && html("div", { class: "placeholders" }, html("h3", {}, "Set first"), html("dl", {}, rows)),
  ];
}
