const CLIENT_SETTING = /^(AIPERF_|AGENTIC_|WEKA_|(DURATION|FRAMEWORK|MAX_MODEL_LEN|MODEL_PREFIX|REPLAY_CMD)$)/;

/** The cluster's own paths and addresses, and the switch for a shortened run, which the dashboard never shows. */
const CLUSTER_SETTING = /_(DIR|PATH|URLS?|VENV|CLI|PYTHON|BIN|FAST)$/;

/** The variables that shape the replay client's command. */
export function clientSettings(variables: Iterable<[string, unknown]>): Record<string, string> {
  const kept = [...variables].filter(([name]) => CLIENT_SETTING.test(name) && !CLUSTER_SETTING.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
