import { flagNumber, flagValue, hasFlag } from "../../../model/args.ts";
import type { Process } from "../../../model/launch.ts";
import { dynamoParserArgs, nativeParserArgs } from "../../routers/dynamo/parsers.ts";
import { DYNAMO_ONLY } from "../../routers/dynamo/workers.ts";
import {
  addSettings,
  dropSettings,
  OTHER_TIER,
  pickSettings,
  renameFlag,
  STORE_VARIABLES,
} from "../../variants/settings.ts";
import {
  type HostMemory,
  type ProcessSettings,
  type Translation,
  Underivable,
  type VariantSupport,
} from "../../variants/support.ts";

const NATIVE_ENTRY = /(?:\S*python[\d.]* -m sglang\.launch_server|\S*sglang serve)$/;
const TIER_FLAGS = new RegExp(
  "^--(enable-hierarchical-cache|hicache-.*|(enable-)?unified-cache-external-linker.*|enable-lmcache|lmcache-.*|" +
    "disaggregation-decode-enable-offload-kvcache)$",
);
const STORE_CLIENT_VARIABLES = /^(MOONCAKE_.*|MC_ENABLE_DEST_DEVICE_AFFINITY|MC_TCP_BIND_ADDRESS)$/;
const DEFAULT_HICACHE_RATIO = 2;

export const sglangVariants: VariantSupport = {
  dynamoWorker,
  nativeWorker,
  withoutTier,
  transferOf: ({ role = "agg", args }) =>
    role === "agg" ? "" : (flagValue(args, "--disaggregation-transfer-backend") ?? "mooncake"),
  tierSettings,
  withTier: addSettings,
  hostMemory,
};

function dynamoWorker(worker: Process, translation: Translation): Process {
  if (!NATIVE_ENTRY.test(worker.cmd)) throw new Underivable(`Dynamo has no counterpart of "${worker.cmd}".`);
  if (hasFlag(worker.args, "--grpc-mode")) throw new Underivable("Dynamo's workers do not serve gRPC.");
  const args = dynamoParserArgs(worker, translation);
  // Dynamo refuses to start with both its own parser and SGLang's.
  const bare = dropSettings(worker, /^--(tool-call|reasoning)-parser$/, "Dynamo parses replies itself");
  return addSettings({ ...bare, cmd: worker.cmd.replace(NATIVE_ENTRY, "python3 -m dynamo.sglang") }, { args });
}

function nativeWorker(worker: Process, translation: Translation): Process {
  const args = nativeParserArgs(worker, translation);
  if (worker.role === "prefill" || worker.role === "decode") args.push(["--skip-server-warmup"]);
  const templated = renameFlag(worker, "--custom-jinja-template", "--chat-template");
  const bare = dropSettings(templated, /^--(skip-tokenizer-init|use-sglang-tokenizer)$/, DYNAMO_ONLY);
  return addSettings({ ...bare, cmd: worker.cmd.replace("dynamo.sglang", "sglang.launch_server") }, { args });
}

function withoutTier(worker: Process): Process {
  return dropSettings(dropSettings(worker, TIER_FLAGS, OTHER_TIER), STORE_VARIABLES, OTHER_TIER);
}

function tierSettings(worker: Process): ProcessSettings {
  const usesStore = "MOONCAKE_MASTER" in worker.env;
  const caches = worker.role !== "decode";
  return pickSettings(
    worker,
    (name) => (caches && TIER_FLAGS.test(name)) || (usesStore && STORE_CLIENT_VARIABLES.test(name)),
  );
}

function hostMemory({ args, env }: ProcessSettings): HostMemory {
  const segment = env.MOONCAKE_GLOBAL_SEGMENT_SIZE;
  const isStandalone = env.MOONCAKE_STANDALONE_STORAGE === "1" || Number.parseFloat(segment ?? "") === 0;
  // With a storage backend, HiCache's own host memory may be no more than a staging buffer.
  if (isStandalone || hasFlag(args, "--hicache-storage-backend")) return { per: "store" };
  if (!hasFlag(args, "--enable-hierarchical-cache"))
    return segment ? { per: "gpu", amount: segment } : { per: "worker" };
  if (flagNumber(args, "--hicache-size")) return { per: "gpu", amount: `${flagValue(args, "--hicache-size")} GB` };
  return { per: "gpu-cache", ratio: flagNumber(args, "--hicache-ratio") ?? DEFAULT_HICACHE_RATIO };
}
