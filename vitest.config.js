import { defineConfig } from "vitest/config";

// Many tests start git or the built command, which is slow on a busy machine.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/setup.ts"] };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/browser/**"], ...shared } },
      { test: { name: "browser", include: ["test/browser/**/*.test.ts"], ...shared } },
    ],
  },
});
