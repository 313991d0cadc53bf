import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { defaultBase, readOutputAt } from "../../src/workspace/base.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { anOutput, aPage } from "../support/builders.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { workspaceWith } from "../support/written-output.ts";

const committed = anOutput({ pin: "committed", pages: [aPage({ title: "Héron · ü" })] });

/** A workspace below the root of a repository, whose first commit has no output and whose files have moved on. */
function trackedWorkspace() {
  const repository = tempFolder();
  const git = (...args) =>
    execFileSync("git", ["-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
  git("init", "-q");
  git("commit", "-qm", "empty", "--allow-empty");
  const root = workspaceWith(committed, join(repository, "mirror"));
  git("add", ".");
  git("commit", "-qm", "sync");
  return workspaceAt(workspaceWith(anOutput({ pin: "synced" }), root));
}

it("prefers the output at git HEAD to the previous sync", () => {
  expect(defaultBase(trackedWorkspace(), {})).toEqual({ label: "git HEAD", output: committed });
  expect(defaultBase(workspaceAt(workspaceWith(committed)), { output: committed })).toEqual({
    label: "the previous sync",
    output: committed,
  });
  expect(defaultBase(workspaceAt(tempFolder()), {}).output).toBeUndefined();
});

it("reads a revision, which may hold no output yet", () => {
  const workspace = trackedWorkspace();
  expect(readOutputAt(workspace, "HEAD").output.pin).toBe("committed");
  expect(readOutputAt(workspace, "HEAD~1")).toEqual({ label: "git HEAD~1" });
  for (const name of ["nothing", "--help"])
    expect(() => readOutputAt(workspace, name)).toThrow(/neither an output folder nor a revision/);
});

it.each(["", "output", "output/v1"])("reads the folder %j of a workspace, even with a damaged report", (below) => {
  const root = writeFiles(workspaceWith(committed), { "output/report.json": "{" });
  const base = readOutputAt(workspaceAt(tempFolder()), join(root, below));
  expect(base.output).toEqual(committed);
  expect(base.label).not.toContain("/");
});

it("refuses a folder without output", () => {
  expect(() => readOutputAt(workspaceAt(tempFolder()), tempFolder())).toThrow(/holds no output/);
});
