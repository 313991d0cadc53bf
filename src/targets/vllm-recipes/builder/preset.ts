import type { JsonObject } from "../../../model/json-value.ts";
import type { Role } from "../../../model/launch.ts";

// Upstream's `presets`, as far as they are written here. Its schema rejects unknown keys.

export type PresetEnv = Record<string, string>;
export type PoolMode = "tp" | "tep" | "dep";

export type Edits = {
  args?: string[];
  env?: PresetEnv;
  remove_args?: string[];
  json_args?: Record<string, JsonObject>;
};

export type Pool = { nodes?: number; parallelism?: PoolMode };

type Select = {
  nodes?: number;
  pd_router?: "vllm" | "dynamo";
  frontend?: "python" | "rust";
  /** On, off, or on in a mode. */
  features?: Record<string, boolean | string>;
  dcp?: number;
  pd_connector?: string;
  kv_offload?: string | false;
};

/** What a preset or a point chooses in the command builder. */
export type Choices = { image?: string; tp?: number; select?: Select; roles?: Partial<Record<Role, Pool>> };

export type Delta = Edits & Omit<Choices, "roles"> & { roles?: Partial<Record<Role, Pool & Edits>> };

export type PresetPoint = Delta & { label: string; concurrency: number; description?: string; default?: true };

export type Preset = Delta & {
  label: string;
  default?: true;
  hardware: string;
  strategy: string;
  variants: string[];
  workload: string;
  description: string;
  source: { label: string; href: string; key: string; revision: string };
  points: Record<string, PresetPoint>;
  runbook: string;
};

/** The flags of a worker's first node, as a flat list, and its variables. */
export interface BuilderCommand {
  args: string[];
  env: PresetEnv;
}
