import type { Target } from "../target.ts";

export const vllmRecipes: Target = {
  id: "vllm-recipes",
  description: "write AgentX presets into the vLLM recipes",
  docs: { repository: "vllm-project/vllm", folders: ["recipes"] },
  options: [
    { flags: "--guide", description: "also write a subsection for each lane into the recipe's guide" },
    {
      flags: "--adopt",
      description: "replace someone else's preset that names the lane in source.key, keeping its key",
    },
    { flags: "--unmeasured", description: "also write points that are in progress or derived" },
  ],
  plan: async (request) => (await import("./plan.ts")).planRecipes(request),
};
