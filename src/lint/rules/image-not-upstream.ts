import { lookUp } from "../../model/collections.ts";
import { shortImage } from "../../model/image-name.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { masterLine } from "../lines.ts";
import { doubt, evidence, type LaneRule } from "../rule.ts";

export const imageNotUpstream: LaneRule = {
  code: "image-not-upstream",
  async observe(lane) {
    const { image, framework, hardware } = lane.config;
    const patterns = lookUp(lane.facts.upstreamImages, framework);
    if (!patterns) return [];
    if (patterns.some((pattern) => matchesWildcard(pattern, shortImage(image)))) return [evidence(`It uses ${image}.`)];
    const text = `The image ${image} is not one of ${framework}'s upstream images (right: ${patterns.join(" or ")}).`;
    if (!lane.facts.establishedHardware.includes(hardware)) return [doubt(`${text} ${hardware} may be exempt as new.`)];
    const fix = "Use an upstream image, or have the sign-off record why upstream cannot yet serve this architecture.";
    return [{ verdict: "failed", text, fix, at: await masterLine(lane, { field: "image" }) }];
  },
};
