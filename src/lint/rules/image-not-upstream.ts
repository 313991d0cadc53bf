import { workersOf } from "../../model/args.ts";
import { lookUp, unique } from "../../model/collections.ts";
import { shortImage } from "../../model/image-name.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { type FileLine, fileLine, masterLine } from "../lines.ts";
import { doubt, evidence, fault, type LaneRule, observeEach, type ReviewedLane } from "../rule.ts";

/** The key's image, and any that a recipe gives its prefill or decode workers instead. */
export const imageNotUpstream: LaneRule = {
  code: "image-not-upstream",
  async observe(lane) {
    const { config, points, facts } = lane;
    const { framework, hardware } = config;
    const patterns = lookUp(facts.upstreamImages, framework);
    if (!patterns) return [];
    const ofWorkers = points.flatMap(({ launch }) => workersOf(launch).flatMap(({ image }) => image ?? []));
    return observeEach(unique([config.image, ...ofWorkers]), async (image) => {
      if (patterns.some((each) => matchesWildcard(each, shortImage(image)))) return [evidence(`It uses ${image}.`)];
      const text = `The image ${image} is not one of ${framework}'s upstream images (right: ${patterns.join(" or ")}).`;
      if (!facts.establishedHardware.includes(hardware)) return [doubt(`${text} ${hardware} may be exempt as new.`)];
      const fix = "Use an upstream image, or have the sign-off record why upstream cannot yet serve this architecture.";
      return [fault(await imageLine(lane, image), text, fix)];
    });
  },
};

async function imageLine(lane: ReviewedLane, image: string): Promise<FileLine> {
  const recipes = image === lane.config.image ? [] : lane.recipes;
  const lines = await Promise.all(recipes.map(({ path, name }) => fileLine(lane.tree, path, image, name)));
  return lines.find(Boolean) ?? masterLine(lane, { field: "image" });
}
