import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { LaneError, TransientLaneError, UnreachableError, UsageError } from "../../src/model/errors.ts";
import { openRepository } from "../../src/sources/repository.ts";
import { gitRepo } from "../support/git-repo.ts";
import { loopback } from "../support/loopback.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";

const GONE = "1".repeat(40);
const git = (...args) => execFileSync("git", args, { encoding: "utf8", stdio: "pipe" }).trim();

let cache = "";
beforeEach(() => {
  cache = tempFolder();
  vi.stubEnv("XDG_CACHE_HOME", cache);
});
afterEach(() => vi.unstubAllEnvs());

function open(location, steps = []) {
  return openRepository(location, { branch: "main", progress: (step) => steps.push(step.replace(/ file:.*/, "")) });
}

async function readAtTip(repository, path) {
  return (await repository.tree(await repository.resolve())).read(path);
}

function cachedClone() {
  const folder = join(cache, "agentx-mirror", "git");
  return join(folder, readdirSync(folder)[0]);
}

describe.each(["dir", "url"])("through its %s", (location) => {
  test("reads files, folders and links", async () => {
    const upstream = gitRepo();
    const commit = upstream.commit({
      "a/b.yaml": "b: é\n",
      "a/empty.sh": "",
      "a/deep/c d.txt": "c".repeat(200_000),
      "a/to-file": { link: "../a/b.yaml" },
      "to-folder": { link: "a/deep" },
    });
    const tree = await (await open(upstream[location])).tree(commit);
    expect(tree.list("")).toEqual(["a/b.yaml", "a/deep/c d.txt", "a/empty.sh", "a/to-file"]);
    expect(tree.list("to-folder/")).toEqual(["to-folder/c d.txt"]);
    expect(tree.list("nowhere")).toEqual([]);
    expect(tree.blobId("a/to-file")).toBe(upstream.git("rev-parse", "main:a/b.yaml"));
    expect(tree.blobId("a")).toBeUndefined();
    const paths = ["to-folder/c d.txt", "a/empty.sh", "a/to-file", "./a/deep/../b.yaml"];
    expect(await Promise.all(paths.map(tree.read))).toEqual(["c".repeat(200_000), "", "b: é\n", "b: é\n"]);
  });

  test("refuses what leaves the tree, loops, or is huge, and reads on", async () => {
    const upstream = gitRepo();
    const commit = upstream.commit({
      "fine.yaml": "fine",
      "huge.yaml": "x".repeat(16 * 2 ** 20 + 1),
      up: { link: "../outside.yaml" },
      absolute: { link: "/outside.yaml" },
      loop: { link: "loop" },
    });
    const tree = await (await open(upstream[location])).tree(commit);
    const refusals = {
      "huge.yaml": "larger than 16 MiB",
      up: "leaves the repository",
      absolute: "leaves the repository",
      "../fine.yaml": "leaves the repository",
      "/fine.yaml": "leaves the repository",
      loop: "loop of links",
      ["__proto__"]: "does not exist",
    };
    for (const [path, reason] of Object.entries(refusals)) {
      const error = await tree.read(path).catch((each) => each);
      expect(error).toBeInstanceOf(LaneError);
      expect(error.message).toContain(reason);
    }
    expect(await tree.read("fine.yaml")).toBe("fine");
  });

  test("answers questions about history", async () => {
    const upstream = gitRepo();
    const base = upstream.commit({ "a.yaml": "1" });
    const head = upstream.pull(7, { "a.yaml": "2" });
    const tip = upstream.commit({ "b.yaml": "1" });
    upstream.git("tag", "v1", base);
    const repository = await open(upstream[location]);
    expect(await repository.resolve()).toBe(tip);
    for (const name of ["v1", "main~1", base.slice(0, 9), base]) expect(await repository.resolve(name)).toBe(base);
    expect(await repository.pullHeads([7, 8])).toEqual(new Map([[7, head]]));
    expect(await repository.mergeBase(head, tip)).toBe(base);
    expect([await repository.isAncestor(base, head), await repository.isAncestor(head, tip)]).toEqual([true, false]);
    expect(await repository.commitsBetween(base, tip)).toBe(1);
    expect([await repository.hasCommit(GONE), await repository.isAncestor(GONE, tip)]).toEqual([false, false]);
    await expect(repository.tree(GONE)).rejects.toThrow(LaneError);
  });

  test("refuses revisions that are unknown, or look like options", async () => {
    const upstream = gitRepo();
    upstream.commit({ a: "1" });
    const repository = await open(upstream[location]);
    for (const revision of ["nope", GONE, "--all", "-h", "main:a", "main..main", "main\nmain", ""]) {
      await expect(repository.resolve(revision)).rejects.toThrow(UsageError);
    }
    expect(await repository.hasCommit("--all")).toBe(false);
  });
});

test("a tree that repeats its folders into millions of files is refused", async () => {
  const upstream = gitRepo();
  upstream.commit({ a: "1" });
  let tree = upstream.git("rev-parse", "main^{tree}");
  for (let depth = 0; depth < 9; depth++) {
    const input = [..."0123456789"].map((name) => `040000 tree ${tree}\t${name}\n`).join("");
    tree = execFileSync("git", ["-C", upstream.dir, "mktree"], { input, encoding: "utf8" }).trim();
  }
  const commit = upstream.git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit-tree", "-m", "x", tree);
  await expect((await open(upstream.dir)).tree(commit)).rejects.toThrow("more than 500000 files");
});

describe("a local clone", () => {
  test("that is partial and shallow is read as far as it goes, and never written to", async () => {
    const upstream = gitRepo();
    const oldest = upstream.commit({ "a.yaml": "oldest" });
    const older = upstream.commit({ "a.yaml": "older", "b.yaml": "kept" });
    upstream.commit({ "a.yaml": "new" });
    const clone = tempFolder();
    git("clone", "--filter=blob:none", "--depth=2", upstream.url, clone);
    const before = readFiles(clone);
    const repository = await open(clone);
    const tree = await repository.tree(older);
    const [lacking, present] = await Promise.allSettled([tree.read("a.yaml"), tree.read("b.yaml")]);
    expect(lacking.reason).toBeInstanceOf(TransientLaneError);
    expect(lacking.reason.message).toContain("partial clone");
    expect(present.value).toBe("kept");
    expect(await repository.hasCommit(oldest)).toBe(false);
    expect(readFiles(clone)).toEqual(before);
  });

  test("without a branch of its own follows origin's", async () => {
    const upstream = gitRepo();
    const tip = upstream.commit({ a: "1" });
    const clone = tempFolder();
    git("clone", upstream.url, clone);
    git("-C", clone, "branch", "-m", "mine");
    vi.stubEnv("GIT_DIR", tempFolder());
    expect(await (await open(clone)).resolve()).toBe(tip);
  });

  test("must be a repository itself, not a folder inside one", async () => {
    const outer = tempFolder();
    git("init", outer);
    mkdirSync(join(outer, "inner"));
    await expect(open(join(outer, "inner"))).rejects.toThrow(/cannot open/);
    await expect(open(join(outer, "absent"))).rejects.toThrow(/not a folder/);
  });
});

describe("a URL", () => {
  test("takes one round trip for all heads, one for all commits and one for all their files", async () => {
    const upstream = gitRepo();
    upstream.commit({ "lane.yaml": "base", "picture.png": "never read" });
    const prs = [1, 2, 3, 4, 5, 6];
    const replaced = prs.map((pr) => upstream.pull(pr, { "lane.yaml": `measured ${pr}` }));
    const base = upstream.commit({ "lane.yaml": "second base" });
    for (const pr of prs) upstream.pull(pr, { "lane.yaml": `head ${pr}` }, { parent: base });
    upstream.commit({ "lane.yaml": "tip" });
    const steps = [];
    const repository = await open(upstream.url, steps);
    await repository.resolve();
    const heads = await repository.pullHeads(prs);
    expect(await Promise.all(replaced.map(repository.hasCommit))).toEqual(prs.map(() => true));
    const texts = [];
    for (const commit of [...heads.values(), ...replaced, base])
      texts.push(await (await repository.tree(commit)).read("lane.yaml"));
    expect(texts).toEqual([...prs.map((pr) => `head ${pr}`), ...prs.map((pr) => `measured ${pr}`), "second base"]);
    expect(steps).toEqual(["Cloning", "Updating", "Fetching commits", "Fetching files"]);
    expect(() => git("-C", cachedClone(), "cat-file", "-e", "main:picture.png")).toThrow();
  });

  test("follows new commits and forced pushes, but not within one command", async () => {
    const upstream = gitRepo();
    const base = upstream.commit({ "a.yaml": "1" });
    const first = upstream.pull(7, { "a.yaml": "first" });
    const earlier = await open(upstream.url);
    expect(await earlier.pullHead(7)).toBe(first);
    const second = upstream.pull(7, { "a.yaml": "second" }, { parent: base });
    upstream.commit({ "a.yaml": "2" });
    const later = await open(upstream.url);
    expect([await later.pullHead(7), await readAtTip(later, "a.yaml")]).toEqual([second, "2"]);
    expect(await earlier.pullHead(7)).toBe(first);
  });

  test("gets the commits that are served, though others are not", async () => {
    const upstream = gitRepo();
    upstream.commit({ a: "1" });
    const served = upstream.pull(1, { a: "2" });
    const repository = await open(upstream.url);
    expect(await Promise.all([GONE, served, "2".repeat(40)].map(repository.hasCommit))).toEqual([false, true, false]);
  });

  test("that is down costs no cache, and what is cached still reads", async () => {
    const upstream = gitRepo();
    const tip = upstream.commit({ "a.yaml": "1" });
    await readAtTip(await open(upstream.url), "a.yaml");
    renameSync(upstream.dir, join(tempFolder(), "away"));
    const repository = await open(upstream.url);
    await expect(repository.resolve()).rejects.toThrow(UnreachableError);
    await expect(repository.hasCommit(GONE)).rejects.toThrow(UnreachableError);
    expect(await (await repository.tree(await repository.resolve(tip))).read("a.yaml")).toBe("1");
  });

  test("keeps its password out of errors and the cache", async () => {
    const server = await loopback(() => [503, "down"]);
    const error = await open(`${server.url.replace("//", "//user:invented-password@")}/up.git`).catch((each) => each);
    expect(error).toBeInstanceOf(UnreachableError);
    expect(error.message).toContain("503");
    expect(error.message + JSON.stringify(readFiles(cache))).not.toContain("invented-password");
  });

  test("without the branch is a usage error", async () => {
    const upstream = gitRepo();
    upstream.commit({ a: "1" }, { ref: "refs/heads/other" });
    await expect(open(upstream.url)).rejects.toThrow("has no branch main");
  });

  function spoilPacks(clone, ending, spoil) {
    const folder = join(clone, "objects", "pack");
    for (const name of readdirSync(folder).filter((each) => each.endsWith(ending))) {
      chmodSync(join(folder, name), 0o644);
      writeFileSync(join(folder, name), spoil(readFileSync(join(folder, name))));
    }
  }

  test.each([
    ["no HEAD", (clone) => rmSync(join(clone, "HEAD"))],
    ["a garbled config", (clone) => writeFileSync(join(clone, "config"), "[[[")],
    ["cut packs", (clone) => spoilPacks(clone, ".pack", (bytes) => bytes.subarray(0, 30))],
    ["flipped bytes", (clone) => spoilPacks(clone, ".pack", (bytes) => bytes.fill(7, 16, bytes.length - 20))],
    ["empty indexes", (clone) => spoilPacks(clone, ".idx", () => "")],
    ["a ref to nothing", (clone) => writeFileSync(join(clone, "refs/heads/main"), `${GONE}\n`)],
    ["git's lock left behind", (clone) => writeFileSync(join(clone, "refs/heads/main.lock"), "")],
    ["our lock left behind", (clone) => writeFiles(`${clone}.locks`, { [`lock.999999999.1.ab@${hostname()}`]: "" })],
    ["half a clone", (clone) => renameSync(clone, `${clone}.new`)],
  ])("recovers from a cache with %s", async (_, damage) => {
    const upstream = gitRepo();
    const old = upstream.commit({ "a.yaml": "old", "b.yaml": "kept" });
    await readAtTip(await open(upstream.url), "a.yaml");
    damage(cachedClone());
    upstream.commit({ "a.yaml": "new" });
    const repository = await open(upstream.url);
    expect(await (await repository.tree(old)).read("b.yaml")).toBe("kept");
    expect(await readAtTip(repository, "a.yaml")).toBe("new");
  });

  test("is cloned once for several readers at the same time", async () => {
    const upstream = gitRepo();
    upstream.commit({ "a.yaml": "1" });
    const steps = [];
    const texts = await Promise.all([1, 2, 3].map(async () => readAtTip(await open(upstream.url, steps), "a.yaml")));
    expect(texts).toEqual(["1", "1", "1"]);
    expect(steps.filter((step) => step.startsWith("Rebuilding"))).toEqual([]);
    expect(readdirSync(join(cache, "agentx-mirror", "git"))).toHaveLength(1);
  });
});
