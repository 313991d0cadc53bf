import { lookUp } from "../../model/collections.ts";
import type { Component, Row } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach, type ReviewedLane } from "../rule.ts";

const COMMIT = /^[0-9a-f]{7,40}$/;
const PINNED_PACKAGE = /([\w.-]+)(?:\[[\w,-]+\])?==([\w.+]+)/g;

export const componentVersion: LaneRule = {
  code: "component-version",
  observe: (lane) =>
    observeEach(lane.config.rows, (row) =>
      observeEach(
        Object.entries({ router: row.router, "kv-offload-backend": row.kvBackend }),
        async ([field, label]) => {
          const { version } = label ?? {};
          if (!label || !version) return [];
          const other = installedVersions(lane, row, label).find((installed) => differ(version, installed));
          if (!other) return [];
          const text = `The master config labels ${label.name} as version ${version}, but the launch installs ${other}.`;
          const fix = `Write ${other} in the label, or install ${version}.`;
          const at = await masterLine(lane, { row, field });
          return [fault(at, text, fix)];
        },
      ),
    ),
};

function installedVersions({ recipes, points, facts }: ReviewedLane, row: Row, { name }: Component): string[] {
  if (name.startsWith("dynamo")) {
    return recipes
      .filter((each) => each.row === row)
      .flatMap(({ recipe }) => {
        // Schema 1 has these beside `install`, and schema 2 below `source`.
        const dynamo = { ...mapAt(recipe, "dynamo"), ...mapAt(recipe, "dynamo", "source") };
        const version = dynamo.rev ?? dynamo.sha ?? dynamo.hash ?? dynamo.wheel ?? dynamo.pypi ?? dynamo.version;
        return dynamo.install === false || !version ? [] : pythonStr(version);
      });
  }
  const packages = lookUp(facts.componentPackages, name) ?? [];
  return points
    .filter((point) => point.row === row)
    .flatMap(({ launch }) => [...launch.install.join(" ").matchAll(PINNED_PACKAGE)])
    .filter(([, each = ""]) => packages.some((pattern) => matchesWildcard(pattern, each.replaceAll("_", "-"))))
    .map(([, , version = ""]) => version);
}

/** Git cannot tell which release a commit of another project is. */
function differ(label: string, installed: string): boolean {
  if (COMMIT.test(label) !== COMMIT.test(installed)) return false;
  if (COMMIT.test(label)) return !label.startsWith(installed) && !installed.startsWith(label);
  return label.replace(/^v/, "") !== installed.replace(/^v/, "");
}
