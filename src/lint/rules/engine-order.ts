import { uniqueBy } from "../../model/collections.ts";
import type { LaneConfig } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { type ChangeRule, findingAt, isInForce, joinResults, type LintResults, lanesAt } from "../change.ts";
import { masterLine } from "../lines.ts";

const code = "engine-order";

/** A vendor's engine comes after vLLM or SGLang, for each model on each GPU. */
export const engineOrder: ChangeRule = async (change) => {
  const { base, head, facts, scenarios } = change;
  if (!isInForce(code, change)) return {};
  const { reader, repository, pin } = scenarios["agentic-coding"];
  const { allKeys } = await reader.masterAt(base.commit);
  const isOpen = ({ framework }: LaneConfig): boolean =>
    facts.openFrameworks.some((pattern) => matchesWildcard(pattern, framework));
  const added = (await lanesAt(change, head, (key) => !allKeys.includes(key))).filter((lane) => !isOpen(lane));
  if (added.length === 0) return {};
  // Main may have gained one since the merge base.
  const trees = [await repository.tree(pin), head];
  const open = (await Promise.all(trees.map((tree) => lanesAt(change, tree, () => true)))).flat().filter(isOpen);

  async function judge(config: LaneConfig): Promise<Partial<LintResults>> {
    const { key, framework, modelPrefix, hardware } = config;
    const first = open.find((lane) => lane.modelPrefix === modelPrefix && lane.hardware === hardware);
    if (first) return { passed: [{ code, subject: key, reason: `${first.key} serves this model on this GPU.` }] };
    const message = `The new key runs ${framework}, and no vLLM or SGLang key serves ${modelPrefix} on ${hardware}.`;
    if (!facts.establishedHardware.includes(hardware)) {
      return { unchecked: [{ code, subject: key, reason: `${message} That hardware may be exempt as new.` }] };
    }
    const fix = "Submit one first, or have the sign-off record why they cannot yet serve this architecture.";
    const at = await masterLine({ tree: head, config }, { field: "framework" });
    return { findings: [findingAt(at, { code, lane: key, message, fix })] };
  }
  return joinResults(await Promise.all(uniqueBy(added, ({ key }) => key).map(judge)));
};
