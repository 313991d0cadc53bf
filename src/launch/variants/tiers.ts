import { workersOf } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import type { Launch, LaunchFile, Process, SetupStep } from "../../model/launch.ts";
import type { Tier } from "../../model/pipeline/tiers.ts";
import { namesFile } from "../files.ts";
import { withoutRouterVariables, withProcesses } from "./routers.ts";
import { addSettings, namesOf, pickSettings } from "./settings.ts";
import type { HostMemory, ProcessSettings, VariantSupport } from "./support.ts";

/** Everything that is copied from a donor to give another launch its KV tier. */
export interface TierSetup {
  kv: string;
  /** For the workers that cache: aggregated and prefill ones. */
  caching: ProcessSettings;
  decode: ProcessSettings;
  companions: ProcessSettings;
  services: Process[];
  files: LaunchFile[];
  install: string[];
  setup: SetupStep[];
  memory: HostMemory;
}

const TIER_LABELS: Record<string, string> = { none: "no KV offload", hicache: "HiCache", mooncake: "Mooncake" };
const NO_SETTINGS: ProcessSettings = { args: [], env: {} };
/** A word of an install line that is neither an option nor an address. */
const PACKAGE = /^'?[A-Za-z][^:/]*$/;
/** One argument of an install line. An option of pip that takes a value counts as one with that value. */
const INSTALL_ARGUMENT =
  /(?:(?:-[cefir]|--(?:constraint|editable|find-links|(?:extra-)?index-url|requirement|(?:no|only)-binary)) )?\S+/g;
const CACHE_PROGRAM = /\b(mooncake_(master|client|store)|lmcache|umbp)/;

/** A recipe may start a cache server as a generic service. */
function isCacheService({ kind, cmd }: Process): boolean {
  return /^(mooncake|lmcache)/.test(kind) || (kind === "service" && CACHE_PROGRAM.test(cmd));
}

/** Of a tier's services, only Mooncake's master keeps no cache of its own. */
export function holdsCache({ kind }: Process): boolean {
  return kind !== "mooncake-master";
}

/** A tier as deployment labels name it. */
export function tierLabel(kv: string): string {
  return TIER_LABELS[kv] ?? kv;
}

export function withoutTier(launch: Launch, support: VariantSupport): Launch {
  // A script's router inherits the variables that were exported for the worker.
  const processes = launch.processes
    .filter((process) => !isCacheService(process))
    .map((process) => (["worker", "router"].includes(process.kind) ? support.withoutTier(process) : process));
  return {
    ...withProcesses({ ...launch, kv: "none" }, processes),
    install: installWithoutTier(launch, processes, support),
  };
}

function namesTier(text: string, kv: string): boolean {
  return kv !== "none" && text.toLowerCase().includes(kv);
}

/** Takes the tier's packages out of the install lines, unless one of the workers still sends its KV cache with them. */
function installWithoutTier({ install, kv }: Launch, processes: Process[], support: VariantSupport): string[] {
  if (workersOf({ processes }).some((worker) => namesTier(support.transferOf(worker), kv))) return install;
  return install.flatMap((line) => {
    if (!namesTier(line, kv)) return [line];
    const words = (line.match(INSTALL_ARGUMENT) ?? []).filter((word) => !namesTier(word, kv));
    const start = words.findIndex((word) => /^(un)?install$/.test(word)) + 1;
    return start > 0 && words.slice(start).some((word) => PACKAGE.test(word)) ? [words.join(" ")] : [];
  });
}

export function tierSetupOf(launch: Launch, worker: Process, tier: Tier, support: VariantSupport): TierSetup {
  const caching = support.tierSettings(worker);
  const decoder = workersOf(launch).find(({ role }) => role === "decode");
  // Standalone stores fill the spare memory of the donor's own nodes.
  const services = launch.processes
    .filter((process) => isCacheService(process) && process.kind !== "mooncake-store")
    .map(withoutRouterVariables);
  const readers = [{ ...worker, ...caching, cmd: "" }, ...services];
  const files = launch.files.filter((file) => readers.some((reader) => namesFile(reader, file)));
  const concernsTier = (text = ""): boolean => namesTier(text, launch.kv);
  return {
    kv: launch.kv,
    caching,
    decode: decoder ? support.tierSettings(decoder) : NO_SETTINGS,
    companions: pickSettings(worker, (name) => tier.companions.includes(name)),
    services,
    files,
    install: launch.install.filter((line) => concernsTier(line)),
    setup: launch.setup.filter(({ command, script, reason }) => [command, script, reason].some(concernsTier)),
    memory: support.hostMemory(caching, files),
  };
}

/** Prefill and decode must agree on a companion such as the page size, so all workers get it or none. */
export function missingCompanions(launch: Launch, { companions }: TierSetup): ProcessSettings {
  if (namesOf(companions).length === 0) return NO_SETTINGS;
  const stemOf = (name: string): string => name.replace("--no-", "--");
  const present = workersOf(launch).flatMap(namesOf).map(stemOf);
  return pickSettings(companions, (name) => !present.includes(stemOf(name)));
}

/** Gives a launch without a tier the donor's. */
export function withTierSetup(plain: Launch, tierSetup: TierSetup, support: VariantSupport): Launch {
  const companions = missingCompanions(plain, tierSetup);
  const processes = plain.processes.map((process) => {
    if (process.kind !== "worker") return process;
    return support.withTier(
      addSettings(process, companions),
      process.role === "decode" ? tierSetup.decode : tierSetup.caching,
    );
  });
  const firstWorker = processes.findIndex(({ kind }) => kind === "worker");
  const isNewStep = (step: SetupStep): boolean =>
    !plain.setup.some(({ command, script }) => command === step.command && script === step.script);
  return {
    ...plain,
    kv: tierSetup.kv,
    processes: processes.toSpliced(firstWorker, 0, ...tierSetup.services),
    files: [
      ...plain.files.filter(({ name }) => !tierSetup.files.some((file) => file.name === name)),
      ...tierSetup.files,
    ],
    install: unique([...plain.install, ...tierSetup.install]),
    setup: [...plain.setup, ...tierSetup.setup.filter(isNewStep)],
  };
}
