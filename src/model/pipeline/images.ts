import * as z from "zod";

const address = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ""));
const names = z.array(z.string()).default([]);

const registrySchema = z.strictObject({ url: address, hosts: names });
export type RegistrySettings = z.infer<typeof registrySchema>;

const programSchema = z.strictObject({
  repository: z
    .string()
    .regex(/^\w[\w.-]*\/\w[\w.-]*$/, "expected OWNER/NAME")
    .optional(),
  syntax: z.enum(["strings", "clap"]),
  files: z.array(z.string()).min(1),
  imports: z.record(z.string(), z.string()).default({}),
  expects: z.array(z.string()).min(1),
  branch: z.string(),
  package: z.string().optional(),
  forwardsWith: z.string().optional(),
});
export type ProgramSettings = z.infer<typeof programSchema>;

const engineSourceSchema = z.strictObject({
  source: address,
  label: z.string().optional(),
  releaseImages: names,
  files: z.array(z.string()).min(1),
  imports: z.record(z.string(), z.string()).default({}),
  flagClasses: names,
  flexible: z.boolean().default(false),
  expects: z.array(z.string()).min(1),
  branch: z.string().optional(),
  parser: z.string().optional(),
  programs: z.record(z.string(), programSchema).optional(),
});
export type EngineSourceSettings = z.infer<typeof engineSourceSchema>;

/** Where an engine, a router or a frontend declares its flags. */
export type FlagSource = Pick<
  EngineSourceSettings,
  "source" | "files" | "imports" | "expects" | "branch" | "flagClasses" | "flexible"
> &
  Partial<Pick<ProgramSettings, "syntax">>;

export const imagesSchema = z.strictObject({
  registries: z.record(z.string(), registrySchema),
  engines: z.record(z.string(), engineSourceSchema),
  wrappers: z.record(z.string(), z.array(z.string())),
  realRun: z.strictObject({
    placement: names,
    inherited: names,
    adjusted: names,
    printedAs: z.record(z.string(), z.string()).default({}),
  }),
});
export type ImageSettings = z.infer<typeof imagesSchema>;
