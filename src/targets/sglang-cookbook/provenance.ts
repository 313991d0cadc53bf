import type { Point, Provenance } from "../../model/page.ts";
import type { CellPoint } from "./cookbook.ts";
import type { Prov } from "./format.ts";

function withoutGaps(prov: Prov): Prov {
  return Object.fromEntries(Object.entries(prov).filter(([, value]) => value !== undefined));
}

export function provOf({ provenance, status, launch }: Point): Prov {
  const { commit, recipe, override, run, attempt, job, pr, comment, date } = provenance;
  return withoutGaps({
    sha: commit,
    recipe,
    override,
    run: (run && attempt ? `${run}/attempts/${attempt}` : run) ?? undefined,
    job: run && job ? `${run}/job/${job}` : undefined,
    pr: pr?.toString(),
    comment,
    status,
    date: date ?? undefined,
    goldenAL: launch.syntheticAcceptance?.toString(),
  });
}

export function provenanceOf({ prov, item }: CellPoint): Provenance {
  const [run, attempt] = prov.run?.split("/attempts/") ?? [];
  return {
    commit: prov.sha ?? "",
    run: run ?? null,
    attempt: Number(attempt) || null,
    pr: Number(prov.pr) || null,
    date: prov.date ?? null,
    ...(prov.job && { job: prov.job.split("/").at(-1) }),
    ...(prov.comment && { comment: prov.comment }),
    recipe: prov.recipe ?? "",
    ...(prov.override && { override: prov.override }),
    masterConfig: "",
    row: item ?? 0,
  };
}

/** The form of the first components, which read whole addresses. */
export function withUrls({ recipe, run, job, comment, ...prov }: Prov, repo: string): Prov {
  return withoutGaps({
    recipeUrl: recipe && `${repo}/blob/${prov.sha}/${recipe}`,
    runUrl: run && `${repo}/actions/runs/${run}`,
    jobUrl: job && `${repo}/actions/runs/${job}`,
    prUrl: prov.pr && `${repo}/pull/${prov.pr}`,
    useComment: comment && `${repo}/pull/${prov.pr}#issuecomment-${comment}`,
    ...prov,
  });
}

/** Converts provenance to ids, whether it is stored as ids or as addresses. */
export function withIds({ recipeUrl, runUrl, jobUrl, prUrl: _, useComment, ...prov }: Prov): Prov {
  const fromUrls = {
    recipe: recipeUrl?.match(/\/blob\/[^/]+\/(.*)/s)?.[1],
    run: runUrl?.split("/actions/runs/")[1],
    job: jobUrl?.split("/actions/runs/")[1],
    comment: useComment?.split("#issuecomment-")[1],
  };
  return withoutGaps({ ...fromUrls, ...withoutGaps(prov) });
}

/** What all points share, and what is left to each. */
export function splitShared(provs: Prov[]): { shared: Prov; own: Prov[] } {
  const isShared = ([name, value]: [string, unknown]): boolean =>
    provs.every((prov) => prov[name as keyof Prov] === value);
  return {
    shared: Object.fromEntries(Object.entries(provs[0] ?? {}).filter(isShared)),
    own: provs.map((prov) => Object.fromEntries(Object.entries(prov).filter((field) => !isShared(field)))),
  };
}
