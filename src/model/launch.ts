import * as z from "zod";

export const roleSchema = z.enum(["agg", "prefill", "decode"]);
export type Role = z.infer<typeof roleSchema>;

export const argSchema = z.tuple([z.string()], z.string()).describe("A flag, then its values.");
export type Arg = z.infer<typeof argSchema>;

const removalSchema = z.object({
  name: z.string().describe("A flag, a variable, or `flag.key` for a key inside a JSON value."),
  reason: z.string(),
});
export type Removal = z.infer<typeof removalSchema>;

export const processSchema = z.object({
  kind: z
    .string()
    .describe("worker, router, frontend, nginx, etcd, nats, mooncake-master, mooncake-store, or another."),
  role: roleSchema.optional(),
  name: z.string().optional().describe("Tells apart two processes of one kind and role."),
  count: z.int().describe("How many of this process run."),
  nodes: z.int().optional().describe("Nodes per worker."),
  gpus: z.int().optional().describe("GPUs per worker."),
  image: z.string().optional().describe("Present when it is not the image of the point."),
  placement: z.string().optional().describe("Where it runs, as a phrase."),
  preamble: z.array(z.string()).optional().describe("Shell lines written by this tool, to run before the command."),
  rawShell: z.array(z.string()).optional().describe("Shell lines copied from upstream. Review them before use."),
  cmd: z.string().describe("The program and its positional arguments, as quoted shell text."),
  args: z.array(argSchema).describe("Those of rank 0, for a worker on several nodes."),
  env: z.record(z.string(), z.string()),
  otherRanks: z
    .object({ add: z.array(argSchema), drop: z.array(z.string()) })
    .optional()
    .describe("What the other nodes of a worker change in `args`: first drop, then add."),
  instances: z
    .array(z.object({ localRank: z.int(), devices: z.string() }))
    .optional()
    .describe("One per worker, when workers own part of a node: its rank on that node and its GPU numbers."),
  ports: z.array(z.string()).optional().describe("A service that runs once per port on each of its nodes."),
  removed: z.array(removalSchema),
});
export type Process = z.infer<typeof processSchema>;

const launchFileSchema = z.object({ name: z.string(), content: z.string() });
export type LaunchFile = z.infer<typeof launchFileSchema>;

const setupStepSchema = z.object({
  command: z.string().optional().describe("A shell command that ran before the launch."),
  script: z.string().optional().describe("A script or patch that ran, by its upstream path where it has one."),
  reason: z.string(),
  condition: z.string().optional().describe("What the script asks its host before it decides on this step."),
  recordOnly: z
    .boolean()
    .optional()
    .describe("The command tells what happened, and is not one to run before the launch."),
});
export type SetupStep = z.infer<typeof setupStepSchema>;

export const audienceSchema = z
  .enum(["reader", "maintainer"])
  .describe("For whom it is meant; by default a reader, who runs the commands.");
export type Audience = z.infer<typeof audienceSchema>;

/** What a note concerns. Without a field, it holds for the whole launch. */
export const noteScopeSchema = z.object({
  router: z.string().optional().describe("It holds only under this router."),
  kv: z.string().optional().describe("It holds only with this KV tier."),
  process: z.string().optional().describe("The process that it concerns: a kind, or a title such as prefill worker."),
  file: z.string().optional().describe("The config file that it concerns."),
  audience: audienceSchema.optional(),
});

const noteSchema = z.object({
  code: z.string().describe("Such as synthetic-acceptance, chat-template, model-revision, numa-bind or raw-shell."),
  text: z.string(),
  ...noteScopeSchema.shape,
});
export type Note = z.infer<typeof noteSchema>;

export const donorSchema = z.object({
  lane: z.string(),
  hardware: z.string(),
  commit: z.string(),
  lastResort: z.boolean().optional().describe("The donor is main's version of an overlaid or retired lane."),
  settings: z.array(z.string()).describe("The flags and variables taken from the donor."),
});
export type Donor = z.infer<typeof donorSchema>;

export const launchSchema = z.object({
  router: z.string(),
  kv: z.string(),
  donor: donorSchema.optional().describe("The source of a derived KV tier."),
  syntheticAcceptance: z.number().optional().describe("The acceptance length that the benchmark forced."),
  processes: z.array(processSchema).describe("In start order."),
  files: z.array(launchFileSchema),
  install: z.array(z.string()).describe("Shell commands; a line that starts with # is a note."),
  setup: z.array(setupStepSchema),
  notes: z.array(noteSchema),
});
export type Launch = z.infer<typeof launchSchema>;

/** A launch with portable ports, addresses and model ids, before rules have removed anything. */
export type RawLaunch = Omit<Launch, "router" | "kv" | "donor">;
