import * as z from "zod";

const commandName = z.string().regex(/^[A-Za-z_][\w.-]*$/, "must be the name of a command or function");

export const scriptsSchema = z.strictObject({
  harness: z.record(commandName, z.string()),
  services: z.record(z.string(), z.string().regex(/^[a-z][a-z0-9-]*$/, "must be lower case, with hyphens")),
  wrappers: z.array(commandName),
  readOnly: z.array(commandName),
  launcherSettings: z.array(z.string()),
});

export type ScriptRules = z.infer<typeof scriptsSchema>;
