// Runs before each test file. Files share a process and its modules, so whatever one leaves behind is cleared here.
import { afterAll, vi } from "vitest";
import { closeLoopbacks } from "./loopback.ts";
import { deleteTempFolders, tempFolder } from "./temp.ts";

// No test may read or fill the cache of whoever runs it.
process.env.XDG_CACHE_HOME = tempFolder();
// No test speaks TLS, and each Node process that a test starts would spend longer on these than on starting.
delete process.env.NODE_EXTRA_CA_CERTS;

afterAll(() => {
  vi.unstubAllEnvs();
  closeLoopbacks();
  deleteTempFolders();
});
