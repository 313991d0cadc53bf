import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Many tests start git or the built command, which is slow on a busy machine.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/setup.ts"] };

export default defineConfig({
  test: {
    // The default leaves one core idle, and some tests mostly wait for a retry or a lock.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // Without isolation, a process loads the source once, and not once for each test file.
      // A mocked module would therefore reach other files: do not use vi.mock.
      {
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/browser/**"], isolate: false, ...shared },
      },
      { test: { name: "browser", include: ["test/browser/**/*.test.ts"], ...shared } },
    ],
  },
});
