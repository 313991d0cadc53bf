import { findArg, flagValue, hasFlag, withoutFlags } from "../../../model/args.ts";
import { unique } from "../../../model/collections.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import { quoteWord } from "../../../model/shell-quote.ts";
import { bindLocalValues, LOCAL } from "../../placement/ports.ts";
import { dynamoParserArgs, nativeParserArgs } from "../../routers/dynamo/parsers.ts";
import { DYNAMO_ONLY } from "../../routers/dynamo/workers.ts";
import { addSettings, dropSettings, renameFlag } from "../../variants/settings.ts";
import { type Translation, Underivable } from "../../variants/support.ts";
import { connectorsOf, isOffload } from "./connectors.ts";

const NATIVE_ENTRY = /\S*vllm serve(?: ([\w./$"-]+))?$|\S*python[\d.]* -m vllm\.entrypoints\.openai\.api_server$/;
const DYNAMO_ENTRY = /\S*python[\d.]* -m dynamo\.vllm$/;
const DYNAMO_WORKER_FLAGS =
  /^--(disaggregation-mode|is-(prefill|decode)-worker|use-vllm-tokenizer|enable-multimodal|connector)$/;

/** Dynamo's worker parses only the engine's flags, and stops at one of vLLM's HTTP server. */
const SERVER_FLAGS = new RegExp(
  `^--(no-)?(${[
    "host|port|uds|root-path|api-key|api-server-count|middleware|ssl-.*|h11-.*|allow-credentials|allowed-(origins|methods|headers)",
    "uvicorn-.*|disable-uvicorn-access-log|disable-access-log-for-endpoints|disable-fastapi-docs|max-log-len",
    "tool-call-parser|tool-parser-plugin|tool-server|enable-auto-tool-choice|exclude-tools-when-tool-choice-none",
    "chat-template-content-format|default-chat-template-kwargs|trust-request-chat-template|response-role",
    "enable-(prompt-tokens-details|force-include-usage|request-id-headers|server-load-tracking|log-outputs)",
    "enable-tokenizer-info-endpoint|return-tokens-as-token-ids|disable-frontend-multiprocessing",
  ]
    .join("|")
    .replaceAll("-", "[-_]")})$`,
);

/** The flags that spread data-parallel ranks over nodes. */
const SPREAD_FLAGS = /^--data-parallel-(size-local|start-rank|address|rpc-port|hybrid-lb)$/;

function requireNixl(worker: Process, router: string): void {
  const other = connectorsOf(worker.args).find((each) => !isOffload(each) && !/^Nixl/.test(String(each.kv_connector)));
  if (other) throw new Underivable(`${router} is only derived for NIXL transfer, not for ${other.kv_connector}.`);
}

export function dynamoWorker(worker: Process, translation: Translation): Process {
  const entry = NATIVE_ENTRY.exec(worker.cmd);
  if (!entry) throw new Underivable(`Dynamo has no counterpart of "${worker.cmd}".`);
  if (hasFlag(worker.args, "--config")) throw new Underivable("The flags inside --config may not suit Dynamo.");
  requireNixl(worker, "Dynamo");
  const templateDefaults = flagValue(worker.args, "--default-chat-template-kwargs");
  if (templateDefaults) {
    const text = `Dynamo takes no --default-chat-template-kwargs. Send ${templateDefaults} as chat_template_kwargs in each request.`;
    translation.notes.push({ code: "chat-template-defaults", text });
  }
  const added = dynamoParserArgs(worker, translation);
  if (worker.role === "prefill" || worker.role === "decode") added.push(["--disaggregation-mode", worker.role]);
  const templated = renameFlag(worker, "--chat-template", "--custom-jinja-template");
  const bare = dropSettings(templated, SERVER_FLAGS, "Dynamo's frontend serves HTTP in place of vLLM");
  const model: Arg[] = entry[1] ? [["--model", entry[1].replaceAll('"', "")]] : [];
  const cmd = worker.cmd.replace(NATIVE_ENTRY, "python3 -m dynamo.vllm");
  return addSettings({ ...bare, cmd, args: [...model, ...bare.args] }, { args: added });
}

export function nativeWorker(worker: Process, translation: Translation): Process {
  if (hasFlag(worker.args, "--grpc-port")) throw new Underivable("The workers are set up for Dynamo's sidecars.");
  const model = flagValue(worker.args, "--model");
  if (!model || !DYNAMO_ENTRY.test(worker.cmd)) throw new Underivable(`vLLM has no counterpart of "${worker.cmd}".`);
  if (hasFlag(worker.args, "--data-parallel-rank")) {
    throw new Underivable("Each data-parallel rank is a process of its own, a layout that only Dynamo routes to.");
  }
  if (connectorsOf(worker.args).some(({ kv_connector }) => kv_connector === "DynamoConnector")) {
    throw new Underivable("The measured KV tier is Dynamo's own block manager.");
  }
  requireNixl(worker, "vLLM Router");
  const parsers = nativeParserArgs(worker, translation);
  if (hasFlag(parsers, "--tool-call-parser")) parsers.push(["--enable-auto-tool-choice"]);
  const templated = renameFlag(worker, "--custom-jinja-template", "--chat-template");
  const bare = dropSettings(templated, DYNAMO_WORKER_FLAGS, DYNAMO_ONLY);
  const local = (worker.nodes ?? 1) > 1 ? bare : dropSettings(bare, SPREAD_FLAGS, "vLLM needs none on one node");
  const cmd = worker.cmd.replace(DYNAMO_ENTRY, () => `vllm serve ${quoteWord(model)}`);
  return addSettings(listening({ ...local, cmd, args: withoutFlags(local.args, "--model") }), { args: parsers });
}

/** Gives a worker the HTTP address that it had no use for under Dynamo. */
function listening(worker: Process): Process {
  // Naming the devices keeps the binding from masking GPUs that the worker has chosen already.
  const probe: Arg[] = [
    ["--port", LOCAL.port],
    ["--device-ids", LOCAL.devices],
  ];
  const { args, preamble } = bindLocalValues({ ...worker, args: probe, env: {} });
  const address: Arg[] = [["--host", "0.0.0.0"], findArg(args, "--port") ?? ["--port", LOCAL.port]];
  const ranks = worker.otherRanks;
  const isHeadless = ranks && hasFlag(ranks.add, "--headless");
  return {
    ...worker,
    args: [...address, ...withoutFlags(worker.args, "--host", "--port")],
    ...(preamble && { preamble }),
    ...(isHeadless && { otherRanks: { ...ranks, drop: unique([...ranks.drop, "--host", "--port"]) } }),
  };
}
