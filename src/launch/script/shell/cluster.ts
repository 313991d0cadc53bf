import { posix } from "node:path";
import type { ExecResult } from "just-bash";
import type { Env } from "../job.ts";
import { WORKSPACE } from "./file-system.ts";
import type { Call, Shell } from "./run.ts";

const JOB_ID = "1";
const SUCCESS: ExecResult = { stdout: "", stderr: "", exitCode: 0 };

/** Stands in for Slurm and Docker while a launcher runs. The first container that runs a script is its result. */
export async function runOnCluster({ run, spawn }: Shell, call: Call): Promise<ExecResult | undefined> {
  const [program = "", ...args] = call.argv;
  switch (posix.basename(program)) {
    case "salloc":
      return { ...SUCCESS, stderr: `salloc: Granted job allocation ${JOB_ID}\n` };
    case "squeue":
      return { ...SUCCESS, stdout: `${JOB_ID}\n` };
    case "sbatch": {
      const path = posix.resolve(call.cwd, args.at(-1) ?? "");
      const source = await run.files.textAt(path);
      const env = { ...slurmEnv(args, call.env), SLURM_JOB_ID: JOB_ID };
      return source === undefined ? undefined : spawn(source, { path, args: [], env, cwd: call.cwd });
    }
    case "srun":
      if (optionValues(args, "--container-image").length === 0) return undefined;
      return enter(optionValues(args, "--container-workdir"), slurmEnv(args, call.env));
    case "docker":
      return args[0] === "run" ? enter(optionValues(args, "-w", "--workdir"), dockerEnv(args, call.env)) : undefined;
    default:
      return undefined;
  }

  function enter([workdir = WORKSPACE]: string[], env: Env): ExecResult | undefined {
    const file = args.findLast((word) => /^\S+\.sh$/.test(word));
    if (!file) return undefined;
    const root = posix.resolve("/", workdir);
    run.trace.container = { root, script: posix.relative(root, posix.resolve(root, file)), env };
    run.finish();
    run.stopper.abort();
    return SUCCESS;
  }
}

function optionValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((word, index) => {
    if (names.includes(args[index - 1] ?? "")) return [word];
    const name = names.find((each) => word.startsWith(`${each}=`));
    return name ? [word.slice(name.length + 1)] : [];
  });
}

/** Each item is `NAME=value`, or a name whose value is passed on. */
function passedOn(items: string[], outer: Env): Env {
  const entries = items
    .map((item) => item.split(/=(.*)/s, 2))
    .map(([name = "", value]) => [name, value ?? outer[name]]);
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "string"));
}

function slurmEnv(args: string[], outer: Env): Env {
  const items = (optionValues(args, "--export").at(-1) ?? "ALL").split(",");
  return { ...(items.includes("ALL") ? outer : {}), ...passedOn(items, outer) };
}

function dockerEnv(args: string[], outer: Env): Env {
  return passedOn(optionValues(args, "-e", "--env"), outer);
}
