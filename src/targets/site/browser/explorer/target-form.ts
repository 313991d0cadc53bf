import { bestPoint, measuredSets, type ServiceTarget, whyOutOfReach } from "../../../../model/best-point.ts";
import { failure, type Result, success } from "../../../../model/result.ts";
import { type Child, html } from "../dom.ts";
import type { Choice } from "./choices.ts";

export function targetNamed({ interactivity, gpus }: Record<string, string | undefined>): ServiceTarget {
  const positive = (text: string | undefined): number | undefined => (Number(text) > 0 ? Number(text) : undefined);
  return { minInteractivity: positive(interactivity), maxGpus: positive(gpus) };
}

export function targetFields({ minInteractivity, maxGpus }: ServiceTarget): Record<string, string | undefined> {
  return { interactivity: minInteractivity?.toString(), gpus: maxGpus?.toString() };
}

export function bestChoice(choices: Choice[], target: ServiceTarget): Result<Choice> {
  const measured = choices.flatMap(({ set, conc }) => measuredSets([set]).filter((each) => each.conc === conc));
  const best = bestPoint(measured, target);
  const choice = choices.find(({ set, conc }) => set === best?.set && conc === best.conc);
  return choice ? success(choice) : failure(whyOutOfReach(measured, target));
}

/** Says whether the selection is the best of these choices, once the reader has stated a target. */
export function targetVerdict(choices: Choice[], target: ServiceTarget, current: Choice): Child {
  if (!target.minInteractivity && !target.maxGpus) return undefined;
  const best = bestChoice(choices, target);
  if (!best.ok) return html("b", {}, best.reason);
  return best.value === current ? "The best point for your target is selected." : "Faint points miss your target.";
}

export function targetForm(target: ServiceTarget, find: (target: ServiceTarget) => void): HTMLElement {
  const number = { type: "number", min: 0, placeholder: "any" };
  const interactivity = html("input", {
    ...number,
    id: "min-interactivity",
    step: "any",
    value: target.minInteractivity,
  });
  const gpus = html("input", { ...number, id: "max-gpus", min: 1, value: target.maxGpus });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    find(targetNamed({ interactivity: interactivity.value, gpus: gpus.value }));
  }
  return html(
    "form",
    { class: "target", submit },
    html("label", {}, "Least tok/s/user", interactivity),
    html("label", {}, "Most GPUs", gpus),
    html("button", { class: "button", id: "find-best" }, "Find best"),
  );
}
