import { execFileSync } from "node:child_process";
import { gitRepo } from "../support/git-repo.ts";
import { tempFolder } from "../support/temp.ts";

export function gitIn(folder, ...args) {
  const identity = ["-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.com"];
  return execFileSync("git", ["-C", folder, ...identity, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
}

/** A bare repository that is published to, with GitHub's REST answers about its pull requests. */
export function ownRepository(files = { "README.md": "Invented\n" }) {
  const remote = gitRepo();
  remote.commit(files);
  const pulls = [];
  const writes = [];
  /** The folders of its forks, by owner. */
  const headsIn = {};

  function asJson(pull) {
    const [owner, branch] = pull.head.split(":");
    if (pull.state === "open") pull.sha = gitIn(headsIn[owner] ?? remote.dir, "rev-parse", branch);
    return { ...pull, html_url: `https://github.com/invented/docs/pull/${pull.number}`, head: { sha: pull.sha } };
  }

  function answer({ method, url, body }) {
    const path = url.pathname.replace("/repos/invented/docs", "");
    if (path === url.pathname) return undefined;
    if (method === "GET")
      return [
        200,
        pulls
          .filter(({ head }) => head === url.searchParams.get("head"))
          .map(asJson)
          .reverse(),
      ];
    const sent = JSON.parse(body);
    writes.push({ request: `${method} ${path}`, ...sent });
    if (path.endsWith("/comments")) return [201, {}];
    if (method === "PATCH") return [200, asJson(Object.assign(pulls[Number(path.split("/")[2]) - 1], sent))];
    if (pulls.some(({ state }) => state === "open")) return [422, { message: "A pull request already exists" }];
    pulls.push({ number: pulls.length + 1, state: "open", ...sent });
    return [201, asJson(pulls.at(-1))];
  }

  function clone() {
    const folder = tempFolder();
    gitIn(folder, "clone", remote.url, ".");
    return folder;
  }

  /** As GitHub's button does, which leaves the branch in place. */
  function squashMerge() {
    const pull = pulls.at(-1);
    const { sha } = asJson(pull).head;
    const folder = clone();
    gitIn(folder, "merge", "--squash", sha);
    gitIn(folder, "commit", "-m", "Merge");
    gitIn(folder, "push");
    Object.assign(pull, { state: "closed", merged_at: "2026-11-03T00:00:00Z" });
  }

  return { ...remote, pulls, writes, headsIn, answer, clone, squashMerge };
}
