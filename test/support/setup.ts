import { tempFolder } from "./temp.ts";

// No test may read or fill the cache of whoever runs it.
process.env.XDG_CACHE_HOME = tempFolder();
