import { hasFlag } from "../../../model/args.ts";
import { jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { LaunchFile, Process } from "../../../model/launch.ts";
import { addSettings, dropSettings, OTHER_TIER, pickSettings, STORE_VARIABLES } from "../../variants/settings.ts";
import { type HostMemory, type ProcessSettings, Underivable, type VariantSupport } from "../../variants/support.ts";
import { connectorsOf, extraConfig, isOffload, TRANSFER_FLAG, withConnectors } from "./connectors.ts";
import { dynamoWorker, nativeWorker } from "./dynamo.ts";

const TIER_SETTINGS =
  /^(--kv[-_]offloading[-_].*|VLLM_USE_SIMPLE_KV_OFFLOAD|LMCACHE_.*|MOONCAKE_CONFIG_PATH|VLLM_MOONCAKE_(LOAD|STORE)_.*)$/;
const STORE_CLIENT_VARIABLES = /^(MOONCAKE|MC|VLLM_MOONCAKE_(LOAD|STORE))_/;

export const vllmVariants: VariantSupport = {
  dynamoWorker,
  nativeWorker,
  withoutTier,
  transferOf: ({ args }) =>
    connectorsOf(args)
      .map(({ kv_connector }) => kv_connector)
      .join(),
  tierSettings,
  withTier,
  hostMemory,
};

function withoutTier(worker: Process): Process {
  const connectors = connectorsOf(worker.args);
  const transfer = connectors.filter((connector) => !isOffload(connector));
  const storeless = dropSettings(dropSettings(worker, TIER_SETTINGS, OTHER_TIER), STORE_VARIABLES, OTHER_TIER);
  const transfersByMooncake = transfer.some((connector) => /mooncake/i.test(jsonObjectText(connector)));
  const bare = transfersByMooncake ? storeless : dropSettings(storeless, STORE_CLIENT_VARIABLES, OTHER_TIER);
  if (transfer.length === connectors.length) return bare;
  if (transfer.length === 0 && (worker.role ?? "agg") !== "agg") {
    throw new Underivable("The measured KV tier also carries the transfer from prefill to decode.");
  }
  const removed = connectors
    .filter(isOffload)
    .map(({ kv_connector }) => ({ name: `${TRANSFER_FLAG}.${kv_connector}`, reason: OTHER_TIER }));
  return { ...bare, args: withConnectors(bare.args, transfer), removed: [...bare.removed, ...removed] };
}

function tierSettings(worker: Process): ProcessSettings {
  // An engine id tells the donor's own workers apart.
  const offload = connectorsOf(worker.args)
    .filter(isOffload)
    .map(({ engine_id: _, ...connector }) => connector);
  const usesStore = offload.some(({ kv_connector }) => String(kv_connector).startsWith("Mooncake"));
  const isCopied = (name: string): boolean =>
    STORE_CLIENT_VARIABLES.test(name) ? usesStore : TIER_SETTINGS.test(name);
  const { args, env } = pickSettings(worker, isCopied);
  return { args: withConnectors(args, offload), env };
}

function withTier(worker: Process, settings: ProcessSettings): Process {
  const [own, added] = [connectorsOf(worker.args), connectorsOf(settings.args)];
  if (own.length > 0 && settings.args.some(([flag]) => flag.includes("offloading"))) {
    throw new Underivable("The donor's --kv-offloading-size would replace the connector that this launch needs.");
  }
  if (settings.args.length === 0) return addSettings(worker, settings);
  const joined = added.length > 0 ? { ...worker, args: withConnectors(worker.args, [...own, ...added]) } : worker;
  return withoutExpandableSegments(addSettings(joined, settings));
}

/** vLLM refuses to start with a connector and expandable segments, unless its own allocator holds the KV cache. */
function withoutExpandableSegments(worker: Process): Process {
  const isExpandable = worker.env.PYTORCH_CUDA_ALLOC_CONF?.includes("expandable_segments:True");
  if (!isExpandable || hasFlag(worker.args, "--enable-cumem-allocator", "--enable-sleep-mode")) return worker;
  return dropSettings(worker, /^PYTORCH_CUDA_ALLOC_CONF$/, "vLLM refuses expandable segments with a KV connector");
}

function hostMemory({ args, env }: ProcessSettings, files: LaunchFile[]): HostMemory {
  const bytes = Number(connectorsOf(args).map(extraConfig)[0]?.cpu_bytes_to_use_per_rank);
  if (bytes > 0) return { per: "gpu", amount: `${Math.round(bytes / 1e9)} GB` };
  const store = parseJsonObject(files.find(({ name }) => name === env.MOONCAKE_CONFIG_PATH)?.content);
  const segment = String(store?.global_segment_size);
  if (Number.parseFloat(segment) === 0) return { per: "store" };
  return /^\d/.test(segment) ? { per: "gpu", amount: segment.replace(/\d$/, "$& bytes") } : { per: "worker" };
}
