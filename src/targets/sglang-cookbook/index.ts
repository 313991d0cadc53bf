import type { Target } from "../target.ts";

export const sglangCookbook: Target = {
  id: "sglang-cookbook",
  description: "write the AgentX data files of the SGLang cookbook",
  docs: { repository: "sgl-project/sglang", folders: ["docs/src/snippets", "docs/cookbook"] },
  options: [{ flags: "--adopt", description: "take over the files of the previous generator" }],
  plan: async (request) => (await import("./plan.ts")).planCookbook(request),
};
