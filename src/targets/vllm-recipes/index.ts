import type { Target } from "../target.ts";

export const vllmRecipes: Target = {
  id: "vllm-recipes",
  description: "write AgentX presets into the vLLM recipes",
  options: [{ flags: "--guide", description: "also write a subsection for each lane into the recipe's guide" }],
  plan: async (request) => (await import("./plan.ts")).planRecipes(request),
};
