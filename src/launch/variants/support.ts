/** What an engine knows about the routers and KV tiers that a submission did not use. */
export interface VariantSupport {
  routers: string[];
}
