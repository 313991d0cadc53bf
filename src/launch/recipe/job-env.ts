import type { Row, Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import type { Cluster } from "../../upstream/runners.ts";
import { type Engine, engineOfRole } from "../engine.ts";

const LITERAL_EXPORT = /^export ([A-Z_]\w*)=(?:'([^'\n]*)'|"([^"$`\\\n]*)"|([\w./:,-]*))[ \t]*(?:#.*)?$/gm;

export function runtimeSettingsPath(tree: Tree): string {
  return `${layoutOf(tree).root}benchmarks/runtime_settings.sh`;
}

/** The literal variables that upstream's workflow exports before every launch. */
export async function readRuntimeSettings(tree: Tree): Promise<Record<string, string>> {
  const path = runtimeSettingsPath(tree);
  const text = tree.blobId(path) ? await tree.read(path) : "";
  return Object.fromEntries(Array.from(text.matchAll(LITERAL_EXPORT), ([, name, ...value]) => [name, value.join("")]));
}

/** What a worker inherits from its Slurm job. Of the workflow's and the row's variables, only its engine's matter. */
export function jobEnv(
  runtime: Record<string, string>,
  { env }: Cluster,
  { settings }: Row,
  engine: Engine,
): Record<string, string> {
  const prefixes = [engine, engineOfRole(engine, "prefill")].map(({ id }) => `${id.toUpperCase()}_`);
  const isRead = (name: string): boolean => Object.hasOwn(env, name) || prefixes.some((each) => name.startsWith(each));
  return Object.fromEntries(Object.entries({ ...runtime, ...env, ...settings }).filter(([name]) => isRead(name)));
}
