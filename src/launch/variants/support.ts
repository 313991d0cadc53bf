import type { Audience, LaunchFile, Note, Process } from "../../model/launch.ts";
import type { Lane, Point } from "../../model/page.ts";
import type { EngineTiers, ParserFamily } from "../../model/pipeline/tiers.ts";

/** A router or KV tier that cannot be derived soundly. Its message is the reason. */
export class Underivable extends Error {
  readonly audience?: Audience;

  constructor(message: string, audience?: Audience) {
    super(message);
    this.audience = audience;
  }
}

export type ProcessSettings = Pick<Process, "args" | "env">;

/** What the translation of a point for another router may consult. It adds its notes for the reader to `notes`. */
export interface Translation {
  lane: Lane;
  point: Point;
  engine: { id: string; title: string };
  support: VariantSupport;
  config: EngineTiers;
  parsers: ParserFamily[];
  notes: Note[];
}

/** How a tier states the host memory that it takes, which decides what other workers it suits. */
export type HostMemory =
  | { per: "gpu"; amount: string }
  /** A multiple of the KV cache that is on the GPU. */
  | { per: "gpu-cache"; ratio: number }
  | { per: "worker" }
  /** The workers hold none: it is all in standalone stores. */
  | { per: "store" };

/** What an engine knows about the routers and KV tiers that a submission did not use. */
export interface VariantSupport {
  dynamoWorker(worker: Process, translation: Translation): Process;
  /** The reverse of `dynamoWorker`. */
  nativeWorker(worker: Process, translation: Translation): Process;
  withoutTier(worker: Process): Process;
  /** Names what carries the KV cache from prefill to decode, in a worker without a tier. */
  transferOf(worker: Process): string;
  /** The settings that give a measured worker its tier. */
  tierSettings(worker: Process): ProcessSettings;
  /** Adds a donor's `tierSettings` to a worker that has no tier. */
  withTier(worker: Process, settings: ProcessSettings): Process;
  hostMemory(settings: ProcessSettings, files: LaunchFile[]): HostMemory;
}
