const CLIENT_SETTING = /^(AIPERF_|AGENTIC_|WEKA_|(DURATION|FRAMEWORK|MAX_MODEL_LEN|MODEL_PREFIX|REPLAY_CMD)$)/;

/** Where the cluster keeps things, and what it scrapes. A run without the fast label is the only kind on the dashboard. */
const CLUSTER_SETTING = /_(DIR|PATH|URLS?|VENV|CLI|PYTHON|BIN|FAST)$/;

/** The variables that shape the replay client's command. */
export function clientSettings(variables: Iterable<[string, unknown]>): Record<string, string> {
  const kept = [...variables].filter(([name]) => CLIENT_SETTING.test(name) && !CLUSTER_SETTING.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
