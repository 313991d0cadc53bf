import type { Target } from "../target.ts";

export const sglangCookbook: Target = {
  id: "sglang-cookbook",
  description: "write the AgentX data files of the SGLang cookbook",
  options: [{ flags: "--adopt", description: "take over the files of the previous generator" }],
  validators: ["(cd docs && mint validate)", "node docs/scripts/check_cookbook_configs.mjs"],
  plan: async (request) => (await import("./plan.ts")).planCookbook(request),
};
