/** What differs between revisions of the component. */
export interface CookbookDialect {
  routerKind: "sgl-router" | "sglang-router";
  /** Provenance is whole addresses on every point, not ids. */
  provenanceUrls: boolean;
  /** A point can have other config files than the first of its cell. */
  filesByPoint: boolean;
  /** The linker's config flag under its new name leaves with the Mooncake tier. */
  knowsLinkerConfig: boolean;
  /** That flag is shown under its new name, except in a cell with `legacyLinkerConfig`. */
  renamesLinkerConfig: boolean;
  /** A Mooncake store can be placed on nodes without workers. */
  storePlacement: boolean;
}

export const LINKER_CONFIG = "--unified-cache-external-linker-config";
export const LEGACY_LINKER_CONFIG = "--hicache-storage-backend-extra-config";

export const NEWEST_DIALECT: CookbookDialect = {
  routerKind: "sgl-router",
  provenanceUrls: false,
  filesByPoint: true,
  knowsLinkerConfig: true,
  renamesLinkerConfig: true,
  storePlacement: true,
};

/** Judged by the names that the component's source mentions; it is never run. */
export function dialectOf(component: string | undefined): CookbookDialect {
  if (component === undefined) return NEWEST_DIALECT;
  const isOldRouter = /["'`]sglang-router["'`]/.test(component) && !/["'`]sgl-router["'`]/.test(component);
  return {
    routerKind: isOldRouter ? "sglang-router" : "sgl-router",
    provenanceUrls: /\.runUrl\b/.test(component) && !/\.prov\b/.test(component),
    filesByPoint: !/\brouterData\.files\.map\b/.test(component),
    knowsLinkerConfig: component.includes(LINKER_CONFIG),
    renamesLinkerConfig: component.includes("legacyLinkerConfig"),
    storePlacement: /\.placement\b/.test(component),
  };
}
