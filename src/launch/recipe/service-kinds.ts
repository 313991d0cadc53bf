export const LMCACHE_PORT = 8750;
