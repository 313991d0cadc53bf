// Reads the Python module that builds the client's command: a list of appends, each perhaps under one condition.
import { unreadable } from "./bash-client.ts";

/** The words that a field of upstream's `ReplayConfig` gives. None where it is unset or false. */
type FieldReader = (name: string) => string[];

export function pythonClientWords(replay: string, traces: string, variables: Map<string, string>): string[] {
  const body =
    /^def replay_argv\([\s\S]*?\n {4}return argv$/m.exec(replay)?.[0] ?? unreadable("replay_argv is missing");
  const field = fieldReader(replay, traces, variables);
  const lines = body
    .replace(/"""[\s\S]*?"""|^ *#.*$/gm, "")
    .replace(/\[\n[^\]]*\]/g, (list) => list.replace(/\s+/g, " "));
  const words: string[] = [];
  let isTaken = true;
  for (const line of lines
    .split("\n")
    .slice(1, -1)
    .filter((each) => each.trim() !== "")) {
    const condition = /^ {4}if cfg\.(\w+)(?: is not None)?:$/.exec(line)?.[1];
    if (condition) isTaken = field(condition).length > 0;
    else if (isTaken || !line.startsWith(" ".repeat(5))) words.push(...appended(line.trim(), field));
  }
  return words;
}

function appended(statement: string, field: FieldReader): string[] {
  const [, list, one] = /^argv(?: \+?= \[(.*)\]|\.append\((.*)\))$/.exec(statement) ?? unreadable(statement);
  const items = (list ?? one ?? "").split(",").map((item) => item.trim());
  return items.filter(Boolean).flatMap((item) => {
    if (item === "str(cli)") return ["aiperf"];
    const [, text, name] = /^(?:"([^"]*)"|(?:str\(|\*)?cfg\.(\w+)\)?)$/.exec(item) ?? unreadable(item);
    const words = name ? field(name) : [text ?? ""];
    return words.length > 0 ? words : unreadable(`${name} is not set`);
  });
}

function fieldReader(replay: string, traces: string, variables: Map<string, string>): FieldReader {
  const value = (name: string): string => variables.get(name) ?? "";
  const routesByConversation =
    value("FRAMEWORK").startsWith("dynamo-") &&
    value("AIPERF_USE_DYNAMO_CONV_AWARE_ROUTING") !== "0" &&
    value("AIPERF_HTTP_X_DYNAMO_SESSION_ID_FROM_CORRELATION_ID") !== "true";
  const shortest = Number(/^MIN_SCENARIO_DURATION_S = (\d+)/m.exec(replay)?.[1] ?? 0);
  const ifRead = (name: string): string => (replay.includes(`"${name}"`) ? value(name) : "");
  // The fields that upstream computes before it builds the configuration.
  const computed = new Map([
    ["url", "URL"],
    ["model", value("MODEL")],
    ["duration", value("DURATION")],
    ["warmup_requests_per_lane", ifRead("AIPERF_WARMUP_REQUESTS_PER_LANE")],
    ["extra_inputs", value("AIPERF_EXTRA_INPUTS")],
    ["dynamo_session_timeout", routesByConversation ? value("AIPERF_DYNAMO_SESSION_TIMEOUT_SECONDS") : ""],
    ["max_context_length", value("AIPERF_MAX_CONTEXT_LENGTH")],
    ["server_metrics_urls", ""],
    ["artifact_dir", "results/aiperf_artifacts"],
    ["unsafe_override", Number(value("DURATION")) < shortest || ifRead("AIPERF_UNSAFE_OVERRIDE") === "true" ? "1" : ""],
    ["loader", value("WEKA_LOADER_OVERRIDE") || defaultLoader(traces, value("MODEL_PREFIX"))],
  ]);
  function stated(name: string): string {
    const expression =
      new RegExp(`^ {12}${name}=([\\s\\S]*?),$(?=\\n {8}\\)|\\n {12}[#\\w])`, "m").exec(replay)?.[1] ?? "";
    if (/ (or|and|if|not|!=) /.test(expression.replace(/\s+/g, " "))) unreadable(name);
    const [, variable = "", expected] = /"([A-Z][A-Z0-9_]+)"(?:\) == "(\w+)")?/.exec(expression) ?? unreadable(name);
    return expected === undefined || value(variable) === expected ? value(variable) : "";
  }
  return (name) => (computed.get(name) ?? stated(name)).split(/\s+/).filter(Boolean);
}

function defaultLoader(traces: string, modelPrefix: string): string {
  const families = /^UNCAPPED_FAMILIES = \(([^)]*)\)/m.exec(traces)?.[1]?.match(/(?<=")[\w.-]+(?=")/g);
  if (!families) return "";
  const name = families.some((family) => modelPrefix.startsWith(family)) ? "UNCAPPED" : "CAPPED";
  return new RegExp(`^${name} = "(\\w+)"`, "m").exec(traces)?.[1] ?? "";
}
